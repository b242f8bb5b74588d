find_package(Libzip MODULE REQUIRED)

vitrine_optimise(1)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../scene/*.cpp *.cpp)
add_library(vitrine_engine STATIC ${sources})
set_target_properties(vitrine_engine PROPERTIES AUTOMOC ON)
if(WIN32) # This file then includes windows.h.
    set_source_files_properties(folder/FeatureStore.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_link_libraries(vitrine_engine PUBLIC vitrine_io PRIVATE Libzip::zip)

file(GLOB samples CONFIGURE_DEPENDS ${RESOURCES}/samples/*.png ${RESOURCES}/samples/*.jpg)
qt_add_resources(vitrine_engine engine_data PREFIX / BASE ${RESOURCES} FILES ${samples} ${RESOURCES}/labels/imagenet-1k.txt)
file(GLOB_RECURSE lessons CONFIGURE_DEPENDS ${RESOURCES}/lessons/*)
qt_add_resources(vitrine_engine lessons PREFIX / BASE ${RESOURCES} FILES ${lessons})
qt_add_resources(vitrine_engine catalog PREFIX / BASE ${PROJECT_SOURCE_DIR}/weights
    FILES ${PROJECT_SOURCE_DIR}/weights/catalog.json)
