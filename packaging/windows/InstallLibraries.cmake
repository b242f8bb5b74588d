# Run after windeployqt, which copies only Qt. Adds what the program and the plugins need from `library_folder`.
file(GLOB_RECURSE modules "${QT_DEPLOY_PREFIX}/plugins/*.dll" "${QT_DEPLOY_PREFIX}/lib/vitrine/modules/*.dll")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${QT_DEPLOY_PREFIX}/bin/vitrine.exe" MODULES ${modules}
    DIRECTORIES "${library_folder}" RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX twice
    PRE_EXCLUDE_REGEXES "^api-ms-" "^ext-ms-" POST_EXCLUDE_REGEXES "[/\\][Ss]ystem32[/\\]")
foreach(library IN LISTS libraries twice_FILENAMES)
    cmake_path(GET library FILENAME name)
    if(NOT EXISTS "${QT_DEPLOY_PREFIX}/bin/${name}")
        file(INSTALL "${library_folder}/${name}" DESTINATION "${CMAKE_INSTALL_PREFIX}/bin")
    endif()
endforeach()
