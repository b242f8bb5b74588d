set(RESOURCES ${PROJECT_SOURCE_DIR}/resources)

if(NOT DEFINED CACHE{CMAKE_UNITY_BUILD_BATCH_SIZE})
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Each depends only on those before it.
add_subdirectory(io)
add_subdirectory(engine)
add_subdirectory(figures)
add_subdirectory(commands)
add_subdirectory(window)

add_executable(vitrine main.cpp)
set_target_properties(vitrine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(vitrine PRIVATE VITRINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vitrine PRIVATE vitrine_commands vitrine_window)
install(TARGETS vitrine)
