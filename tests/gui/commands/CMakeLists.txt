vitrine_add_tests(command_tests SOURCES ../io/FakeHub.cpp LIBRARIES vitrine_figures Qt6::Network)
target_compile_definitions(command_tests PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
add_dependencies(command_tests vitrine)
