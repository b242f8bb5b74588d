find_package(GIF 5.1 REQUIRED)
find_package(JPEG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PHOTO_LIBRARIES REQUIRED IMPORTED_TARGET lcms2 libexif libheif>=1.12)

add_library(vitrine_io STATIC
    Animation.cpp
    GifEncoder.cpp
    HeifDecoder.cpp
    Http.cpp
    Hub.cpp
    HubCache.cpp
    HubClient.cpp
    HubSettings.cpp
    HubTransfer.cpp
    JpegDecoder.cpp
    LabelFile.cpp
    Mp4Encoder.cpp
    Palette.cpp
    PhotoReader.cpp
    QtDecoder.cpp
    SafeFile.cpp
    StoredPhoto.cpp
    WebPhoto.cpp)
target_include_directories(vitrine_io PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(vitrine_io
    PUBLIC vitrine_core Qt6::Gui
    PRIVATE Qt6::Network GIF::GIF JPEG::JPEG PkgConfig::PHOTO_LIBRARIES)
