vitrine_add_tests(window_tests
    SOURCES ExplainTest.cpp IntakeTest.cpp PagesTest.cpp ../io/FakeHub.cpp
    LIBRARIES vitrine_window Qt6::Network)
