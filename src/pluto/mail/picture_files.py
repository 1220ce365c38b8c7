"""Finds the picture that a row's cell names, and keeps cells from naming any other file."""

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
