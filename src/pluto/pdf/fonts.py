"""Learns from a file's content which glyphs it uses, and embeds just those."""

import re
import sys
import zlib
from array import array
from binascii import unhexlify
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from pluto.fonts import ASCENT, EM, Chain, Face
from pluto.pdf.file import File

# A glyph of another font, or one that stands for other text than its usual character.
_LABELLED = re.compile(rb"/~(?P<mode>[HV])(?P<face>\d+)~(?P<text>[0-9a-f]+)(?P<pen> [^<]*)<(?P<glyph>....)>")
_HEX_STRING = re.compile(rb"<([^>]*)")
_PER_SECTION = 100  # a CMap's limit


class Fonts:
    """The fonts of one file. Codes are glyph numbers, and `/H` and `/V` are the first font of the chain."""

    def __init__(self, chain: Chain, known: Collection[int] = ()) -> None:
        self._faces = chain.faces
        self._used = set(known)
        self._modes: set[str] = set()
        # Texts that share a glyph go in different layers: PDF fonts with one program, but their own text.
        self._layers: dict[tuple[int, str], list[dict[int, str]]] = defaultdict(list)

    def note(self, contents: list[bytes], *, known: bool = False) -> list[bytes]:
        """Records the glyphs of these contents, unless they are `known`, and returns them ready to be written."""
        joined = b"".join(contents)
        if b"~" in joined:
            contents = [_LABELLED.sub(self._assign, each) if b"~" in each else each for each in contents]
            joined = b"".join(contents)
        self._modes.update(mode for mode in "HV" if mode.encode() in joined)
        if not known:
            codes = array("H", unhexlify(b"".join(_HEX_STRING.findall(joined))))
            if sys.byteorder == "little":
                codes.byteswap()
            self._used.update(codes)
        return contents

    def embed(self, file: File) -> str:
        """Writes the fonts, and returns the entries of a resource dictionary for them."""
        fonts: dict[int, list[tuple[str, Collection[int], bytes]]] = defaultdict(list)
        for mode in sorted(self._modes) if self._used else ():
            fonts[0].append((mode, *_usual_texts(self._faces[0], mode == "V", frozenset(self._used))))
        for (face, mode), layers in sorted(self._layers.items()):
            fonts[face] += [
                (f"{mode}{face}.{depth}", layer, to_unicode(layer)) for depth, layer in enumerate(layers)
            ]
        entries = []
        for number, members in fonts.items():
            glyphs = sorted(set[int]().union(*(own for _, own, _ in members)))
            name, descendant = _embed_face(file, self._faces[number], glyphs)
            for key, _, cmap in members:
                font = file.add(
                    f"<</Type/Font/Subtype/Type0/BaseFont/{name}/Encoding/Identity-{key[0]}"
                    f"/DescendantFonts[{descendant} 0 R]/ToUnicode {file.add_stream('', cmap)} 0 R>>"
                )
                entries.append(f"/{key} {font} 0 R")
        return "".join(entries)

    def _assign(self, run: re.Match[bytes]) -> bytes:
        glyph, text = int(run["glyph"], 16), run["text"].decode()
        layers = self._layers[int(run["face"]), run["mode"].decode()]
        depth = next((n for n, layer in enumerate(layers) if layer.get(glyph, text) == text), len(layers))
        if depth == len(layers):
            layers.append({})
        layers[depth][glyph] = text
        # A literal string, so that `note` does not take it for a glyph of the first font.
        return b"/%b%b.%d%b(\\%03o\\%03o)" % (
            run["mode"],
            run["face"],
            depth,
            run["pen"],
            *divmod(glyph, 256),
        )


@lru_cache(maxsize=2)  # the files of a long job share their glyphs
def _usual_texts(face: Face, vertical: bool, used: frozenset[int]) -> tuple[Collection[int], bytes]:
    """The glyphs that have a character of their own in this direction, and the map to it."""
    owners = face.owners(vertical)
    texts = {glyph: _utf16(owners[glyph]) for glyph in used if glyph in owners}
    return texts, to_unicode(texts)


def to_unicode(texts: Mapping[int, str], digits: int = 4) -> bytes:
    """A map from codes to their text, which is given as UTF-16 in hex."""
    pair = f"<%0{digits}x><%s>\n"
    pairs = [pair % item for item in sorted(texts.items())]
    sections = [pairs[start : start + _PER_SECTION] for start in range(0, len(pairs), _PER_SECTION)]
    body = "".join(f"{len(section)} beginbfchar\n{''.join(section)}endbfchar\n" for section in sections)
    return (
        "/CIDInit/ProcSet findresource begin 12 dict begin begincmap\n"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(UCS)/Supplement 0>>def\n"
        "/CMapName/Adobe-Identity-UCS def/CMapType 2 def\n"
        f"1 begincodespacerange\n<{'0' * digits}><{'f' * digits}>\nendcodespacerange\n"
        f"{body}endcmap CMapName currentdict/CMap defineresource pop end end"
    ).encode()


def _utf16(point: int) -> str:
    return f"{point:04x}" if point <= 0xFFFF else chr(point).encode("utf-16-be").hex()


def _embed_face(file: File, face: Face, glyphs: Collection[int]) -> tuple[str, int]:
    program = face.subset(frozenset(glyphs))
    checksum = zlib.crc32(program)
    name = f"{''.join(chr(ord('A') + checksum // 26**place % 26) for place in range(6))}+{face.name}"
    if face.is_truetype:
        kind = "/CIDFontType2/CIDToGIDMap/Identity"
        source = f"/FontFile2 {file.add_stream(f'/Length1 {len(program)}', program)} 0 R"
    else:
        kind = "/CIDFontType0"
        source = f"/FontFile3 {file.add_stream('/Subtype/CIDFontType0C', program)} 0 R"
    descriptor = file.add(
        f"<</Type/FontDescriptor/FontName/{name}/Flags 4/FontBBox[{' '.join(map(str, face.bounds))}]"
        f"/ItalicAngle 0/Ascent {ASCENT}/Descent {ASCENT - EM}/CapHeight 730/StemV 80{source}>>"
    )
    odd = [(glyph, metrics) for glyph in glyphs if (metrics := face.metrics(glyph)) != (EM, EM, ASCENT)]
    widths = "".join(f"{glyph}[{width}]" for glyph, (width, _, _) in odd if width != EM)
    heights = "".join(f"{glyph}[{-height} {width // 2} {top}]" for glyph, (width, height, top) in odd)
    return name, file.add(
        f"<</Type/Font/Subtype{kind}/BaseFont/{name}/FontDescriptor {descriptor} 0 R"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        f"/DW {EM}/W[{widths}]/DW2[{ASCENT} -{EM}]/W2[{heights}]>>"
    )
