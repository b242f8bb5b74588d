vitrine_add_tests(figure_tests SOURCES ExportTest.cpp LayoutTest.cpp OverlayTest.cpp LIBRARIES vitrine_figures)
