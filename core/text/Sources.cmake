find_package(ICU REQUIRED COMPONENTS uc)
find_package(SentencePiece MODULE REQUIRED)
target_link_libraries(vitrine_core PRIVATE ICU::uc SentencePiece::processor)

target_sources(vitrine_core PRIVATE text/BytePairs.cpp text/SentencePieces.cpp text/Tokenizer.cpp text/Unicode.cpp)
