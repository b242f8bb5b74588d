find_package(Libzip MODULE REQUIRED)
target_link_libraries(vitrine_core PRIVATE Libzip::zip)

add_subdirectory(checkpoint)
target_sources(vitrine_core PRIVATE $<TARGET_OBJECTS:vitrine_checkpoint>
    checkpoint/Weights.cpp checkpoint/formats/StoredTensor.cpp checkpoint/tensors/MergedTensors.cpp)
