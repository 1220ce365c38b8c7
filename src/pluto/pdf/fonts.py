"""Learns from a file's content which glyphs it uses, and embeds just those."""

import re
import sys
import zlib
from array import array
from binascii import unhexlify
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from pluto.fonts import ASCENT, EM, Chain, Face
from pluto.pdf.file import File

# A glyph of a fallback, or one that stands for other text than its usual character.
_LABELLED = re.compile(
    rb"/~(?P<mode>[HV])(?P<font>\d+)\.(?P<face>\d+)~(?P<text>[0-9a-f]+)(?P<pen> [^<]*)<(?P<glyph>....)>"
)
_OTHER_FONT = re.compile(rb"/(?P<mode>[HV])\+(?P<font>\d+) [^<]*(?P<strings>[^\]]*)")
_HEX_STRING = re.compile(rb"<([^>]*)")
_BLANK_SQUARES = (0x2003, 0x3000)  # often one glyph
_PER_SECTION = 100  # a CMap's limit


class Fonts:
    """The fonts of one file. Codes are glyph numbers. `/H` and `/V` are the design's first font, `/H+1` its second."""

    def __init__(self, chains: Sequence[Chain], known: Collection[int] = ()) -> None:
        self._chains = chains
        self._used = [set(known), *(set[int]() for _ in chains[1:])]
        self._modes = [set[str]() for _ in chains]
        # Texts that share a glyph go in different layers: PDF fonts with one program, but their own text.
        self._layers: dict[tuple[int, int, str], list[dict[int, str]]] = defaultdict(list)

    def note(self, contents: list[bytes], *, known: bool = False) -> list[bytes]:
        """Records the glyphs of these contents, and returns them ready to be written.

        Those of the first font are not searched for if they are `known`.
        """
        joined = b"".join(contents)
        if b"~" in joined:
            contents = [_LABELLED.sub(self._assign, each) if b"~" in each else each for each in contents]
            joined = b"".join(contents)
        if len(self._chains) > 1:
            joined = _OTHER_FONT.sub(self._take, joined)
        self._modes[0].update(mode for mode in "HV" if mode.encode() in joined)
        if not known:
            self._used[0].update(_codes(joined))
        return contents

    def embed(self, file: File) -> str:
        """Writes the fonts, and returns the entries of a resource dictionary for them."""
        fonts: dict[Face, list[tuple[str, Collection[int], bytes]]] = defaultdict(list)
        for number, (chain, used, modes) in enumerate(
            zip(self._chains, self._used, self._modes, strict=True)
        ):
            for mode in sorted(modes) if used else ():
                texts = _usual_texts(chain.faces[0], mode == "V", frozenset(used))
                fonts[chain.faces[0]].append((f"{mode}+{number}" if number else mode, *texts))
        for (number, face, mode), layers in sorted(self._layers.items()):
            fonts[self._chains[number].faces[face]] += [
                (f"{mode}{number}.{face}.{depth}", layer, to_unicode(layer))
                for depth, layer in enumerate(layers)
            ]
        entries = []
        for program, members in fonts.items():
            glyphs = sorted(set[int]().union(*(own for _, own, _ in members)))
            name, descendant = _embed_face(file, program, glyphs)
            for key, _, cmap in members:
                font = file.add(
                    f"<</Type/Font/Subtype/Type0/BaseFont/{name}/Encoding/Identity-{key[0]}"
                    f"/DescendantFonts[{descendant} 0 R]/ToUnicode {file.add_stream('', cmap)} 0 R>>"
                )
                entries.append(f"/{key} {font} 0 R")
        return "".join(entries)

    def _take(self, run: re.Match[bytes]) -> bytes:
        self._modes[int(run["font"])].add(run["mode"].decode())
        self._used[int(run["font"])].update(_codes(run["strings"]))
        return b""

    def _assign(self, run: re.Match[bytes]) -> bytes:
        glyph, text = int(run["glyph"], 16), run["text"].decode()
        layers = self._layers[int(run["font"]), int(run["face"]), run["mode"].decode()]
        depth = next((n for n, layer in enumerate(layers) if layer.get(glyph, text) == text), len(layers))
        if depth == len(layers):
            layers.append({})
        layers[depth][glyph] = text
        # A literal string, so that `note` does not take it for a glyph of the first font.
        name = b"/%b%b.%b.%d" % (run["mode"], run["font"], run["face"], depth)
        return b"%b%b(\\%03o\\%03o)" % (name, run["pen"], *divmod(glyph, 256))


def _codes(content: bytes) -> "array[int]":
    codes = array("H", unhexlify(b"".join(_HEX_STRING.findall(content))))
    if sys.byteorder == "little":
        codes.byteswap()
    return codes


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
    if point in _BLANK_SQUARES:
        return "00200020"  # Poppler drops one space, but with two it keeps a widely spread name in one line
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
