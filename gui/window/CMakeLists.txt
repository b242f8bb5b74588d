vitrine_optimise(1)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(vitrine_window STATIC ${sources})
set_target_properties(vitrine_window PROPERTIES AUTOMOC ON)
target_link_libraries(vitrine_window PUBLIC vitrine_figures Qt6::Widgets PRIVATE Qt6::Svg)

file(GLOB pictures CONFIGURE_DEPENDS ${RESOURCES}/icons/*.svg ${RESOURCES}/start/*)
qt_add_resources(vitrine_window pictures PREFIX / BASE ${RESOURCES} FILES ${pictures} ${RESOURCES}/vitrine.svg)
qt_add_resources(vitrine_window style PREFIX / BASE widgets FILES widgets/window.qss)
