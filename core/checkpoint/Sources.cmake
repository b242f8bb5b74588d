find_package(Libzip MODULE REQUIRED)
target_link_libraries(vitrine_core PRIVATE Libzip::zip)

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
