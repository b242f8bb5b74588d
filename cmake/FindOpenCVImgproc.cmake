# Debian ships OpenCV's CMake files only with all of its modules; the two that are used are found directly.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenCVImgproc
    REQUIRED_VARS OPENCV_IMGPROC_LIBRARY OPENCV_CORE_LIBRARY OPENCV_INCLUDE_DIR)

if(OpenCVImgproc_FOUND AND NOT TARGET OpenCVImgproc::imgproc)
    add_library(OpenCVImgproc::imgproc INTERFACE IMPORTED)
    target_include_directories(OpenCVImgproc::imgproc INTERFACE ${OPENCV_INCLUDE_DIR})
    target_link_libraries(OpenCVImgproc::imgproc INTERFACE ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
endif()
