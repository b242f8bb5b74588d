target_sources(vitrine_core PRIVATE
    checkpoint/Checkpoint.cpp
    checkpoint/CheckpointFile.cpp
    checkpoint/Config.cpp
    checkpoint/Family.cpp
    checkpoint/Labels.cpp
    checkpoint/Recipes.cpp
    checkpoint/Safetensors.cpp
    checkpoint/StoredTensor.cpp
    checkpoint/Timm.cpp
    checkpoint/TimmArchitecture.cpp
    checkpoint/TimmStem.cpp
    checkpoint/Transformers.cpp
    checkpoint/WeightFiles.cpp
    checkpoint/Weights.cpp
    model/Embedding.cpp
    model/Stem.cpp)
