"""Finds the picture that a row's cell names, and keeps cells from naming any other file."""

import os
import unicodedata
from functools import lru_cache
from pathlib import Path, PurePosixPath

from pluto.findings import Refusal
from pluto.layout.template import FIELD
from pluto.pipeline import Store


def on_disk(folder: Path | None, name: str, template: str) -> Path:
    """In or below the ticket's `folder`. Without a ticket, the template's own folders stand for it."""
    if name == template:  # no cell had a say
        return Path(name) if folder is None or Path(name).is_file() else folder / name
    root, path = (
        (folder, folder / name) if folder else (Path(f"{template.partition('{')[0]}_").parent, Path(name))
    )
    try:
        path = _as_it_is_spelled(path, root)
        if path.resolve().is_relative_to(root.resolve()):
            return path
    except (OSError, ValueError, RuntimeError):
        raise Refusal("artwork_missing", name=name) from None
    raise Refusal("picture_outside", name=name)


def in_store(inputs: Store, name: str, template: str) -> Path:
    """Among an uploaded job's own files."""
    if not FIELD.search(template):
        return Path(name)
    key = PurePosixPath(name)
    if key.is_absolute() or ".." in key.parts:
        raise Refusal("picture_outside", name=name)
    try:
        return inputs.path(str(key))
    except (FileNotFoundError, ValueError):
        raise Refusal("artwork_missing", name=name) from None


def spelling(name: str) -> str:
    """The same for names that are one file on Windows or macOS. Widths differ there, so they do here."""
    return unicodedata.normalize("NFC", name).lower()


def _as_it_is_spelled(path: Path, root: Path) -> Path:
    """The one file below `root` that Windows would find under this name, or else the name as it is."""
    if path == root or not path.is_relative_to(root) or os.path.lexists(path):
        return path
    folder = _as_it_is_spelled(path.parent, root)
    names = _by_spelling(folder, folder.stat().st_mtime_ns) if folder.is_dir() else {}
    alike = names.get(spelling(path.name), [])
    return folder / (alike[0] if len(alike) == 1 else path.name)


@lru_cache(16)
def _by_spelling(folder: Path, changed: int) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for file in folder.iterdir():
        names.setdefault(spelling(file.name), []).append(file.name)
    return names
