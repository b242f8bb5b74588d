vitrine_add_tests(engine_tests SOURCES EngineTest.cpp SceneTest.cpp LIBRARIES vitrine_engine)
