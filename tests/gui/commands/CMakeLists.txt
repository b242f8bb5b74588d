vitrine_add_tests(command_tests LIBRARIES vitrine_figures)
target_compile_definitions(command_tests PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
add_dependencies(command_tests vitrine)
