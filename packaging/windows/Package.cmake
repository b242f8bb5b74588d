# The program's folder holds all that it needs. scripts/package makes the installer and the zip from it.
foreach(plugin imageformats/qgif imageformats/qjpeg imageformats/qtiff imageformats/qwebp platforms/qwindows
        tls/qschannelbackend)
    cmake_path(GET plugin PARENT_PATH folder)
    install(FILES ${VITRINE_LIBRARIES}/plugins/${plugin}.dll DESTINATION plugins/${folder})
endforeach()
file(GENERATE OUTPUT qt.conf CONTENT "[Paths]\nPrefix = ..\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/qt.conf ${VITRINE_LIBRARIES}/bin/ffmpeg.exe TYPE BIN)
install(CODE "set(libraries [[${VITRINE_LIBRARIES}/bin]])\nset(objdump [[${CMAKE_OBJDUMP}]])")
install(SCRIPT windows/InstallLibraries.cmake)

install(FILES copyright DESTINATION licences RENAME vitrine.txt)
install(FILES windows/README.txt DESTINATION .)
install(DIRECTORY ${VITRINE_LIBRARIES}/licences DESTINATION .)
