vitrine_add_tests(io_tests LIBRARIES vitrine_io Qt6::Network LABELS io)
target_compile_definitions(io_tests PRIVATE VITRINE_SAMPLES="${PROJECT_SOURCE_DIR}/resources/samples")
