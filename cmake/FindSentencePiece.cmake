# SentencePiece ships no CMake files.
find_path(SENTENCEPIECE_INCLUDE_DIR sentencepiece_processor.h)
find_library(SENTENCEPIECE_LIBRARY sentencepiece)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(SentencePiece REQUIRED_VARS SENTENCEPIECE_LIBRARY SENTENCEPIECE_INCLUDE_DIR)

if(SentencePiece_FOUND AND NOT TARGET SentencePiece::processor)
    add_library(SentencePiece::processor INTERFACE IMPORTED)
    target_include_directories(SentencePiece::processor INTERFACE ${SENTENCEPIECE_INCLUDE_DIR})
    target_link_libraries(SentencePiece::processor INTERFACE ${SENTENCEPIECE_LIBRARY})
endif()
