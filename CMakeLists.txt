cmake_minimum_required(VERSION 3.22)
set(CMAKE_OSX_DEPLOYMENT_TARGET 13.0 CACHE STRING "The oldest macOS to run on")
project(Vitrine VERSION 0.1.0 DESCRIPTION "A Vision Transformer under glass" LANGUAGES C CXX)

option(VITRINE_WERROR "Treat compiler warnings as errors" OFF)
option(VITRINE_APP "Build the program, and not only the core library" ON)
option(BUILD_TESTING "Build the tests and benchmarks" ON)
# The headers of Qt, Eigen and nlohmann/json take longer to compile than the code that uses them.
option(CMAKE_UNITY_BUILD "Compile several files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32 CACHE STRING "How many")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Compiler)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME app) # The other is "library".
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # For libraries outside the system's folders, such as conda-forge's.
include(GNUInstallDirs)
if(APPLE)
    set(CMAKE_INSTALL_BINDIR Vitrine.app/Contents/MacOS)
endif()

add_subdirectory(core)
if(VITRINE_APP)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Network Widgets)
    add_subdirectory(gui)
    add_subdirectory(packaging)
endif()
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
