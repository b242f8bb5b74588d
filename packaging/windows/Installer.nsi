; Installs Vitrine for one user, without an administrator's rights. scripts/package defines VERSION, FILES (the folder to
; pack), REMOVALS (the commands that delete those files) and OUTPUT.
Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name Vitrine
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Vitrine"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Vitrine"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!include FileTypes.nsh
!include UserPath.nsh

!define MUI_ICON vitrine.ico
!define MUI_UNICON vitrine.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\bin\vitrinew.exe"
!define MUI_FINISHPAGE_TEXT "Open Vitrine from the Start menu. For its commands, type vitrine --help in a new terminal."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP \
    "Vitrine will be removed. Your lessons and settings stay, and so do the models in $PROFILE\.cache\huggingface."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running, or delete it.
!macro RequireClosed program
    ${DoWhile} ${FileExists} "$INSTDIR\bin\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\bin\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "Vitrine is running. Close it first." /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

Section
    !insertmacro RequireClosed vitrine.exe
    !insertmacro RequireClosed vitrinew.exe
    ${If} ${FileExists} "$INSTDIR\bin\vitrine.exe" ; An earlier version may have had other files.
        ExecWait '"$INSTDIR\Uninstall Vitrine.exe" /S _?=$INSTDIR'
    ${EndIf}
    SetOutPath "$INSTDIR"
    File /r "${FILES}/*"
    WriteUninstaller "$INSTDIR\Uninstall Vitrine.exe"

    SetOutPath "$DOCUMENTS" ; The shortcut starts there, and so the first export goes there.
    CreateShortcut "$SMPROGRAMS\Vitrine.lnk" "$INSTDIR\bin\vitrinew.exe"
    !insertmacro AddFileTypes
    !insertmacro AddToPath "$INSTDIR\bin"

    WriteRegStr HKCU "${ENTRY}" DisplayName Vitrine
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\bin\vitrinew.exe"
    WriteRegStr HKCU "${ENTRY}" Publisher "The Vitrine authors"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall Vitrine.exe"'
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

; Only the files that were installed are deleted, since the user may keep others in the folder.
Section Uninstall
    !insertmacro RequireClosed vitrine.exe
    !insertmacro RequireClosed vitrinew.exe
    !include "${REMOVALS}"
    Delete "$INSTDIR\Uninstall Vitrine.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Vitrine.lnk"
    !insertmacro RemoveFileTypes
    !insertmacro RemoveFromPath "$INSTDIR\bin"
    DeleteRegKey HKCU "${ENTRY}"
SectionEnd
