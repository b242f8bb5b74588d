install(FILES copyright DESTINATION . RENAME copyright.txt)

# The commands draw without a display, through a plugin that windeployqt leaves out.
install(FILES $<TARGET_FILE:Qt6::QOffscreenIntegrationPlugin> DESTINATION plugins/platforms)
qt_generate_deploy_script(TARGET vitrine OUTPUT_SCRIPT deploy CONTENT "
    qt_deploy_runtime_dependencies(EXECUTABLE bin/vitrine.exe PLUGINS_DIR plugins GENERATE_QT_CONF NO_TRANSLATIONS
        NO_COMPILER_RUNTIME)
    set(library_folder [[$<TARGET_FILE_DIR:Qt6::Core>]])
    include([[${CMAKE_CURRENT_LIST_DIR}/InstallLibraries.cmake]])")
install(SCRIPT ${deploy})
set(CMAKE_INSTALL_SYSTEM_RUNTIME_COMPONENT app)
include(InstallRequiredSystemLibraries)

set(CPACK_GENERATOR NSIS ZIP)
set(CPACK_PACKAGE_INSTALL_DIRECTORY Vitrine)
set(CPACK_PACKAGE_EXECUTABLES vitrinew Vitrine)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_NSIS_PACKAGE_NAME Vitrine)
set(CPACK_NSIS_MUI_ICON ${CMAKE_CURRENT_LIST_DIR}/vitrine.ico)
set(CPACK_NSIS_INSTALLED_ICON_NAME [[bin\vitrinew.exe]])
set(CPACK_NSIS_ENABLE_UNINSTALL_BEFORE_INSTALL ON)
cmake_path(NATIVE_PATH CMAKE_CURRENT_LIST_DIR here)
set(CPACK_NSIS_DEFINES "!addincludedir \"${here}\"\n!include FileTypes.nsh")
set(CPACK_NSIS_EXTRA_INSTALL_COMMANDS "!insertmacro AddFileTypes")
set(CPACK_NSIS_EXTRA_UNINSTALL_COMMANDS "!insertmacro RemoveFileTypes")
