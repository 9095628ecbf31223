; Installs for one user, with no administrator and no network. installer.py defines VERSION, STAGE and OUT.
Target amd64-unicode ; as the program is. A 32-bit installer would also need a 32-bit Wine
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor lzma

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include WinVer.nsh
!include x64.nsh

!define NAME "K-Means Lab"
!define FILE_TYPE "KMeansLab.Session"
!define CLASSES "Software\Classes"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\KMeansLab"
; The only folder that is ever deleted whole. Its name is ours even where /D names a folder that is not.
!define RUNTIME "$INSTDIR\kmeans-runtime"
!define ICON "${RUNTIME}\app.ico"
; -I keeps another Python's variables and packages out.
!define PYTHON '"${RUNTIME}\python.exe" -I'
!define WINDOW "${RUNTIME}\pythonw.exe"
!define WINDOW_ARGUMENTS '-I "${RUNTIME}\main.py"'

Name "${NAME}"
OutFile "${OUT}"
BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON "${STAGE}/kmeans-runtime/app.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} ${VERSION} for you alone. It needs no administrator and no network.$\n$\nIt takes a few minutes, as the program is compiled for this computer's processor."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Launch
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes ${NAME}. Your sessions, exports and settings stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See Licences.txt"

; A program that is running cannot be opened for writing. Half of it would be deleted under unsaved work.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${RUNTIME}\${PROGRAM}"
    ClearErrors
    FileOpen $0 "${RUNTIME}\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${NAME} is running. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      Abort "${NAME} is running, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; Leaves the exit status in $0.
!macro RunPython ARGUMENTS
  nsExec::ExecToLog '${PYTHON} ${ARGUMENTS}'
  Pop $0
!macroend

!macro AnnounceChanges
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  ${RefreshShellIcons}
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "${NAME} needs the 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function Launch
  SetOutPath "$DOCUMENTS"
  Exec '"${WINDOW}" ${WINDOW_ARGUMENTS}'
FunctionEnd

Section
  !insertmacro WaitUntilClosed pythonw.exe
  !insertmacro WaitUntilClosed python.exe
  RMDir /r "${RUNTIME}" ; of an earlier version
  SetOutPath "$INSTDIR"
  File /r "${STAGE}/*"

  WriteUninstaller "$INSTDIR\Uninstall.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0

  DetailPrint "Compiling for this computer. This takes a minute or two."
  !insertmacro RunPython '-m compileall -qq -j 0 "${RUNTIME}\Lib"'
  !insertmacro RunPython "-m kmeans_gui.precompile"
  ${If} $0 != 0
    SetDetailsView show
    Abort "${NAME} does not run on this computer. The lines above say why."
  ${EndIf}

  SetOutPath "$DOCUMENTS" ; the folder in which the shortcut starts
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${WINDOW}" '${WINDOW_ARGUMENTS}' "${ICON}"
  WriteRegStr HKCU "${CLASSES}\.kmeans" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "${NAME} session"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open" FriendlyAppName "${NAME}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${WINDOW}" ${WINDOW_ARGUMENTS} "%1"'
  !insertmacro RunPython '"${RUNTIME}\user_path.py" add "${RUNTIME}\bin"'
  !insertmacro AnnounceChanges
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed pythonw.exe
  !insertmacro WaitUntilClosed python.exe
  !insertmacro RunPython '"${RUNTIME}\user_path.py" remove "${RUNTIME}\bin"'
  ReadRegStr $0 HKCU "${CLASSES}\.kmeans" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "${CLASSES}\.kmeans"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  RMDir /r "${RUNTIME}"
  Delete "$INSTDIR\Licences.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR" ; only if nothing of the user's is in it
  !insertmacro AnnounceChanges
SectionEnd
