# Read by find_package(Vitrine). The core is a static library, so a program links its private dependencies too.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
find_dependency(hwy 1.0 CONFIG)
find_dependency(ICU COMPONENTS uc)
find_dependency(Threads)

list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
find_dependency(Libzip MODULE)
find_dependency(OpenCVImgproc MODULE)
find_dependency(SentencePiece MODULE)
list(POP_FRONT CMAKE_MODULE_PATH)

include(${CMAKE_CURRENT_LIST_DIR}/VitrineTargets.cmake)
