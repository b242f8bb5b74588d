cmake_minimum_required(VERSION 3.22)
project(Vitrine VERSION 0.1.0 DESCRIPTION "A Vision Transformer under glass" LANGUAGES C CXX)

option(VITRINE_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)
# The headers of Qt, Eigen and nlohmann/json take longer to compile than the code that uses them.
option(CMAKE_UNITY_BUILD "Compile several files at a time" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${VITRINE_WERROR}>:-Werror>)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME app) # The other is "library".
include(GNUInstallDirs)
find_package(Qt6 6.2 REQUIRED COMPONENTS Core Gui Network Svg Widgets)

add_subdirectory(core)
add_subdirectory(gui)
add_subdirectory(packaging)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
