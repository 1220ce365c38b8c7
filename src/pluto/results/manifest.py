"""The hidden list of the files that Pluto wrote into an output folder, by which it knows which it may delete."""

import json
import os
import re
from collections.abc import Iterator
from hashlib import file_digest
from pathlib import Path

from xxhash import xxh3_128

from pluto.results.summary import SUMMARIES, SUMMARY

MANIFEST = ".pluto-files"
PREVIOUS = "previous"
FORMAT = 1
# What version 0.1.0, which kept no manifest, could write beside a summary of each kind.
UNLISTED_FILES = {
    "mail": r"pages-\d{4,}\.pdf|(cleaned|findings|bundles)\.csv|(proof|bundles)\.pdf|review\.xlsx|report\.html",
    "documents": r"document\.pdf|thumbnail\.webp|text\.txt|index\.html|pages/\d{4,}\.webp",
    "feeds": r"findings\.csv|report\.html",
}
# Made later from a result, and out of date with it.
REPRINT = re.compile(r"reprint-\d+-\d+(?:\.pdf|-backs\.pdf|\.csv)")
CACHE = re.compile(r"\.pluto-search.*")  # Pluto alone changes these, after the job too

Digests = dict[str, str | None]  # by path from the folder; None where the content as written is not known


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return file_digest(content, xxh3_128).hexdigest()


def files_in(folder: Path) -> Iterator[str]:
    """The path from `folder` of every file below it."""
    for place, _, names in os.walk(folder):
        yield from (Path(place, name).relative_to(folder).as_posix() for name in names)


def write_manifest(folder: Path) -> None:
    """List all that is in the folder now."""
    files = {name: digest(folder / name) for name in sorted(files_in(folder))}
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, "files": files}), "ascii")


def result_files(folder: Path) -> Digests | None:
    """The files of the result in `folder` that are still there. None if Pluto never wrote to it."""
    listed = _listed(folder)
    return None if listed is None else dict(_present(folder, listed))


def is_unchanged(file: Path, written: str | None) -> bool:
    return bool(CACHE.fullmatch(file.name)) or (not file.is_symlink() and digest(file) == written)


def _listed(folder: Path) -> Digests | None:
    match _json(folder / MANIFEST), _json(folder / SUMMARY):
        case {"format": 1, "files": dict(files)}, _:
            return files
        case _, {"format": _, "status": _, "kind": str(kind)} if kind in SUMMARIES:
            return dict.fromkeys(_unlisted(folder, kind))
    return None


def _unlisted(folder: Path, kind: str) -> Iterator[str]:
    """A result's files by their names. The preview of a folder has a result in each subfolder."""
    own = re.compile(f"{UNLISTED_FILES[kind]}|{re.escape(SUMMARY)}")
    places = [""]
    match _json(folder / SUMMARY):
        case {"documents": list(documents)}:
            places += [f"{one['folder']}/" for one in documents if isinstance(one, dict) and "folder" in one]
    for place in places:
        yield from (place + name for name in files_in(folder / place) if own.fullmatch(name))


def _present(folder: Path, listed: Digests) -> Iterator[tuple[str, str | None]]:
    """Goes by what is in the folder, and through no link, so that no manifest can name a file outside it."""
    folders = {name[: cut.end()] for name in listed for cut in re.finditer("/", name)}
    places = [""]
    while places:
        place = places.pop()
        for entry in os.scandir(folder / place):
            name = place + entry.name
            if entry.is_dir(follow_symlinks=False):
                places += [f"{name}/"] if f"{name}/" in folders and name != PREVIOUS else []
            elif name in listed or REPRINT.fullmatch(name) or CACHE.fullmatch(name):
                yield name, listed.get(name)


def _json(file: Path) -> object:
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
