; The Windows installer. for_windows.py defines the names in capitals that are not defined here.

; The NSIS of Windows has no 64-bit stubs, and Wine runs no 32-bit programs without more packages.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true

!include MUI2.nsh
!include WinVer.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh

!define PROGRAM "$INSTDIR\runtime\pythonw.exe" ; the Python that has no console
!define ICON "$INSTDIR\runtime\stepglass.ico"
!define SHORTCUT "$SMPROGRAMS\Stepglass.lnk"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Stepglass"
!define SUFFIX "Software\Classes\.stepglass"
!define TYPE "Software\Classes\Stepglass.Workspace"

Name "Stepglass"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Stepglass"
BrandingText "Stepglass ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Stepglass"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "Stepglass Setup"
VIAddVersionKey LegalCopyright "Free software"

!ifdef THUMBPRINT
  !define SIGN 'signtool sign /sha1 ${THUMBPRINT} /fd SHA256 /tr ${TIME_SERVER} /td SHA256 "%1"'
  !finalize '${SIGN}' = 0
  !uninstfinalize '${SIGN}' = 0
!endif

Var Greeting

!define MUI_ICON "${SOURCE}\runtime\stepglass.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SOURCE}\panel.bmp"
!define MUI_WELCOMEPAGE_TITLE "Install Stepglass ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "Stepglass runs classic machine learning on your own photos, tables \
  and texts, one visible step at a time.$\n$\n$Greeting$\n$\nClick Install to begin."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "Stepglass is ready"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu, under Stepglass."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Open Stepglass now"
!define MUI_FINISHPAGE_RUN_FUNCTION OpenStepglass
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the Stepglass program. Your own files, saved \
  workspaces and preferences stay where they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Removes only the folders that the installer makes, and never from under a running Stepglass.
!macro RemoveProgram
  ${DoWhile} ${FileExists} "$INSTDIR\runtime\${PYTHON_LIBRARY}"
    ClearErrors
    FileOpen $0 "$INSTDIR\runtime\${PYTHON_LIBRARY}" a ; refused while the library is loaded
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
      "Stepglass is open. Save your work, close it, and click Retry." /SD IDCANCEL IDRETRY +2
    Quit
  ${Loop}
  RMDir /r "$INSTDIR\runtime"
  Delete "$INSTDIR\bin\stepglass*.cmd"
  RMDir "$INSTDIR\bin"
  RMDir /r "$LOCALAPPDATA\Stepglass\Cache" ; copies of the compiled kernels
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; file types have changed
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "Stepglass needs Windows 10 or newer." /SD IDOK
    Quit
  ${EndIf}
  ReadRegStr $0 HKCU "${LISTING}" DisplayVersion
  ${If} $0 == ""
    StrCpy $Greeting "It is installed for you alone, and needs no administrator and no network."
  ${Else}
    StrCpy $Greeting "It replaces version $0. Your files and preferences stay as they are."
  ${EndIf}
FunctionEnd

Section
  SetDetailsPrint textonly
  DetailPrint "Copying Stepglass. This takes about a minute."
  SetDetailsPrint listonly
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR\runtime"
  File /r "${SOURCE}\runtime\*"
  SetOutPath "$INSTDIR\bin"
  File "${SOURCE}\bin\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$PROFILE" ; where the shortcut starts
  CreateShortcut "${SHORTCUT}" "${PROGRAM}" "${ARGUMENTS}" "${ICON}" 0 SW_SHOWNORMAL "" \
    "Machine learning, one visible step at a time"
  Call NameShortcutsApplication

  WriteRegStr HKCU "${SUFFIX}" "" "Stepglass.Workspace"
  WriteRegStr HKCU "${TYPE}" "" "Stepglass workspace"
  WriteRegStr HKCU "${TYPE}" AppUserModelID "${APPLICATION_ID}"
  WriteRegStr HKCU "${TYPE}\Application" ApplicationName "Stepglass"
  WriteRegStr HKCU "${TYPE}\Application" ApplicationIcon "${ICON}"
  WriteRegStr HKCU "${TYPE}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${TYPE}\shell\open\command" "" '"${PROGRAM}" ${ARGUMENTS} "%1"'
  !insertmacro TellExplorer

  WriteRegStr HKCU "${LISTING}" DisplayName "Stepglass"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${LISTING}" Publisher "The Stepglass contributors"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

; The window gives the same name, so that pinning it to the taskbar pins Stepglass and not Python.
Function NameShortcutsApplication
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${If} $0 P<> 0
    ${IPersistFile::Load} $0 '("${SHORTCUT}", ${STGM_READWRITE})'
    ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
    ${If} $1 P<> 0
      System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r2'
      System::Call '*(&w130 "${APPLICATION_ID}")p.r3'
      System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},,p r3)p.r4'
      ${IPropertyStore::SetValue} $1 '($2, $4)'
      ${IPropertyStore::Commit} $1 ""
      ${IUnknown::Release} $1 ""
      ${IPersistFile::Save} $0 '("${SHORTCUT}", 1)'
    ${EndIf}
    ${IUnknown::Release} $0 ""
  ${EndIf}
FunctionEnd

Function OpenStepglass
  Exec '"${PROGRAM}" ${ARGUMENTS}'
FunctionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "${SHORTCUT}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${SUFFIX}"
  DeleteRegKey HKCU "${TYPE}"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro TellExplorer
SectionEnd
