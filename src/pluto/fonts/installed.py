"""Finds the fonts that are installed on this machine, by name or by a character that they have."""

import os
import re
import sys
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb

from pluto.findings import UsageError
from pluto.fonts.face import REGULAR, Face, has_outlines, may_embed
from pluto.text import compile_late, fold_tight

_SUFFIXES = (".otf", ".ttf", ".ttc", ".otc")
_JAPANESE = "あア様県丁目"  # a font without these cannot set an address
_FAMILY, _STYLE, _FULL_NAME, _POSTSCRIPT_NAME, _WHOLE_FAMILY, _WHOLE_STYLE = 1, 2, 4, 6, 16, 17  # name ids
# A private-use character (外字) is a different kanji in each font, and U+FFFD is one that was lost.
_MEANS_NOTHING = compile_late("[\ud800-\uf8ff\ufffd\U000f0000-\U0010ffff]")


class FontFamily(NamedTuple):
    """An installed family. Either name is a value for `font`; `path` and `index` locate its regular face."""

    name: str
    japanese_name: str  # the same as `name` if it has none
    styles: tuple[str, ...]  # from light to heavy; each may follow the name, as in "Klee One SemiBold"
    path: Path
    index_in_file: int


class InstalledFace(NamedTuple):
    """One face of a font file. `keys` are all the names that it answers to, folded."""

    path: Path
    index_in_file: int
    family: str
    japanese_family: str
    style: str
    keys: frozenset[str]
    weight: int
    italic: bool
    japanese: bool
    embeddable: bool

    @property
    def oddness(self) -> tuple[bool, bool, int]:
        """The lower, the better it stands for its family."""
        return not self.embeddable, self.italic, abs(self.weight - REGULAR)


def installed_families(having: str = "") -> list[FontFamily]:
    """The families that can set Japanese and may be embedded, by name. With `having`, those with these characters."""
    families: dict[str, list[InstalledFace]] = {}
    for face in _installed():
        if face.embeddable and (_has(face, having) if having else face.japanese):
            families.setdefault(face.family, []).append(face)
    found = []
    for name, faces in sorted(families.items(), key=lambda family: name_key(family[0])):
        regular = min(faces, key=lambda face: face.oddness)
        styles = dict.fromkeys(face.style for face in sorted(faces, key=lambda face: face.weight))
        found.append(
            FontFamily(name, regular.japanese_family, tuple(styles), regular.path, regular.index_in_file)
        )
    return found


def installed_face(name: str, also_known: tuple[str, ...] = ()) -> InstalledFace:
    """The regular face of a family, or the face with this full name. Raises `UsageError` with the nearest name."""
    key, faces = name_key(name), _installed()
    if named := [face for face in faces if key in face.keys]:
        return min(named, key=lambda face: face.oddness)
    known = {name_key(one): one for one in also_known}
    for face in faces:
        if face.japanese and face.embeddable:
            known |= {name_key(one): one for one in (face.family, face.japanese_family)}
    partly = sorted((one for one in known if key and key in one), key=len)  # 行書 for HG行書体
    near = (partly or get_close_matches(key, known, 1, 0.4))[:1]
    raise UsageError("font_unknown", name=name[:100], near=known[near[0]] if near else "mincho")


def family_having(cluster: str, like: str) -> str:
    """The family that has this character and whose name is most like `like`; empty if there is none."""
    return next((face.family for face in _by_likeness(like) if _has(face, cluster)), "")


def name_key(name: str) -> str:
    """Without differences of width, case, spaces and hyphens."""
    return re.sub("[-_]", "", fold_tight(name))


def font_folders() -> list[Path]:
    """Where this platform keeps the user's fonts and everyone's."""
    home, variables = Path(os.path.expanduser("~")), os.environ  # noqa: PTH111 - a service may have no home
    if sys.platform == "win32":
        own = Path(variables.get("LOCALAPPDATA") or home / "AppData/Local")
        return [own / "Microsoft/Windows/Fonts", Path(variables.get("WINDIR") or "C:/Windows") / "Fonts"]
    if sys.platform == "darwin":
        downloaded = sorted(Path("/System/Library").glob("Assets*/com_apple_MobileAsset_Font*"))
        return [home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts"), *downloaded]
    shared = [*variables.get("XDG_DATA_DIRS", "").split(":"), "/usr/local/share", "/usr/share"]
    data = dict.fromkeys(filter(None, [variables.get("XDG_DATA_HOME") or home / ".local/share", *shared]))
    return [home / ".fonts", *(Path(folder) / "fonts" for folder in data)]


def _installed() -> list[InstalledFace]:
    """The folders are listed each time, so a new font is found; a file is read once in a process."""
    return [face for path, changed in _font_files() for face in _faces_in(path, changed)]


def _font_files() -> Iterator[tuple[Path, int]]:
    for top in font_folders():
        for folder, below, names in os.walk(top):
            below.sort()
            for name in sorted(names):
                path = Path(folder, name)
                if name.lower().endswith(_SUFFIXES) and os.access(path, os.R_OK) and path.is_file():
                    yield path, path.stat().st_mtime_ns


@cache
def _faces_in(path: Path, changed: int) -> list[InstalledFace]:
    try:
        blob = hb.Blob.from_file_path(str(path))
    except (hb.HarfBuzzError, UnicodeError):
        return []
    faces = [_described(path, index, hb.Face(blob, index)) for index in range(hb.Face(blob).count)]
    return [face for face in faces if face and not face.family.startswith(".")]  # macOS hides those


def _described(path: Path, index: int, face: hb.Face) -> InstalledFace | None:
    names: dict[int, dict[str, str]] = {}
    for number, language in face.list_names():
        wanted = number in (_FAMILY, _STYLE, _FULL_NAME, _POSTSCRIPT_NAME, _WHOLE_FAMILY, _WHOLE_STYLE)
        if wanted and (text := face.get_name(number, language)):
            names.setdefault(int(number), {})[(language or "")[:2]] = text.strip()
    families = names.get(_WHOLE_FAMILY) or names.get(_FAMILY)
    styles = names.get(_WHOLE_STYLE) or names.get(_STYLE) or {"en": "Regular"}
    if not families or not has_outlines(face):
        return None
    spellings = [
        *(
            text
            for number in (_FAMILY, _FULL_NAME, _POSTSCRIPT_NAME)
            for text in names.get(number, {}).values()
        ),
        *(family + style for family in families.values() for style in ("", *styles.values())),
    ]
    family, metrics, font = _in_english(families), face.reference_table("OS/2").data, hb.Font(face)
    return InstalledFace(
        path,
        index,
        family,
        families.get("ja", family),
        _in_english(styles),
        frozenset(map(name_key, spellings)),
        weight=int.from_bytes(metrics[4:6]) or REGULAR,
        italic=bool(int.from_bytes(metrics[62:64]) & 1),
        japanese=all(font.get_nominal_glyph(ord(character)) for character in _JAPANESE),
        embeddable=may_embed(face),
    )


def _in_english(names: dict[str, str]) -> str:
    return names.get("en") or next(iter(names.values()))


@cache
def _by_likeness(name: str) -> list[InstalledFace]:
    """One face of each family, the Japanese ones first. A list may have thousands of characters to look for."""
    faces = sorted((face for face in _installed() if face.embeddable), key=lambda face: face.oddness)
    regular = {face.family: face for face in reversed(faces)}
    key = name_key(name)

    def unlikeness(face: InstalledFace) -> tuple[bool, float, str]:
        return not face.japanese, -SequenceMatcher(None, key, name_key(face.family)).ratio(), face.family

    return sorted(regular.values(), key=unlikeness)


def _has(face: InstalledFace, text: str) -> bool:
    """Whether it draws each character. A font may map a character to an empty outline."""
    text = "".join(text.split())
    if _MEANS_NOTHING.search(text):
        return False
    try:
        points = _code_points(face.path, face.index_in_file)
        return all(ord(one) in points and _opened(face).glyph(one, False) for one in text)
    except (UsageError, hb.HarfBuzzError):  # it was removed since the folders were listed
        return False


@cache
def _code_points(path: Path, index: int) -> hb.Set:
    return hb.Face(hb.Blob.from_file_path(str(path)), index).unicodes


@lru_cache(16)
def _opened(face: InstalledFace) -> Face:
    return Face(face.path, face.index_in_file)
