; The installer. build.py defines VERSION, OUT, and the folders RUNTIME and APP.
; It deletes only what it names below. Books are in the user's documents, which it never visits.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
!ifdef FAST
  SetCompress off
!else
  SetCompressor /SOLID lzma
  SetCompressorDictSize 32
!endif

!include MUI2.nsh
!include LogicLib.nsh
!include WinVer.nsh

!define PROGRAM "$INSTDIR\PlutoRuntime"
!define SHORTCUT "$SMPROGRAMS\Pluto.lnk"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Pluto"
!define START '"${PROGRAM}\start_studio.py"'

Name "Pluto"
OutFile "${OUT}"
BrandingText "Pluto ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Pluto"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!define MUI_ICON "${APP}/pluto.ico"
!define MUI_UNICON "${APP}/pluto.ico"
!define MUI_WELCOMEPAGE_TITLE "Pluto をインストールします"
!define MUI_WELCOMEPAGE_TEXT "Pluto は、名簿から年賀状・封筒・ラベルの宛名を作ります。$\r$\n$\r$\n\
  管理者のパスワードも、インターネットへの接続も要りません。$\r$\n$\r$\n\
  すでに Pluto をお使いの場合は、この版に入れ替えます。住所録はそのまま残ります。"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "インストールが終わりました"
!define MUI_FINISHPAGE_TEXT "次回からは、スタートメニューの「Pluto」を押してください。画面はブラウザーに開きます。"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Pluto を開く"
!define MUI_FINISHPAGE_RUN_FUNCTION OpenStudio
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Pluto をこのパソコンから削除します。住所録とそのバックアップは削除しません。"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE Japanese

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=${LANG_JAPANESE} ProductName Pluto
VIAddVersionKey /LANG=${LANG_JAPANESE} FileDescription "Pluto のインストーラー"
VIAddVersionKey /LANG=${LANG_JAPANESE} FileVersion "${VERSION}"
VIAddVersionKey /LANG=${LANG_JAPANESE} LegalCopyright "MIT License"

; Windows lets nobody write to a library that a running program has loaded. A silent run ends with code 2.
!macro RemoveProgram
  ${DoWhile} ${FileExists} "${PROGRAM}\${PYTHON_DLL}"
    ClearErrors
    FileOpen $0 "${PROGRAM}\${PYTHON_DLL}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Pluto が動いています。Pluto の画面で「終了」を押してから、\
      「再試行」を押してください。$\r$\n$\r$\n画面が見当たらないときは、スタートメニューの「Pluto」で開けます。" \
      /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
  RMDir /r "${PROGRAM}"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "Pluto には、Windows 10 以降が必要です。" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function OpenStudio
  Exec '"${PROGRAM}\pythonw.exe" ${START}'
FunctionEnd

Section
  !insertmacro RemoveProgram
  AllowSkipFiles off
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  FileOpen $0 "$INSTDIR\pluto.cmd" w
  FileWrite $0 '@"%~dp0PlutoRuntime\python.exe" -m pluto %*$\r$\n'
  FileClose $0

  DetailPrint "ファイルをコピーしています…"
  SetDetailsPrint none
  SetOutPath "${PROGRAM}"
  File /r "${RUNTIME}/*"
  File /r "${APP}/*"
  SetDetailsPrint both

  ; The index belongs to this user's cache. If this fails, the first start builds it.
  DetailPrint "郵便番号の索引を作っています…"
  SetOutPath "$INSTDIR"
  nsExec::Exec '"${PROGRAM}\python.exe" -m pluto postal status'
  Pop $0

  CreateShortcut "${SHORTCUT}" "${PROGRAM}\pythonw.exe" '${START}' "${PROGRAM}\pluto.ico" 0 SW_SHOWNORMAL "" \
    "年賀状・封筒・ラベルの宛名を作ります"
  WriteRegStr HKCU "${ENTRY}" DisplayName "Pluto"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PROGRAM}\pluto.ico"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize $0
SectionEnd

Section Uninstall
  SetDetailsPrint none
  !insertmacro RemoveProgram
  Delete "${SHORTCUT}"
  Delete "$LOCALAPPDATA\pluto\pluto\Cache\postal-*.index"
  Delete "$INSTDIR\pluto.cmd"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
