install(FILES copyright DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/vitrine)

# The page is written as it is installed, so that building the target `vitrine` is all that an installation needs.
if(NOT CMAKE_CROSSCOMPILING)
    install(CODE "
        set(program [[$<TARGET_FILE:vitrine>]])
        set(page [[${CMAKE_CURRENT_BINARY_DIR}/vitrine.1]])
        set(folder [[${CMAKE_INSTALL_MANDIR}/man1]])
        include([[${CMAKE_CURRENT_SOURCE_DIR}/InstallManual.cmake]])")
endif()

install(FILES vitrine.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
install(FILES org.example.vitrine.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/metainfo)
install(FILES vitrine.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/mime/packages)
install(FILES ${PROJECT_SOURCE_DIR}/resources/vitrine.svg
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps)

# scripts/package adds the dependencies that dpkg-shlibdeps cannot see.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION [[
Drop in a photo, see what a real pretrained Vision Transformer predicts, follow
its attention head by head, and export figures for slides and papers.

It runs ViT, DeiT, DINO, MAE, CLIP and SigLIP on the CPU, without Python.
Models are not included: Vitrine downloads them when asked to.]])
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianDocs.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, qt6-wayland")
