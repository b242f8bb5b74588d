find_package(Qt6 REQUIRED COMPONENTS Test Widgets)

vitrine_optimise(1)

add_library(vitrine_test_runner STATIC support/Runner.cpp)
target_include_directories(vitrine_test_runner PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(vitrine_test_runner PUBLIC VITRINE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(vitrine_test_runner PUBLIC Qt6::Test Qt6::Widgets)

# What "scripts/sanitize core" builds. Its tests have the label "core".
add_custom_target(core_suites)

function(vitrine_skip_test name reason)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped. ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped")
endfunction()

# These suites cannot apply to this system, each for the reason in the variable of its name.
set(not_here "")
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    list(APPEND not_here CameraTest ScreenAwakeTest)
    set(CameraTest "The stand-in camera is a driver for Linux.")
    set(ScreenAwakeTest "The stand-in screen saver is a service of D-Bus.")
endif()
if(WIN32)
    list(APPEND not_here FullDiskTest HttpTest)
    set(HttpTest "Its server needs a private key, which Wine's Schannel cannot import.")
    set(FullDiskTest "Windows has no file-size limit to stand for a full disk.")
endif()

# Each NameTest.cpp in the folders holds the class NameTest and is one CTest test; other files are support. Folders share
# a program, because Qt's and Eigen's headers take longer to compile and to lint than the tests do.
function(vitrine_add_tests program)
    cmake_parse_arguments(ARG "" "LABEL" "FOLDERS;LIBRARIES" ${ARGN})
    list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
    foreach(name ${not_here})
        set(before ${sources})
        list(FILTER sources EXCLUDE REGEX "/${name}\\.cpp$")
        if(NOT before STREQUAL sources)
            vitrine_skip_test(${name} "${${name}}")
        endif()
    endforeach()
    add_executable(${program} ${sources})
    if(WIN32)
        target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/packaging/windows/vitrine.rc)
    endif()
    set_target_properties(${program} PROPERTIES AUTOMOC ON UNITY_BUILD_BATCH_SIZE 12)
    target_link_libraries(${program} PRIVATE vitrine_test_runner ${ARG_LIBRARIES})
    list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES LABELS "${ARG_LABEL}" TIMEOUT 1800
            ENVIRONMENT QTEST_FUNCTION_TIMEOUT=1800000)
    endforeach()
endfunction()

vitrine_add_tests(core_tests FOLDERS core LIBRARIES vitrine_core LABEL core)
if(NOT VITRINE_APP)
    return()
endif()
vitrine_add_tests(engine_tests FOLDERS gui/engine/jobs gui/engine/models gui/scene
    LIBRARIES vitrine_engine LABEL core)
add_dependencies(core_suites core_tests engine_tests)

add_subdirectory(fuzz)

find_package(Libzip MODULE REQUIRED)
vitrine_add_tests(gui_tests
    FOLDERS gui/commands gui/engine/lessons gui/engine/teaching gui/export gui/io gui/views gui/window system
    LIBRARIES vitrine_window Qt6::Network Libzip::zip)
target_compile_definitions(gui_tests PRIVATE
    VITRINE_PROGRAM="$<TARGET_FILE:vitrine>" VITRINE_SAMPLES="${PROJECT_SOURCE_DIR}/resources/samples")
add_dependencies(gui_tests vitrine)
# An SVG names its typeface, so the program that draws it is given ours: other versions of Inter differ in width.
file(CONFIGURE OUTPUT fonts.conf CONTENT [[
<fontconfig><dir>${PROJECT_SOURCE_DIR}/resources/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir></fontconfig>
]])
set_property(TEST ExportTest APPEND PROPERTY ENVIRONMENT FONTCONFIG_FILE=${CMAKE_CURRENT_BINARY_DIR}/fonts.conf)
set_property(TEST OwnPhotosTest ViewerTest PROPERTY SKIP_REGULAR_EXPRESSION "There is no chromium")

# The browser module's entry point is compiled here too, so that the warnings and the lint reach it.
add_library(browser_entry OBJECT ${PROJECT_SOURCE_DIR}/gui/browser/Entry.cpp)
target_link_libraries(browser_entry PRIVATE vitrine_core)

if(WIN32)
    add_subdirectory(wine)
    vitrine_skip_test(InstalledAppTest "It checks the menu entry and the manual page of Linux.")
    vitrine_skip_test(InstalledLibraryTest "The Windows package holds the program, and not the library.")
else()
    add_subdirectory(benchmarks)
    add_subdirectory(install)
endif()
