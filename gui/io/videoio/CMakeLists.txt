# FFmpeg and OpenCV's videoio take long to load, so they are linked to a module that the program opens at its first video or camera.
find_package(OpenCVImgproc MODULE REQUIRED)
get_filename_component(videoio_name ${OPENCV_CORE_LIBRARY} NAME_WE)
string(REGEX REPLACE "^.*opencv_core" "opencv_videoio" videoio_name ${videoio_name}) # On Windows it ends in a version.
find_library(OPENCV_VIDEOIO_LIBRARY ${videoio_name})
pkg_check_modules(FFMPEG IMPORTED_TARGET libavcodec>=59 libavformat libavutil libswscale)
if(NOT OPENCV_VIDEOIO_LIBRARY OR NOT FFMPEG_FOUND)
    message(WARNING "OpenCV's videoio or FFmpeg is missing, so this build will read no video and no camera.")
    return()
endif()

add_library(vitrine_video MODULE CameraCapture.cpp FileDecoder.cpp FrameConverter.cpp Probe.cpp)
target_link_libraries(vitrine_video PRIVATE ${OPENCV_VIDEOIO_LIBRARY} OpenCVImgproc::imgproc PkgConfig::FFMPEG)
vitrine_add_module(vitrine_video video)
