vitrine_add_tests(teaching_tests LIBRARIES vitrine_window)
target_compile_definitions(teaching_tests PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
add_dependencies(teaching_tests vitrine)
