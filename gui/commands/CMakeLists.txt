vitrine_optimise(1)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(vitrine_commands STATIC ${sources})
set_source_files_properties(Process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # It includes windows.h.
target_link_libraries(vitrine_commands PUBLIC vitrine_figures)
