vitrine_add_tests(ordeal_tests LIBRARIES vitrine_window)
target_compile_definitions(ordeal_tests PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
add_dependencies(ordeal_tests vitrine)
