# The code that reads names, shapes and configs. What touches every weight is in Sources.cmake, and fully optimised.
vitrine_optimise(1)
add_library(vitrine_checkpoint OBJECT
    Checkpoint.cpp
    Config.cpp
    KnownKeys.cpp
    Labels.cpp
    Location.cpp
    Notes.cpp
    Opening.cpp
    families/Classifier.cpp
    families/Dinov3.cpp
    families/Family.cpp
    families/Inference.cpp
    families/MaeDecoder.cpp
    families/OpenClipConfig.cpp
    families/Recipes.cpp
    families/ResNetReader.cpp
    families/Staged.cpp
    families/Swin.cpp
    families/Timm.cpp
    families/TimmArchitecture.cpp
    families/TimmStem.cpp
    families/Towers.cpp
    families/Transformers.cpp
    families/VitPytorch.cpp
    formats/CheckpointFile.cpp
    formats/NumpyArchive.cpp
    formats/Pickle.cpp
    formats/PickledNotes.cpp
    formats/Safetensors.cpp
    formats/TorchFile.cpp
    formats/WeightFiles.cpp
    formats/ZipArchive.cpp
    tensors/Backbone.cpp
    tensors/Companions.cpp
    tensors/Head.cpp
    tensors/Layout.cpp
    tensors/Lora.cpp
    tensors/OtherLayouts.cpp
    tensors/StagedLayouts.cpp)
target_compile_definitions(vitrine_checkpoint PRIVATE $<TARGET_PROPERTY:vitrine_core,COMPILE_DEFINITIONS>)
target_compile_options(vitrine_checkpoint PRIVATE $<TARGET_PROPERTY:vitrine_core,COMPILE_OPTIONS>)
target_include_directories(vitrine_checkpoint PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(vitrine_checkpoint PRIVATE Eigen3::Eigen Libzip::zip nlohmann_json::nlohmann_json)
