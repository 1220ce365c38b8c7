"""Finds out, before a host takes any task, what it can convert and with which programs."""

import shutil
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from pluto.documents.formats import FORMATS
from pluto.documents.programs.bubblewrap import bubblewrap_version
from pluto.documents.programs.command import command_words
from pluto.documents.programs.soffice import find_soffice, soffice_version
from pluto.documents.programs.tesseract import tesseract_version
from pluto.documents.remote.protocol import HostHealth
from pluto.documents.settings import DocumentSettings
from pluto.findings import Fault


def check_health(settings: DocumentSettings, stores: list[str], slots: int) -> HostHealth:
    """The host's types and programs. Raises a fault if the sandbox or one of the site's commands could not run."""
    programs = {name: version(name) for name in ("pluto-atena", "pypdfium2", "pillow")}
    if settings.sandbox != "none":
        programs["bubblewrap"] = bubblewrap_version()
    if find_soffice():
        programs["libreoffice"] = soffice_version()
    with suppress(Fault):
        programs["tesseract"] = tesseract_version()
    commands = {}
    for type, command in settings.converter.items():
        if not shutil.which(program := command_words(command)[0]):
            raise Fault("converter_missing", program=program)
        commands[type] = Path(program).name
    types = [
        type
        for type, format in FORMATS.items()
        if not format.filters or type in commands or "libreoffice" in programs
    ]
    return HostHealth(types, programs, commands, stores, settings.sandbox, slots)
