# tests/support/Programs.h looks for these beside the suites.
add_executable(linux_program LinuxProgram.cpp)
target_link_libraries(linux_program PRIVATE Qt6::Core)
target_sources(linux_program PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/vitrine.rc)
foreach(name ffmpeg ffprobe pdftoppm pdftotext rsvg-convert sh)
    add_custom_command(TARGET linux_program POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:linux_program> ${name}.exe)
endforeach()

# The tests' shell lines then start the Windows program.
file(GENERATE OUTPUT bin/vitrine
    CONTENT "#!/bin/sh\nWINEPATH='${VITRINE_LIBRARIES}/bin' exec wine '$<TARGET_FILE:vitrine>' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
