find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)

# Debian ships OpenCV's CMake files only with all of its modules; the two that are used are found directly.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)

add_library(vitrine_core STATIC)
target_include_directories(vitrine_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(vitrine_core SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(vitrine_core
    PUBLIC Eigen3::Eigen nlohmann_json::nlohmann_json
    PRIVATE Threads::Threads ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})

foreach(part base kernels image model checkpoint analysis learning)
    include(${part}/Sources.cmake)
endforeach()
