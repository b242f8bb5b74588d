find_package(Libzip MODULE REQUIRED)
target_link_libraries(vitrine_core PRIVATE Libzip::zip)

target_sources(vitrine_core PRIVATE
    checkpoint/Checkpoint.cpp
    checkpoint/Config.cpp
    checkpoint/Labels.cpp
    checkpoint/Location.cpp
    checkpoint/Weights.cpp
    checkpoint/families/Family.cpp
    checkpoint/families/Inference.cpp
    checkpoint/families/Recipes.cpp
    checkpoint/families/Timm.cpp
    checkpoint/families/TimmArchitecture.cpp
    checkpoint/families/TimmStem.cpp
    checkpoint/families/Transformers.cpp
    checkpoint/families/VitPytorch.cpp
    checkpoint/formats/CheckpointFile.cpp
    checkpoint/formats/Pickle.cpp
    checkpoint/formats/Safetensors.cpp
    checkpoint/formats/StoredTensor.cpp
    checkpoint/formats/TorchFile.cpp
    checkpoint/formats/WeightFiles.cpp
    checkpoint/formats/ZipArchive.cpp
    checkpoint/tensors/Backbone.cpp
    checkpoint/tensors/Head.cpp
    checkpoint/tensors/Layout.cpp
    checkpoint/tensors/Lora.cpp
    checkpoint/tensors/MergedTensors.cpp
    model/Embedding.cpp
    model/Stem.cpp)
