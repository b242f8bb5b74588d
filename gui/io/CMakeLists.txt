find_package(GIF 5.1 REQUIRED)
find_package(JPEG REQUIRED)
find_package(Libcsv MODULE REQUIRED)
find_package(Libzip MODULE REQUIRED)
find_package(TIFF 4.1 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PHOTO_LIBRARIES REQUIRED IMPORTED_TARGET lcms2 libexif libheif>=1.12)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/io/(dicom|videoio)/[^/]+$")
add_library(vitrine_io STATIC ${sources} ../draw/MemoryCap.cpp)
target_include_directories(vitrine_io PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vitrine_io
    PUBLIC vitrine_core Qt6::Gui
    PRIVATE Qt6::Network GIF::GIF JPEG::JPEG Libcsv::csv Libzip::zip TIFF::TIFF ZLIB::ZLIB PkgConfig::PHOTO_LIBRARIES)

# By default, rcc compresses only what shrinks by 70%.
qt_add_resources(vitrine_io large_labels PREFIX / BASE ${RESOURCES} OPTIONS --threshold 0
    FILES ${RESOURCES}/labels/imagenet-21k.txt ${RESOURCES}/labels/imagenet-heads.txt)
qt_add_resources(vitrine_io timm_configs PREFIX /hub BASE ${PROJECT_SOURCE_DIR}/weights
    FILES ${PROJECT_SOURCE_DIR}/weights/timm-configs.json)

# Module.cpp looks in lib/vitrine/modules, under the program's folder and beside it.
# One level higher, CPack would take a module for a shared library and have the package run ldconfig.
function(vitrine_add_module target name)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    add_dependencies(vitrine_io ${target})
    set_target_properties(${target} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/vitrine/modules)
    cmake_path(SET destination NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/vitrine/modules)
    install(TARGETS ${target} DESTINATION ${destination})
endfunction()

# scripts/build-browser-module makes these.
cmake_path(SET destination NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/vitrine/modules)
install(FILES ${PROJECT_BINARY_DIR}/lib/vitrine/modules/browser.wasm
    ${PROJECT_BINARY_DIR}/lib/vitrine/modules/browser-relaxed.wasm DESTINATION ${destination} OPTIONAL)

add_subdirectory(dicom)
add_subdirectory(videoio)
