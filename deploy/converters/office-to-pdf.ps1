<#
.SYNOPSIS
Converts a Word, Excel or PowerPoint file to PDF with Microsoft Office, as a command of `pluto converter`.

.DESCRIPTION
Macros stay off, no dialog is shown, and Office is ended when the time is up. Run one at a time, in an account
that uses Office for nothing else. docs/converter-hosts.md has the setup and the exit codes.

This file is ASCII, because Windows PowerShell 5.1 reads a script without a BOM in the system's code page.
#>
param(
    [Parameter(Mandatory)] [string] $Source,
    [Parameter(Mandatory)] [string] $Target,
    [int] $Seconds = 100
)
$ErrorActionPreference = 'Stop'

$Codes = @{
    Done = 0; Crashed = 1; Locked = 80; Damaged = 81; Blank = 82; TimedOut = 83; NoProgram = 84
    NotAllowed = 85; BlockedType = 86; Busy = 87; NoExport = 88
}
$Programs = @(
    @{ Name = 'Word'; Process = 'WINWORD'; Types = '.doc', '.docx', '.rtf', '.odt' }
    @{ Name = 'Excel'; Process = 'EXCEL'; Types = '.xls', '.xlsx', '.xlsb', '.ods' }
    @{ Name = 'PowerPoint'; Process = 'POWERPNT'; Types = '.ppt', '.pptx', '.odp' }
)
# Pluto names every file by its base type, and Office refuses one whose content is of a sister type.
$SisterTypes = @{
    'wordprocessingml.template.main' = '.dotx'; 'ms-word.document.macroEnabled.main' = '.docm'
    'ms-word.template.macroEnabledTemplate.main' = '.dotm'
    'spreadsheetml.template.main' = '.xltx'; 'ms-excel.sheet.macroEnabled.main' = '.xlsm'
    'ms-excel.template.macroEnabled.main' = '.xltm'
    'presentationml.template.main' = '.potx'; 'presentationml.slideshow.main' = '.ppsx'
    'ms-powerpoint.presentation.macroEnabled.main' = '.pptm'; 'ms-powerpoint.template.macroEnabled.main' = '.potm'
    'ms-powerpoint.slideshow.macroEnabled.main' = '.ppsm'
}

# Runs in a thread of its own, because a call to Office can hang. It gives a key of $Codes.
$Convert = {
    param($Name, $Source, $Target)
    $ErrorActionPreference = 'Stop'
    $Known = @{
        '80040154' = 'NoProgram'   # REGDB_E_CLASSNOTREG
        '80080005' = 'NoProgram'   # CO_E_SERVER_EXEC_FAILURE
        '80070005' = 'NotAllowed'  # E_ACCESSDENIED
        '80010001' = 'Busy'        # RPC_E_CALL_REJECTED
        '8001010A' = 'Busy'        # RPC_E_SERVERCALL_RETRYLATER
        '80010105' = 'Crashed'     # RPC_E_SERVERFAULT
        '80010108' = 'Crashed'     # RPC_E_DISCONNECTED
        '800706BA' = 'Crashed'     # RPC_S_SERVER_UNAVAILABLE
        '800706BE' = 'Crashed'     # RPC_S_CALL_FAILED
        '800A1520' = 'Locked'      # Word's error 5408
        '800A18A0' = 'BlockedType' # Word's error 6304, from the Trust Center's File Block
    }
    $Omitted = [Type]::Missing
    # Without a password Office asks for one. With a wrong one it fails, and an open file ignores it.
    $NoPassword = 'no-password'
    $ForceDisable = 3  # msoAutomationSecurityForceDisable
    $Office = $null
    $Failure = 'NoProgram'  # what an error of no known number means at this step
    try {
        $Office = New-Object -ComObject "$Name.Application"
        $Failure = 'Crashed'
        $Office.AutomationSecurity = $ForceDisable
        switch ($Name) {
            'Word' {
                $Office.DisplayAlerts = 0  # wdAlertsNone
                $Office.Options.UpdateLinksAtOpen = $false
                $Office.Options.UpdateLinksAtPrint = $false
                $Failure = 'Damaged'
                # FileName, ConfirmConversions, ReadOnly, AddToRecentFiles, PasswordDocument, PasswordTemplate
                $Document = $Office.Documents.OpenNoRepairDialog($Source, $false, $true, $false, $NoPassword, $NoPassword)
                $Failure = 'NoExport'
                $Document.ExportAsFixedFormat($Target, 17)  # wdExportFormatPDF
                $Document.Saved = $true
            }
            'Excel' {
                $Office.DisplayAlerts = $false
                $Office.EnableEvents = $false
                $Office.AskToUpdateLinks = $false
                # Formulas keep their saved values. The mode can be set only while a workbook is open.
                $null = $Office.Workbooks.Add()
                $Office.Calculation = -4135  # xlCalculationManual
                $Failure = 'Damaged'
                # FileName, UpdateLinks, ReadOnly, Format, Password, WriteResPassword, IgnoreReadOnlyRecommended
                $Document = $Office.Workbooks.Open($Source, 0, $true, $Omitted, $NoPassword, $Omitted, $true)
                $Failure = 'NoExport'
                $Filled = @($Document.Worksheets | Where-Object {
                    $_.Shapes.Count -or $Office.WorksheetFunction.CountA($_.UsedRange)
                })
                if (-not ($Filled.Count + $Document.Charts.Count)) { return 'Blank' }
                $Document.ExportAsFixedFormat(0, $Target)  # xlTypePDF
            }
            'PowerPoint' {
                $Office.DisplayAlerts = 1  # ppAlertsNone
                $Failure = 'Damaged'
                # FileName, ReadOnly, Untitled, WithWindow, as MsoTriState
                $Document = $Office.Presentations.Open($Source, -1, 0, 0)
                $Failure = 'NoExport'
                if (-not $Document.Slides.Count) { return 'Blank' }
                $Document.SaveAs($Target, 32)  # ppSaveAsPDF
                $Document.Saved = -1
            }
        }
        if (Test-Path -LiteralPath $Target) { 'Done' } else { 'NoExport' }
    } catch {
        $Cause = $_.Exception.GetBaseException()
        $Number = '{0:X8}' -f $Cause.HResult
        if ($Known.ContainsKey($Number)) { $Known[$Number] }
        # Excel and PowerPoint have one number for every failure, so their words tell, in English or Japanese.
        elseif ($Failure -eq 'Damaged' -and $Cause.Message -match 'password|\u30d1\u30b9\u30ef\u30fc\u30c9') { 'Locked' }
        elseif ($Failure -eq 'Damaged' -and $Cause.Message -match 'File Block|\u30d5\u30a1\u30a4\u30eb\u5236\u9650') { 'BlockedType' }
        else { $Failure }
    } finally {
        if ($Office) { try { $Office.Quit() } catch { } }
    }
}

function Get-Office($Program) {
    $Session = (Get-Process -Id $PID).SessionId
    @(Get-Process -Name $Program.Process -ErrorAction SilentlyContinue | Where-Object SessionId -eq $Session)
}

function Get-ContentTypes($Path) {
    Add-Type -AssemblyName System.IO.Compression.FileSystem
    try { $Archive = [IO.Compression.ZipFile]::OpenRead($Path) } catch { return '' }
    try {
        $Entry = $Archive.GetEntry('[Content_Types].xml')
        if ($Entry) { [IO.StreamReader]::new($Entry.Open()).ReadToEnd() } else { '' }
    } finally { $Archive.Dispose() }
}

$Source = (Resolve-Path -LiteralPath $Source).ProviderPath
$Target = [IO.Path]::GetFullPath([IO.Path]::Combine($PWD.ProviderPath, $Target))
$Program = $Programs | Where-Object { $_.Types -contains [IO.Path]::GetExtension($Source) }
if (-not $Program) { exit $Codes.BlockedType }

$ContentTypes = Get-ContentTypes $Source
# AutomationSecurity does not stop Excel 4.0 macros. Excel would ask about them in a dialog.
if ($ContentTypes -match 'ms-excel\.(intl)?macrosheet') { exit $Codes.BlockedType }
foreach ($Type in $SisterTypes.Keys) {
    if ($ContentTypes.Contains("$Type+xml")) {
        $Source = (Copy-Item -LiteralPath $Source ([IO.Path]::ChangeExtension($Source, $SisterTypes[$Type])) -PassThru).FullName
        break
    }
}

# One that is running already is somebody else's, and PowerPoint would hand us that very one.
if (Get-Office $Program) { exit $Codes.Busy }

$Thread = [PowerShell]::Create()
$Thread.Runspace = [RunspaceFactory]::CreateRunspace()
$Thread.Runspace.ApartmentState = 'STA'
$Thread.Runspace.Open()
$Running = $Thread.AddScript($Convert.ToString()).AddArgument($Program.Name).AddArgument($Source).AddArgument($Target).BeginInvoke()
$Outcome = 'Crashed'
try {
    # Two seconds are kept for PowerShell's own start, and for ending Office.
    $InTime = $Running.AsyncWaitHandle.WaitOne([Math]::Max(1, $Seconds - 2) * 1000)
    $Outcome = if ($InTime) { [string] @($Thread.EndInvoke($Running))[-1] } else { 'TimedOut' }
} finally {
    # Windows starts Office, not this script, so Pluto cannot end it. Quit() leaves it running while it is referred to.
    foreach ($Started in Get-Office $Program) {
        if ($Outcome -eq 'TimedOut' -or -not $Started.WaitForExit(1000)) {
            Stop-Process -Id $Started.Id -Force -ErrorAction SilentlyContinue
            $null = $Started.WaitForExit(1000)
        }
    }
    # `exit` would wait for a thread that hangs.
    [Environment]::Exit($(if ($Codes.ContainsKey($Outcome)) { $Codes[$Outcome] } else { $Codes.Crashed }))
}
