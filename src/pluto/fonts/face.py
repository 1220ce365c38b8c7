"""One font: its glyphs, their metrics in thousandths of an em, and subsets for embedding."""

import re
import struct
from bisect import bisect_left
from functools import cache, cached_property, lru_cache
from pathlib import Path

import uharfbuzz as hb

from pluto.findings import UsageError

EM = 1000
ASCENT = 880  # from the baseline to the top of a kanji's square
REGULAR = 400  # the weight

_KANJI = range(0x3400, 0xA000)
_MAY_TURN = (range(0x2010, 0x2E80), range(0x3000, 0x3400), range(0xFF01, 0xFFE7))
_BARE_STROKE = 150
_VERTICAL_DASH = 0xFE31
_UNUSED_TABLES = ("GSUB", "GPOS", "GDEF", "BASE", "DSIG", "vhea", "vmtx", "VORG", "EBDT", "EBLC")
_NO_EMBEDDING, _BITMAPS_ONLY = 0x0002, 0x0200  # OS/2 fsType


class Face:
    """An OpenType or TrueType font. Glyph 0 stands for "none"."""

    def __init__(self, path: Path, index: int | None = None, *, bundled: bool = False) -> None:
        self._face = _open(path, index)
        self._font = hb.Font(self._face)
        self.bundled = bundled
        self._unit: float = EM / self._face.upem
        tables = self._face.table_tags
        self._has_vertical_metrics = "vmtx" in tables
        self.is_truetype = "glyf" in tables
        self.name = re.sub(r"[^A-Za-z0-9-]", "", _postscript_name(self._face))[:60] or "Font"
        self.metrics = cache(self._metrics)
        self.subset = lru_cache(maxsize=1)(self._subset)  # the files of a long job share one
        if self._face.has_var_data:
            self._font.set_variations({"wght": REGULAR})

    def glyph(self, cluster: str, vertical: bool) -> int:
        """The one glyph for a character with its combining marks."""
        first = ord(cluster[0])
        # Shaping would quietly replace a character that the font lacks by a look-alike.
        glyph: int = self._font.get_nominal_glyph(first) or 0
        if glyph and (len(cluster) > 1 or (vertical and any(first in block for block in _MAY_TURN))):
            shaped = self._shape(cluster, vertical)
            glyph = shaped[0].codepoint if len(shaped) == 1 else 0
        return glyph if cluster.isspace() else self._inked(glyph)

    def variant(self, base: str, selector: str) -> int:
        """The glyph that a variation selector asks for."""
        return self._inked(self._font.get_variation_glyph(ord(base), ord(selector)) or 0)

    def width(self, glyph: int) -> int:
        return round(float(self._font.get_glyph_h_advance(glyph)) * self._unit)

    def height(self, glyph: int) -> int:
        """The advance down a vertical line, where a space takes half a square."""
        if glyph == self._space:
            return EM // 2
        if not self._has_vertical_metrics:
            return EM
        return round(-float(self._font.get_glyph_v_advance(glyph)) * self._unit)

    def _metrics(self, glyph: int) -> tuple[int, int, int]:
        """Width, height, and how far above the baseline the glyph's square begins in a vertical line."""
        top = self._font.get_glyph_v_origin(glyph)[1] * self._unit if self._has_vertical_metrics else ASCENT
        return self.width(glyph), self.height(glyph), round(top)

    def owners(self, vertical: bool) -> dict[int, int]:
        """For each glyph, the code point that it is extracted as. Characters may share a glyph."""
        return self._vertical_owners if vertical else self._owners

    def _subset(self, glyphs: frozenset[int]) -> bytes:
        """A font program with just these glyphs, under the same numbers: TrueType, or bare CFF."""
        request = hb.SubsetInput()
        request.glyph_set.update(glyphs)
        request.drop_table_tag_set.update([int.from_bytes(tag.encode()) for tag in _UNUSED_TABLES])
        flags = hb.SubsetFlags
        request.flags = (
            flags.DESUBROUTINIZE
            | flags.RETAIN_GIDS
            | flags.CFF_IDENTITY_CHARSET
            | flags.NO_LAYOUT_CLOSURE
            | flags.DOWNGRADE_CFF2
        )
        if self._face.has_var_data:
            request.pin_all_axes_to_default(self._face)
            request.pin_axis_location(self._face, "wght", REGULAR)
        subset = hb.subset(self._face, request)
        return bytes((subset.blob if self.is_truetype else subset.reference_table("CFF ")).data)

    @cached_property
    def bounds(self) -> tuple[int, ...]:
        """Left, bottom, right and top of all glyphs together."""
        corners = struct.unpack_from(">4h", self._face.reference_table("head").data, 36)
        return tuple(round(corner * self._unit) for corner in corners)

    @cached_property
    def has_bare_one(self) -> bool:
        """Whether １ is just a stroke, as in many brush faces."""
        extents = self._font.get_glyph_extents(self.glyph("１", vertical=False))
        return bool(extents and extents.width * self._unit < _BARE_STROKE)

    @cached_property
    def _space(self) -> int:
        return self._font.get_nominal_glyph(ord(" ")) or -1

    @cached_property
    def _owners(self) -> dict[int, int]:
        # The last one wins: the lowest code point, but a kanji rather than the radical that looks like it.
        points = sorted(self._face.unicodes)
        points = points[bisect_left(points, ord(" ")) :][::-1]
        owners = dict(zip(map(self._font.get_nominal_glyph, points), points, strict=True))
        if len(owners) < len(points):
            shared = set(points).difference(owners.values())
            owners |= {
                self._font.get_nominal_glyph(point): point for point in sorted(shared) if point in _KANJI
            }
        return owners

    @cached_property
    def _vertical_owners(self) -> dict[int, int]:
        owning = set(self._owners.values())
        points = [point for block in _MAY_TURN for point in block if point in owning][::-1]
        # One call shapes them all; the line feeds keep neighbours from forming ligatures.
        shaped = self._shape("\n".join(map(chr, points)), vertical=True)
        turned = {info.codepoint: points[info.cluster // 2] for info in shaped if info.cluster % 2 == 0}
        dash = self._font.get_nominal_glyph(_VERTICAL_DASH)
        return self._owners | turned | ({dash: _VERTICAL_DASH} if dash else {})

    def _shape(self, text: str, vertical: bool) -> list[hb.GlyphInfo]:
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(character) for character in text])
        buffer.direction, buffer.script, buffer.language = "ttb" if vertical else "ltr", "Kana", "ja"
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        hb.shape(self._font, buffer, {"locl": False})
        return list(buffer.glyph_infos)

    def _inked(self, glyph: int) -> int:
        """Some fonts map characters to empty outlines, which would print as a silent gap."""
        if self.bundled or not glyph:
            return glyph
        extents = self._font.get_glyph_extents(glyph)
        return glyph if extents and extents.width else 0


def _open(path: Path, index: int | None) -> hb.Face:
    """Of a collection, the face asked for, or else the Japanese one, or else the first."""
    if not path.is_file():
        raise UsageError("font_unreadable", path=path)
    try:
        blob = hb.Blob.from_file_path(str(path))
    except hb.HarfBuzzError:
        raise UsageError("font_unreadable", path=path) from None
    faces = [hb.Face(blob, number) for number in range(hb.Face(blob).count)]
    if faces and index is not None and index >= len(faces):
        raise UsageError("font_index_unknown", path=path, last=len(faces) - 1)
    japanese = (face for face in faces if re.search("jp|JP", _postscript_name(face)))
    face = next(japanese, faces[0] if faces else None) if index is None or not faces else faces[index]
    if face is None or not has_outlines(face) or not face.unicodes:
        raise UsageError("font_unreadable", path=path)
    if not may_embed(face):
        raise UsageError("font_not_embeddable", path=path)
    return face


def may_embed(face: hb.Face) -> bool:
    """Whether its licence flags let a PDF carry its outlines."""
    rights = int.from_bytes(face.reference_table("OS/2").data[8:10])
    return not (rights & 0xF == _NO_EMBEDDING or rights & _BITMAPS_ONLY)


def has_outlines(face: hb.Face) -> bool:
    """False for bitmap fonts, and for files that were cut short."""
    if not {"glyf", "CFF ", "CFF2"} & set(face.table_tags) or len(face.reference_table("head")) < 54:
        return False
    return len(face.reference_table("cmap")) > 0 and len(face.reference_table("hmtx")) > 0


def _postscript_name(face: hb.Face) -> str:
    return str(face.get_name(hb.OTNameIdPredefined.POSTSCRIPT_NAME) or "")
