vitrine_add_tests(base_tests SOURCES BaseTest.cpp LIBRARIES vitrine_core)
