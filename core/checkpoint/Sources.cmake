# Debian's CMake files for libzip demand its command-line tools, so the library is found directly.
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)
target_include_directories(vitrine_core SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR})
target_link_libraries(vitrine_core PRIVATE ${LIBZIP_LIBRARY})

target_sources(vitrine_core PRIVATE
    checkpoint/Checkpoint.cpp
    checkpoint/CheckpointFile.cpp
    checkpoint/Config.cpp
    checkpoint/Family.cpp
    checkpoint/Labels.cpp
    checkpoint/Pickle.cpp
    checkpoint/Recipes.cpp
    checkpoint/Safetensors.cpp
    checkpoint/StoredTensor.cpp
    checkpoint/Timm.cpp
    checkpoint/TimmArchitecture.cpp
    checkpoint/TimmStem.cpp
    checkpoint/TorchFile.cpp
    checkpoint/Transformers.cpp
    checkpoint/WeightFiles.cpp
    checkpoint/Weights.cpp
    checkpoint/ZipArchive.cpp
    model/Embedding.cpp
    model/Stem.cpp)
