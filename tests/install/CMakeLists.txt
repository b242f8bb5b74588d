# Built here too, so that the example gets the project's warnings and lint.
add_executable(hook_example ${PROJECT_SOURCE_DIR}/examples/hook/main.cpp)
target_link_libraries(hook_example PRIVATE Vitrine::core Qt6::Gui)

function(vitrine_add_install_test name)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND}
        -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
        -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

# A sanitized core links only into a program that is built the same way. The program may use wider vectors, though.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native HAS_MARCH_NATIVE)
vitrine_add_install_test(InstalledLibraryTest -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
    "-DFLAGS=${CMAKE_CXX_FLAGS} $<$<BOOL:${HAS_MARCH_NATIVE}>:-march=native>"
    "-DLINK_FLAGS=${CMAKE_EXE_LINKER_FLAGS}")
if(UNIX AND NOT APPLE)
    vitrine_add_install_test(InstalledAppTest -DHAS_DICOM=$<TARGET_EXISTS:vitrine_dicom>)
endif()
