find_package(Libzip MODULE REQUIRED)

vitrine_add_tests(lesson_tests SOURCES ../io/FakeHub.cpp LIBRARIES vitrine_window Qt6::Network Libzip::zip)
target_compile_definitions(lesson_tests PRIVATE VITRINE_PROGRAM="$<TARGET_FILE:vitrine>")
add_dependencies(lesson_tests vitrine)
