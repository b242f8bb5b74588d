vitrine_add_tests(window_tests SOURCES ../io/FakeHub.cpp LIBRARIES vitrine_window Qt6::Network)
