# Installs the package on a Windows computer that is thrown away afterwards, uses it and uninstalls it.
param([Parameter(Mandatory)][string]$Installer)
$ErrorActionPreference = 'Stop'

function Confirm-That([bool]$Holds, [string]$Claim) {
    if (-not $Holds) { throw "It is not true that $Claim." }
}

$fixtures = (Resolve-Path "$PSScriptRoot/../../tests/fixtures").Path
$folder = "$env:LOCALAPPDATA\Programs\Vitrine"
Start-Process $Installer /S -Wait
$env:Path = [Environment]::GetEnvironmentVariable('Path', 'User')

$cat = vitrine classify sample:chelsea --json | Out-String | ConvertFrom-Json
Confirm-That ([math]::Round($cat.results[0].predictions[0].probability, 3) -eq 0.977) 'the cat gets 97.7%'
foreach ($suffix in 'png', 'pdf', 'pptx', 'mp4', 'html') {
    vitrine export sample:chelsea --view rollout -o "$env:TEMP\rollout.$suffix"
    Confirm-That ($LASTEXITCODE -eq 0) "a .$suffix is exported"
}
vitrine classify "$fixtures\photos\phone.*" "$fixtures\scans\ct.explicit.dcm"
Confirm-That ($LASTEXITCODE -eq 0) 'HEIC, AVIF and DICOM are read'

# Most computers have long paths switched off.
Set-ItemProperty HKLM:\SYSTEM\CurrentControlSet\Control\FileSystem LongPathsEnabled 0
$long = "$env:TEMP\" + ("$([char]0x732B) " + 'x' * 90 + '\') * 3 + 'model'
& "$env:SystemRoot\System32\robocopy.exe" "$fixtures\models\vit" $long | Out-Null
vitrine classify sample:chelsea --model $long
Confirm-That ($LASTEXITCODE -eq 0) 'a model with a long path opens'

$window = Start-Process "$folder\bin\vitrinew.exe" sample:chelsea -PassThru
Start-Sleep 10
Confirm-That ($window.CloseMainWindow() -and $window.WaitForExit(30000)) 'the window opens and closes'

Start-Process "$folder\Uninstall Vitrine.exe" /S -Wait
Confirm-That (-not (Test-Path "$folder\bin")) 'the program is removed'
