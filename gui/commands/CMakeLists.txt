vitrine_optimise(1)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(vitrine_commands STATIC ${sources})
target_link_libraries(vitrine_commands PUBLIC vitrine_figures)
