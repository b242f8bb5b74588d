; Vitrine opens its own two file types, and is offered under "Open with" for photos and videos.

!macro AddOpener id description
    WriteRegStr HKCU "Software\Classes\${id}" "" "${description}"
    WriteRegStr HKCU "Software\Classes\${id}\DefaultIcon" "" "$INSTDIR\bin\vitrinew.exe,0"
    WriteRegStr HKCU "Software\Classes\${id}\shell\open\command" "" '"$INSTDIR\bin\vitrinew.exe" open "%1"'
!macroend

!macro OfferFor suffix
    WriteRegStr HKCU "Software\Classes\.${suffix}\OpenWithProgids" "Vitrine.Photo" ""
!macroend

!macro WithdrawFor suffix
    DeleteRegValue HKCU "Software\Classes\.${suffix}\OpenWithProgids" "Vitrine.Photo"
!macroend

!macro ForEachPhotoType action
    !insertmacro ${action} avif
    !insertmacro ${action} bmp
    !insertmacro ${action} dcm
    !insertmacro ${action} gif
    !insertmacro ${action} heic
    !insertmacro ${action} jpeg
    !insertmacro ${action} jpg
    !insertmacro ${action} mp4
    !insertmacro ${action} png
    !insertmacro ${action} tif
    !insertmacro ${action} tiff
    !insertmacro ${action} webp
!macroend

!macro AddFileTypes
    !insertmacro AddOpener Vitrine.Lesson "Vitrine lesson"
    !insertmacro AddOpener Vitrine.Classes "Classes taught in Vitrine"
    !insertmacro AddOpener Vitrine.Photo "Photo"
    WriteRegStr HKCU "Software\Classes\.vitrine-lesson" "" "Vitrine.Lesson"
    WriteRegStr HKCU "Software\Classes\.vitrine-classes" "" "Vitrine.Classes"
    !insertmacro ForEachPhotoType OfferFor
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

!macro RemoveFileTypes
    DeleteRegKey HKCU "Software\Classes\Vitrine.Lesson"
    DeleteRegKey HKCU "Software\Classes\Vitrine.Classes"
    DeleteRegKey HKCU "Software\Classes\Vitrine.Photo"
    DeleteRegKey HKCU "Software\Classes\.vitrine-lesson"
    DeleteRegKey HKCU "Software\Classes\.vitrine-classes"
    !insertmacro ForEachPhotoType WithdrawFor
!macroend
