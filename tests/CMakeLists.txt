find_package(Qt6 REQUIRED COMPONENTS Test)

string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}") # quicker to build

add_library(vitrine_test_runner STATIC support/Runner.cpp)
target_include_directories(vitrine_test_runner PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(vitrine_test_runner PUBLIC VITRINE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(vitrine_test_runner PUBLIC Qt6::Test Qt6::Widgets)

# What "scripts/sanitize core" builds. Its tests have the label "core".
add_custom_target(core_suites)

# One program a folder. Each NameTest.cpp holds the class NameTest and is one CTest test; other files are support.
# SOURCES names support from other folders.
function(vitrine_add_tests program)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES;LABELS" ${ARGN})
    file(GLOB own CONFIGURE_DEPENDS *.cpp)
    list(APPEND ARG_SOURCES ${own})
    add_executable(${program} ${ARG_SOURCES})
    set_target_properties(${program} PROPERTIES AUTOMOC ON UNITY_BUILD ON)
    target_link_libraries(${program} PRIVATE vitrine_test_runner ${ARG_LIBRARIES})
    if(ARG_LIBRARIES MATCHES "^vitrine_(core|engine)$")
        add_dependencies(core_suites ${program})
        list(APPEND ARG_LABELS core)
    endif()
    list(FILTER ARG_SOURCES INCLUDE REGEX "Test\\.cpp$")
    foreach(source ${ARG_SOURCES})
        get_filename_component(name ${source} NAME_WE)
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES LABELS "${ARG_LABELS}" TIMEOUT 600)
    endforeach()
endfunction()

file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(FILTER lists INCLUDE REGEX /)
foreach(list ${lists})
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
