"""Runs `pluto converter` as a process of its own, on loopback."""

import json
import subprocess
import sys
import time
from pathlib import Path

from pluto.documents.converter import StoredFile
from pluto.documents.remote import ConverterHost
from tests.documents.samples import pdf, write

TOKEN = "a-token-for-the-tests"
PLUTO = str(Path(sys.executable).with_name("pluto"))
# A site's converter. It waits while its folder has a file `hold`, and fails on a document that says so.
SITE_COMMAND = """#!/bin/sh
cd "${0%/*}"
echo >> calls
while [ -e hold ]; do /bin/sleep 0.02; done
read -r text < "$1"
case "$text" in *crash*) exit 1;; *damaged*) exit 0;; esac
/bin/cp made.pdf "$2"
"""


class Host:
    """It is given no credentials, no programs but those on `path`, and no cache of postal data."""

    def __init__(self, folder, store, *flags, path="/usr/bin:/bin"):
        self.folder = folder
        (folder / "tmp").mkdir(parents=True)
        env = {
            "PATH": path,
            "TMPDIR": str(folder / "tmp"),
            "HOME": str(folder),
            "PLUTO_CONVERTER_TOKEN": TOKEN,
        }
        with (folder / "log").open("wb") as log:
            words = [PLUTO, "converter", "--store", store, "--listen=127.0.0.1:0", *flags]
            self.process = subprocess.Popen(words, env=env, stderr=log)

    @classmethod
    def of_site(cls, folder, store, *flags):
        """One that has neither bubblewrap nor LibreOffice, and makes of any RTF a PDF with its folder's name."""
        write(folder / "made.pdf", pdf(folder.name, "2"))
        write(folder / "topdf", SITE_COMMAND.encode()).chmod(0o755)
        command = f"--converter=rtf={folder}/topdf {{input}} {{output}}"
        return cls(folder, store, "--sandbox=none", "--slots=2", command, *flags, path=str(folder))

    def __enter__(self):
        until(lambda: self.log.endswith("\n"))
        first = self.events()[0]
        self.url = f"{'https' if first['tls'] else 'http'}://127.0.0.1:{first['port']}"
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def calls(self):
        """How often the site's command has started."""
        return len((self.folder / "calls").read_text()) if (self.folder / "calls").exists() else 0

    def events(self):
        return [json.loads(line) for line in self.log.splitlines()]

    def entry(self, *types, slots=2):
        return ConverterHost(url=self.url, types=types, slots=slots)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stored(store, key, content=b"{\\rtf1 text}"):
    with store.create(key) as file:
        file.write(content)
    return StoredFile(store, key)
