vitrine_add_tests(model_tests
    SOURCES BackwardTest.cpp ExperimentsTest.cpp ForwardTest.cpp
    LIBRARIES vitrine_core)
