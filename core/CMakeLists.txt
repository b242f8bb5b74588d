# What is linked here or in a Sources.cmake is found again by cmake/VitrineConfig.cmake.
find_package(Eigen3 REQUIRED NO_MODULE) # Eigen 5 would reject a request for 3.4, and 3.4 a range that takes in 5.
if(Eigen3_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "Vitrine needs Eigen 3.4 or later, and found ${Eigen3_VERSION}.")
endif()
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenCVImgproc MODULE REQUIRED)
find_package(Threads REQUIRED)

add_library(vitrine_core STATIC)
add_library(Vitrine::core ALIAS vitrine_core)
set_target_properties(vitrine_core PROPERTIES EXPORT_NAME core)
target_compile_features(vitrine_core PUBLIC cxx_std_20)
# Otherwise Eigen picks its allocator by -march, and a program built for AVX cannot free the core's matrices.
target_compile_definitions(vitrine_core PUBLIC EIGEN_MAX_ALIGN_BYTES=64)
target_include_directories(vitrine_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(vitrine_core
    PRIVATE OpenCVImgproc::imgproc Threads::Threads
    PUBLIC Eigen3::Eigen $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

foreach(part base kernels image model checkpoint text analysis learning training)
    include(${part}/Sources.cmake)
endforeach()

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/vitrine)
install(TARGETS vitrine_core EXPORT VitrineTargets ARCHIVE COMPONENT library INCLUDES DESTINATION ${headers})
# These are the headers that docs/reference/library.md names. They are installed with those that they include, and no others.
set(unread
    base/Error.h base/Matrix.h base/Progress.h base/Question.h base/Shapes.h base/Warning.h checkpoint/Checkpoint.h
    image/InputGeometry.h image/Preprocess.h image/RgbImage.h model/Experiments.h model/Forward.h model/Hooks.h
    model/Model.h model/ModelShape.h model/Scoring.h model/Trace.h)
set(installed "")
while(unread)
    list(POP_FRONT unread header)
    if(NOT header IN_LIST installed)
        list(APPEND installed ${header})
        get_filename_component(folder ${header} DIRECTORY)
        install(FILES ${header} DESTINATION ${headers}/core/${folder} COMPONENT library)
        file(STRINGS ${header} included REGEX "^#include \"core/")
        list(TRANSFORM included REPLACE "^#include \"core/(.+)\".*" "\\1")
        list(APPEND unread ${included})
    endif()
endwhile()

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Vitrine)
write_basic_package_version_file(VitrineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT VitrineTargets NAMESPACE Vitrine:: DESTINATION ${package} COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/VitrineConfigVersion.cmake DESTINATION ${package} COMPONENT library)
install(FILES ../cmake/FindLibzip.cmake ../cmake/FindOpenCVImgproc.cmake ../cmake/FindSentencePiece.cmake
    ../cmake/VitrineConfig.cmake DESTINATION ${package} COMPONENT library)
