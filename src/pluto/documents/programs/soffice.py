"""LibreOffice, started once and then asked for one document after another by the macro in `profile/`."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pluto.documents.formats import FORMATS
from pluto.findings import Fault

PROFILE = Path(__file__).with_name("profile")
CONVERTED, UNREADABLE, NOT_INSTALLED = b"\0", b"\1", b"\2"  # the macro's answers
RECORD, FIELD, CELL = "\x1e", "\x1f", "\x1d"  # the separators in the macro's report
NO_NOTE = re.compile(r"\s*(?:<[\w/]+>)?\s*")  # an empty box, or a field such as <number>


class Exported(NamedTuple):
    """What the macro has learnt of a document besides its PDF."""

    has_math: bool  # LibreOffice Math is installed, without which equations are dropped
    has_errors: bool  # some formula that prints could not be calculated
    notes: dict[int, str]  # the speaker notes, by page
    cells: list[str]  # the texts of the cells that print, row by row


def find_soffice() -> Path | None:
    found = shutil.which("soffice") or shutil.which("libreoffice")
    return Path(found).resolve() if found else None


def soffice_version() -> str:
    """LibreOffice's version. Raises a fault that says what to install."""
    if program := find_soffice():
        with suppress(subprocess.SubprocessError):
            return subprocess.check_output([program, "--version"], text=True, timeout=60).strip()
    raise Fault("libreoffice_missing")


class Soffice:
    """A LibreOffice that is starting or running. It has no time limit: it ends with the process that started it."""

    def __init__(self, program: str, home: Path) -> None:
        self._request = home / "request"
        profile = home / "profile"
        for file in PROFILE.rglob("*.*"):  # copytree would keep the modes of a read-only installation
            copy = profile / file.relative_to(PROFILE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        self._server = socket.create_server(("127.0.0.1", 0))
        self._link: socket.socket | None = None
        link = f"socket,host=127.0.0.1,port={self._server.getsockname()[1]},tcpNoDelay=1"
        options = (f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore")
        self._process = subprocess.Popen(
            [program, *options, "macro:///Standard.Pluto.Serve"],
            env=os.environ | {"PLUTO_LINK": link, "PLUTO_REQUEST": str(self._request)},
        )

    def convert(self, source: Path, type: str, pdf: Path, last_page: int) -> Exported | None:
        """Write the PDF. Gives None if LibreOffice cannot read the document."""
        link, report = self._link or self._await_start(), pdf.with_name("report")
        files = (path.as_uri() for path in (source, pdf, report))
        self._request.write_text("\n".join((*files, "|".join(FORMATS[type].filters), f"1-{last_page}\n")))
        answer = b""
        with suppress(ConnectionError):
            link.sendall(b"\0")
            answer = link.recv(1)
        if answer == NOT_INSTALLED:
            raise Fault("libreoffice_missing")
        if answer not in (CONVERTED, UNREADABLE):
            raise Fault("crashed")
        return _read_report(report.read_bytes().decode(errors="replace")) if answer == CONVERTED else None

    def _await_start(self) -> socket.socket:
        with self._server as server:
            server.settimeout(0.1)
            while self._process.poll() is None:
                with suppress(TimeoutError):
                    self._link = server.accept()[0]
                    return self._link
        raise Fault("crashed")


def _read_report(report: str) -> Exported:
    kinds, notes, cells = set(), dict[int, str](), []
    for kind, *fields in (record.split(FIELD) for record in report.split(RECORD)):
        kinds.add(kind)
        with suppress(ValueError, IndexError):  # a document's text can hold the separators too
            if kind == "note" and not NO_NOTE.fullmatch(fields[1]):
                notes[int(fields[0])] = f"{notes.get(int(fields[0]), '')}\n{fields[1]}".strip()
            elif kind == "cells":
                sheet, first, column = map(int, fields[:3])
                cells += [(sheet, row, column, texts) for row, texts in enumerate(fields[3:], first)]
    texts = [text for *_, row in sorted(cells) for text in row.split(CELL)]
    return Exported("math" in kinds, "errors" in kinds, notes, texts)
