# The core as WebAssembly, which is a project of its own: scripts/build-browser-module configures it with Emscripten.
cmake_minimum_required(VERSION 3.25)
project(VitrineBrowserModule CXX)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXECUTABLE_SUFFIX .wasm)
include_directories(${root})
include_directories(SYSTEM ${HEADERS} ${HEADERS}/eigen3)
add_compile_definitions(NDEBUG HWY_COMPILE_ONLY_STATIC)
add_compile_options(-O2 -msimd128 -fwasm-exceptions -fexperimental-library -Wall -Werror -ffile-prefix-map=${root}=)
# Above -O1 the linker runs wasm-opt, whose version in conda-forge's package rejects Emscripten's flags.
add_link_options(-O1 -s -fwasm-exceptions --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)

file(GLOB sources CONFIGURE_DEPENDS
    ${root}/core/base/*.cpp ${root}/core/kernels/*.cpp ${root}/core/image/*.cpp ${root}/core/model/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(ControlGroups|KernelSet|Fingerprint|Reconstruction|TextEncoder|Walkthrough).cpp$")
foreach(name Explanation HighNorm PackedAttention PatchMap)
    list(APPEND sources ${root}/core/analysis/${name}.cpp)
endforeach()
add_library(portable OBJECT Entry.cpp ${sources})
set_target_properties(portable PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)

# The two modules differ only in their kernels. A page takes the relaxed one where the browser can.
foreach(module browser browser-relaxed)
    add_executable(${module} ${root}/core/kernels/KernelSet.cpp)
    target_link_libraries(${module} PRIVATE portable)
endforeach()
target_compile_options(browser-relaxed PRIVATE -mrelaxed-simd)
