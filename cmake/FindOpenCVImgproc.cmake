# Debian ships OpenCV's CMake files only with all of its modules; the two that are used are found directly.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4)
if(OPENCV_INCLUDE_DIR) # On Windows the libraries' names end in the version, as in opencv_core4100.
    file(STRINGS ${OPENCV_INCLUDE_DIR}/opencv2/core/version.hpp opencv_digits
        REGEX "^#define CV_VERSION_(MAJOR|MINOR|REVISION) ")
    string(REGEX REPLACE "[^0-9]" "" opencv_digits "${opencv_digits}")
endif()
find_library(OPENCV_CORE_LIBRARY NAMES opencv_core opencv_core${opencv_digits})
find_library(OPENCV_IMGPROC_LIBRARY NAMES opencv_imgproc opencv_imgproc${opencv_digits})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenCVImgproc
    REQUIRED_VARS OPENCV_IMGPROC_LIBRARY OPENCV_CORE_LIBRARY OPENCV_INCLUDE_DIR)

if(OpenCVImgproc_FOUND AND NOT TARGET OpenCVImgproc::imgproc)
    add_library(OpenCVImgproc::imgproc INTERFACE IMPORTED)
    target_include_directories(OpenCVImgproc::imgproc INTERFACE ${OPENCV_INCLUDE_DIR})
    target_link_libraries(OpenCVImgproc::imgproc INTERFACE ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
endif()
