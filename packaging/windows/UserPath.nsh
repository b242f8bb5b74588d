; Changes the user's PATH. NSIS's strings end at 1,024 letters, so a PATH that would not fit is left as it is.
!include WinMessages.nsh
!include WordFunc.nsh

; Reads the PATH into $0, and its length in bytes into $1, which is 0 if there is none.
!macro ReadPath
    System::Call 'advapi32::RegGetValueW(p 0x80000001, w "Environment", w "Path", i 0x1000FFFF, p 0, p 0, *i 0 r1)'
    ReadRegStr $0 HKCU Environment Path
!macroend

!macro WritePath value
    WriteRegExpandStr HKCU Environment Path "${value}"
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro AddToPath folder
    !insertmacro ReadPath
    StrLen $2 ";;;${folder}"
    IntOp $1 $1 / 2
    IntOp $1 $1 + $2
    ${If} $1 >= ${NSIS_MAX_STRLEN}
        MessageBox MB_OK "Your PATH is too long for this installer. For the commands, add ${folder} to it." /SD IDOK
    ${ElseIf} $0 == ""
        !insertmacro WritePath "${folder}"
    ${Else}
        ${WordReplace} ";$0;" ";${folder};" ";" "+" $2
        ${If} $2 == ";$0;"
            !insertmacro WritePath "$0;${folder}"
        ${EndIf}
    ${EndIf}
!macroend

!macro RemoveFromPath folder
    !insertmacro ReadPath
    IntOp $1 $1 / 2
    IntOp $1 $1 + 2
    ${If} $1 < ${NSIS_MAX_STRLEN}
        ${WordReplace} ";$0;" ";${folder};" ";" "+" $2
        ${If} $2 != ";$0;"
            StrCpy $2 $2 -1 1
            !insertmacro WritePath $2
        ${EndIf}
    ${EndIf}
!macroend
