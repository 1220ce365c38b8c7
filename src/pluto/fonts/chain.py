"""Finds each character in the first font that can print it exactly."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import pylopdf_fonts_jp

from pluto.findings import Fault, Finding, UsageError
from pluto.fonts.face import Face
from pluto.fonts.installed import family_having, installed_face, name_key

BUNDLED = {"mincho": pylopdf_fonts_jp.serif_path, "gothic": pylopdf_fonts_jp.sans_path}

_ALIASES = dict.fromkeys(("mincho", "明朝", "明朝体", "notoserifjp"), "mincho")
_ALIASES |= dict.fromkeys(("gothic", "ゴシック", "ゴシック体", "notosansjp"), "gothic")
_SANS_SERIF = re.compile("gothic|sans|meiryo|kaku|maru", re.IGNORECASE)
_WIDE_DIGITS = frozenset("０１２３４５６７８９")
_NO_ONES_NAME = {"︱", *_WIDE_DIGITS}  # so no finding says which font they come from
_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# These are wrong in a vertical line unless the font has a second form for them.
_MUST_TURN = frozenset("ー〜～（）「」『』【】〔〕［］｛｝〈〉《》、。…")


class Glyph(NamedTuple):
    """`text` is empty where the glyph is the first font's and says by itself which character it is."""

    face: int
    id: int
    advance: int
    text: str = ""
    finding: Finding | None = None


class Chain:
    """Fonts in order of preference. `given` has every glyph of the first one that was ever handed out."""

    def __init__(self, faces: Sequence[Face]) -> None:
        self.faces = faces
        self.given: set[int] = set()
        self.glyph = lru_cache(maxsize=16384)(self._glyph)

    def _glyph(self, cluster: str, vertical: bool) -> Glyph:
        """The glyph for a character with its marks or selector; glyph 0 and a finding if there is none."""
        base = _SELECTOR.sub("", cluster) if len(cluster) > 1 else cluster
        if base != cluster and len(cluster) == 2 and base:
            for number, face in enumerate(self.faces):
                if glyph := face.variant(base, cluster[1]):
                    return self._found(number, glyph, cluster, vertical)
        for number, face in enumerate(self.faces if base else ()):
            glyph = face.glyph(base, vertical)
            if glyph and not (vertical and _misreads_upright(face, base, glyph)):
                found = self._found(number, glyph, cluster, vertical)
                if base != cluster:
                    return found._replace(finding=Finding("variant_unsupported", _named(cluster), base))
                return found
        elsewhere = family_having(base, self.faces[0].name) if len(base) == 1 else ""
        return Glyph(0, 0, 0, cluster, Finding("glyph_missing", _named(cluster), elsewhere))

    def _found(self, number: int, glyph: int, cluster: str, vertical: bool) -> Glyph:
        face = self.faces[number]
        advance = face.height(glyph) if vertical else face.width(glyph)
        if number:
            unremarkable = cluster.isspace() or cluster in _NO_ONES_NAME
            finding = None if unremarkable else Finding("font_fallback", _named(cluster), face.name)
            return Glyph(number, glyph, advance, cluster, finding)
        self.given.add(glyph)
        owns = len(cluster) == 1 and face.owners(vertical).get(glyph) == ord(cluster)
        finding = Finding("glyph_rare", _named(cluster)) if _is_rare(cluster) else None
        return Glyph(0, glyph, advance, "" if owns else cluster, finding)


def load_chain(
    font: str | Path = "mincho",
    own: Path | None = None,
    index: int | None = None,
    fallbacks: Sequence[str | Path] = (),
) -> Chain:
    """`own` or else `font` leads, and the fallbacks follow. A bundled font is always among them.

    A `str` is the name of a bundled or an installed font, and a `Path` is a file.
    """
    named, others = _face(font, None if own else index), list(map(_face, fallbacks))
    faces = [Face(own, index), *others, named] if own else [named, *others]
    if not any(face.bundled for face in faces):
        faces.append(_bundled("gothic" if _SANS_SERIF.search(named.name) else "mincho"))
    return Chain(faces)


def _face(font: str | Path, index: int | None = None) -> Face:
    if isinstance(font, Path):
        return Face(font, index)
    if style := _ALIASES.get(name_key(font)):
        return _bundled(style)
    found = installed_face(font, tuple(BUNDLED))
    return Face(found.path, found.index_in_file)


@cache
def _bundled(style: str) -> Face:
    """Loaded once in a process, whatever the number of jobs."""
    try:
        return Face(BUNDLED[style](), bundled=True)
    except UsageError as error:  # no option is wrong: memory is short, or the installation is damaged
        raise Fault("system_error", cause=f"{error.code}: {style}") from None


def _misreads_upright(face: Face, character: str, glyph: int) -> bool:
    """ー without a vertical form, or the digits of a face whose １ looks like the stroke between numbers."""
    if character in _WIDE_DIGITS:
        return face.has_bare_one
    return character in _MUST_TURN and glyph == face.glyph(character, False)


def _is_rare(cluster: str) -> bool:
    """A kanji that Windows' Shift_JIS cannot hold, such as 𠮷, or one with a selector."""
    first = ord(cluster[0])
    is_kanji = 0x3400 <= first <= 0x9FFF or 0xF900 <= first <= 0xFAFF or 0x20000 <= first <= 0x3FFFF
    return is_kanji and (len(cluster) > 1 or not cluster.encode("cp932", "ignore"))


def _named(cluster: str) -> str:
    """With its code points, since the reader's screen may lack the character too."""
    points = " ".join(f"U+{ord(character):04X}" for character in cluster[:4])
    return f"{cluster[:4].encode(errors='replace').decode()} ({points})"
