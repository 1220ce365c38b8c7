"""A new Japanese Windows under Wine, with the allowances that Wine 8 needs. None of them is in the product."""

import getpass
import os
import subprocess
import time

PATIENCE = 900  # seconds: the machine may be busy
# Wine 8 hangs in Python's WMI module, which Python can do without. The others would ask for .NET and a browser engine.
DISABLED = "_wmi.pyd,mscoree,mshtml,winemenubuilder.exe=d"
# Wheels written in Rust take random numbers from a library that Wine 8 lacks.
FORWARDER = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# The command, for paths past 260 characters: Wine 8 opens those, unlike Windows, but cannot resolve links in them.
WITH_WINDOWS_PATH_LIMIT = r"""
import ntpath, sys
def refuse_long_paths(event, given):
    if event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.scandir", "os.listdir"):
        for path in map(str, given[: 2 if event == "os.rename" else 1]):
            if len(ntpath.abspath(path)) > 259 and not path.startswith("\\\\?"):
                raise FileNotFoundError(2, "too long", path)
sys.addaudithook(refuse_long_paths)
ntpath.realpath = lambda path, strict=False: ntpath.abspath(path)
from pluto.cli import main
main()
"""


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


class Wine:
    def __init__(self, folder):
        self.drive, self._opened = folder / "prefix" / "drive_c", folder / "opened"
        self.user = self.drive / "users" / getpass.getuser()
        self._env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),  # where Wine keeps the user's documents
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": DISABLED,
            "LOCPATH": str(folder),
            "LANG": "ja_JP.UTF-8",
        }
        self._folder = folder

    def boot(self):
        folder = self._folder
        for name in ("prefix", "home"):
            (folder / name).mkdir()
        subprocess.run(["localedef", "-i", "ja_JP", "-f", "UTF-8", folder / "ja_JP.UTF-8"], check=True)
        # Wine's own services start now and stay, so that they never hold a test's pipe open.
        subprocess.run(["wineserver", "--persistent"], env=self._env, check=True)
        assert self.start("wineboot", "--init", output=subprocess.DEVNULL).wait(PATIENCE) == 0
        self.check("winecfg", "-v", "win10")
        (folder / "forwarder.def").write_text(FORWARDER)
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        link = ["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, folder / "forwarder.def"]
        subprocess.run(link, check=True)
        self._opened.touch()
        (browser := folder / "browser").write_text(f'#!/bin/sh\necho "$1" >> "{self._opened}"\n')
        browser.chmod(0o755)
        self.check("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", browser)

    def opened(self):
        """The URLs that programs have asked the default browser for."""
        return self._opened.read_text().split()

    def start(self, *words, cwd=None, output=subprocess.PIPE):
        """Python under Wine 8 cannot start with a file as its output."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        there = {"cwd": cwd or self._folder, "env": self._env, "encoding": "cp932", "errors": "replace"}
        return subprocess.Popen(["wine", *map(str, words)], **streams, **there)

    def run(self, *words, cwd=None):
        process = self.start(*words, cwd=cwd)
        texts = process.communicate(timeout=PATIENCE)
        return subprocess.CompletedProcess(words, process.returncode, *texts)

    def check(self, *words, cwd=None):
        done = self.run(*words, cwd=cwd)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def shut_down(self):
        """Ends the programs of this Windows alone."""
        subprocess.run(["wineserver", "--kill"], env=self._env)


class Installed:
    """Pluto where the installer puts it."""

    def __init__(self, wine):
        self.wine = wine
        self.folder = wine.user / "AppData/Local/Programs/Pluto"
        self.python = self.folder / "PlutoRuntime/python.exe"
        self.shortcut = wine.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Pluto.lnk"
        self.books = wine.user / "Documents/Pluto"

    def run(self, *words, cwd=None):
        return self.wine.run(self.python, "-m", "pluto", *words, cwd=cwd)

    def check(self, *words, cwd=None):
        return self.wine.check(self.python, "-m", "pluto", *words, cwd=cwd)
