find_package(hwy 1.0 CONFIG REQUIRED)
target_link_libraries(vitrine_core PRIVATE hwy::hwy)

target_sources(vitrine_core PRIVATE
    kernels/Buffer.cpp kernels/Cpu.cpp kernels/KernelSet.cpp kernels/Linear.cpp kernels/Operations.cpp
    kernels/Products.cpp)
set_source_files_properties(kernels/KernelSet.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
