"""The barcode as a Type 3 font with a glyph for each symbol: half the bytes of drawing its bars."""

from pluto.layout.barcode import BARS, Gauge
from pluto.layout.geometry import PT
from pluto.pdf.file import File
from pluto.pdf.fonts import to_unicode

_UNITS = 100 / PT  # glyph units in a millimetre, at a font size of 10
_REACH = {"F": (-3, 3), "A": (-1, 3), "D": (-3, 1), "T": (-1, 1)}  # in sixths of a long bar
_SPACE = "0020"


def embed_bars(file: File, gauge: Gauge) -> str:
    """Writes the font, and returns its entry for a resource dictionary."""
    pitch, width, sixth = (
        round(gauge.pitch * _UNITS),
        round(gauge.width * _UNITS),
        round(gauge.height * _UNITS / 6),
    )
    box = f"0 {-3 * sixth} {3 * pitch} {3 * sixth}"
    procedures = names = ""
    for symbol, bars in BARS.items():
        shapes = "".join(
            f"{number * pitch} {_REACH[bar][0] * sixth} {width} {(_REACH[bar][1] - _REACH[bar][0]) * sixth} re\n"
            for number, bar in enumerate(bars)
        )
        metrics = f"{len(bars) * pitch} 0 0 {-3 * sixth} {(len(bars) - 1) * pitch + width} {3 * sixth} d1"
        glyph = file.add_stream("", f"{metrics}\n{shapes}f".encode())
        procedures += f"/bars{bars} {glyph} 0 R"
        names += f" {ord(symbol)}/bars{bars}"
    first, last = ord(min(BARS)), ord(max(BARS))
    widths = " ".join(str(len(BARS.get(chr(code), "")) * pitch) for code in range(first, last + 1))
    # Every symbol reads as a space, which keeps the barcode out of extracted text.
    cmap = file.add_stream("", to_unicode(dict.fromkeys(map(ord, BARS), _SPACE), digits=2))
    font = file.add(
        f"<</Type/Font/Subtype/Type3/Name/CustomerBarcode/FontBBox[{box}]/FontMatrix[.001 0 0 .001 0 0]"
        f"/CharProcs<<{procedures}>>/Encoding<</Differences[{names}]>>/FirstChar {first}/LastChar {last}"
        f"/Widths[{widths}]/Resources<<>>/ToUnicode {cmap} 0 R>>"
    )
    return f"/B {font} 0 R"
