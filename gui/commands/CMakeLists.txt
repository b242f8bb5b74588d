add_library(vitrine_commands STATIC
    Arguments.cpp BenchCommand.cpp ClassifyCommand.cpp Console.cpp ExportCommand.cpp FaithfulnessCommand.cpp
    HeadsCommand.cpp ModelsCommand.cpp TraceCommand.cpp)
target_link_libraries(vitrine_commands PUBLIC vitrine_figures)
