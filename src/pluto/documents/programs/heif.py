"""libheif's decoder for HEIC photos. It is a program of the system's, so that the system's updates reach it."""

import re
import shutil
import subprocess
from pathlib import Path

from pluto.documents.formats.refusals import damaged, too_large
from pluto.findings import Fault

HEAD_BYTES = 1 << 20  # holds the description of every picture in the file
SIZE = re.compile(rb"\0\0\0\x14ispe\0\0\0\0(....)(....)", re.DOTALL)
ALPHA = (b"hevc:2015:auxid:1", b"auxiliary:alpha")


def heif_decoder() -> str:
    """The program's path. Raises a fault that says what to install."""
    if program := shutil.which("heif-dec") or shutil.which("heif-convert"):  # its name before libheif 1.18
        return program
    raise Fault("heif_missing")


def decode_heic(source: Path, max_pixels: int) -> list[Path]:
    """A file for each picture, already upright: JPEG, or the far slower PNG where it is transparent."""
    with source.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if any(int.from_bytes(across) * int.from_bytes(down) > max_pixels for across, down in SIZE.findall(head)):
        raise too_large("max_pixels", max_pixels)
    folder = source.with_name("decoded")
    folder.mkdir()
    target = folder / ("picture.png" if any(mark in head for mark in ALPHA) else "picture.jpg")
    failed = subprocess.run([heif_decoder(), "-q", "100", source, target], check=False).returncode
    numbered = (path for path in folder.iterdir() if re.fullmatch(r"picture(-\d+)?", path.stem))
    pictures = sorted(numbered, key=lambda path: (len(path.name), path.name))
    if failed or not pictures:
        raise damaged(source)
    return pictures
