# Vitrine.app is put together as it is installed, so that the build folder has the same layout on every system.
set(contents Vitrine.app/Contents)
configure_file(macos/Info.plist.in Info.plist @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/Info.plist DESTINATION ${contents})
install(FILES copyright macos/vitrine.icns DESTINATION ${contents}/Resources)

# The commands draw without a display, through a plugin that macdeployqt leaves out.
install(FILES $<TARGET_FILE:Qt6::QOffscreenIntegrationPlugin> DESTINATION ${contents}/PlugIns/platforms)
set(modules ${contents}/PlugIns/platforms/$<TARGET_FILE_NAME:Qt6::QOffscreenIntegrationPlugin>)
foreach(module vitrine_dicom vitrine_video)
    if(TARGET ${module})
        string(APPEND modules " ${contents}/lib/vitrine/modules/$<TARGET_FILE_NAME:${module}>")
    endif()
endforeach()
qt_generate_deploy_script(TARGET vitrine OUTPUT_SCRIPT deploy CONTENT "
    qt_deploy_runtime_dependencies(EXECUTABLE Vitrine.app ADDITIONAL_MODULES ${modules}
        NO_APP_STORE_COMPLIANCE DEPLOY_TOOL_OPTIONS -codesign=-)")
install(SCRIPT ${deploy})

set(CPACK_GENERATOR DragNDrop)
