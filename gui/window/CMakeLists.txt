vitrine_optimise(1)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(vitrine_window STATIC ${sources} state/Messages.h state/Talk.h)
set_target_properties(vitrine_window PROPERTIES AUTOMOC ON)
target_link_libraries(vitrine_window PUBLIC vitrine_figures Qt6::Widgets)

# To keep the screen awake during a talk.
if(WIN32) # The macros of windows.h would reach the other files of its batch.
    set_source_files_properties(presenting/ScreenAwake.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
elseif(APPLE)
    set_source_files_properties(presenting/ScreenAwake.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_link_libraries(vitrine_window PRIVATE "-framework IOKit" "-framework CoreFoundation")
else()
    find_package(Qt6 REQUIRED COMPONENTS DBus)
    target_link_libraries(vitrine_window PUBLIC Qt6::DBus)
endif()

file(GLOB pictures CONFIGURE_DEPENDS ${RESOURCES}/icons/*.png ${RESOURCES}/start/*)
qt_add_resources(vitrine_window pictures PREFIX / BASE ${RESOURCES} FILES ${pictures} ${RESOURCES}/vitrine.png)
qt_add_resources(vitrine_window style PREFIX / BASE widgets FILES widgets/window.qss)
