"""LibreOffice, started once and then asked for one document after another by the macro in `profile/`."""

import os
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from pluto.documents.formats import FORMATS
from pluto.findings import Fault

PROFILE = Path(__file__).with_name("profile")
CONVERTED, UNREADABLE, NOT_INSTALLED = b"\0", b"\1", b"\2"  # the macro's answers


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
    """A running LibreOffice. It has no time limit of its own: it ends with the process that started it."""

    def __init__(self, program: str, home: Path) -> None:
        self._request = home / "request"
        profile = home / "profile"
        for file in PROFILE.rglob("*.*"):  # copytree would keep the modes of a read-only installation
            copy = profile / file.relative_to(PROFILE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        with socket.create_server(("127.0.0.1", 0)) as server:
            link = f"socket,host=127.0.0.1,port={server.getsockname()[1]},tcpNoDelay=1"
            options = (f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore")
            process = subprocess.Popen(
                [program, *options, "macro:///Standard.Pluto.Serve"],
                env=os.environ | {"PLUTO_LINK": link, "PLUTO_REQUEST": str(self._request)},
            )
            server.settimeout(0.1)
            while process.poll() is None:
                with suppress(TimeoutError):
                    self._link = server.accept()[0]
                    return
        raise Fault("crashed")

    def convert(self, source: Path, type: str, pdf: Path, last_page: int) -> bool:
        """Write the PDF. Gives False if LibreOffice cannot read the document."""
        lines = (source.as_uri(), pdf.as_uri(), "|".join(FORMATS[type].filters), f"1-{last_page}")
        self._request.write_text("\n".join(lines) + "\n")
        answer = b""
        with suppress(ConnectionError):
            self._link.sendall(b"\0")
            answer = self._link.recv(1)
        if answer == NOT_INSTALLED:
            raise Fault("libreoffice_missing")
        if answer not in (CONVERTED, UNREADABLE):
            raise Fault("crashed")
        return answer == CONVERTED
