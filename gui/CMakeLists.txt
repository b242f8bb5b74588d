set(RESOURCES ${PROJECT_SOURCE_DIR}/resources)

vitrine_optimise(2)

# Each library depends only on those before it. Small folders share one, since every library parses Qt and Eigen anew.
add_subdirectory(io)
add_subdirectory(engine)
add_subdirectory(export)
add_subdirectory(commands)
add_subdirectory(window)

function(vitrine_add_program name)
    add_executable(${name} ${ARGN} main.cpp)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_compile_definitions(${name} PRIVATE VITRINE_VERSION="${PROJECT_VERSION}")
    target_link_libraries(${name} PRIVATE vitrine_commands vitrine_window)
    if(WIN32)
        target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/vitrine.rc)
    endif()
    install(TARGETS ${name})
endfunction()

vitrine_add_program(vitrine)
if(WIN32) # A Windows program either has a console or does not. This one is for the Start menu and for files.
    vitrine_add_program(vitrinew WIN32)
    add_dependencies(vitrine vitrinew)
endif()
