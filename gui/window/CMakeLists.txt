add_library(vitrine_window STATIC
    ActionTable.cpp Actions.cpp Banner.cpp Canvas.cpp ClassSearch.cpp Controls.cpp DownloadBar.cpp Dropped.cpp
    ExperimentPanel.cpp ExportDialog.cpp FindHeadButton.cpp Intake.cpp Laboratory.cpp LayerStrip.cpp MainWindow.cpp
    ModelPicker.cpp PhotoStrip.cpp Presenter.cpp Session.cpp SessionSettings.cpp Sharing.cpp SidePanel.cpp
    StageTools.cpp StartPage.cpp Style.cpp TopBar.cpp Widgets.cpp)
set_target_properties(vitrine_window PROPERTIES AUTOMOC ON)
target_link_libraries(vitrine_window PUBLIC vitrine_figures Qt6::Widgets PRIVATE Qt6::Svg)

file(GLOB pictures CONFIGURE_DEPENDS ${RESOURCES}/icons/*.svg ${RESOURCES}/start/*)
qt_add_resources(vitrine_window pictures PREFIX / BASE ${RESOURCES} FILES ${pictures} ${RESOURCES}/vitrine.svg)
qt_add_resources(vitrine_window style PREFIX / FILES window.qss)
