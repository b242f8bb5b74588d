vitrine_add_tests(checkpoint_tests
    SOURCES BrokenCheckpointsTest.cpp FamiliesTest.cpp MutatedCheckpointsTest.cpp WeightFilesTest.cpp
    LIBRARIES vitrine_core)
