"""A QR code, or a Code 39, Code 128 or NW-7 barcode. Its box includes the quiet zone."""

import re
from typing import cast
from urllib.parse import quote

from pluto.findings import Finding
from pluto.layout.elements import Symbology
from pluto.layout.geometry import Box
from pluto.layout.piece import Drawing, Ink, Modules
from pluto.layout.template import Cells, Template
from pluto.text import compile_late, fold_width

_FORMATS = {"qr": "QRCode", "code39": "Code39Std", "code128": "Code128", "nw7": "Codabar"}
_ALPHABETS = {
    "code39": re.compile(r"[0-9A-Z. $/+%-]+"),
    "code128": re.compile("[ -~]+"),
    "nw7": re.compile(r"[A-D][0-9$:/.+-]+[A-D]"),
}
_QUIET_AROUND_QR, _QUIET_BESIDE_BARS = 4, 10  # in modules, as the standards ask
_LEAST_SQUARE, _LEAST_BAR, _LEAST_HEIGHT = 0.25, 0.19, 3.0  # mm
_URL = compile_late(r"(?:[a-z][a-z0-9+.-]*://|mailto:|tel:|sms:|www\.)", re.IGNORECASE)
_RUN = re.compile(b"\x00+|\xff+")


class CodePart:
    def __init__(self, symbology: Symbology, content: str, box: Box, ink: Ink, correction: str = "m") -> None:
        self._template = Template(content, strict=True)
        self.box, self.columns = box, self._template.columns
        self._symbology, self._ink = symbology, ink
        self._options = {"ec_level": correction.upper()} if symbology == "qr" else {}

    def draw(self, cells: Cells) -> Drawing:
        if blank := self._template.blank_columns(cells):
            return Drawing(findings=[Finding("field_needed", blank[0])])
        content = self._content(cells)
        if (encoded := self._encoded(content)) is None:
            return Drawing(findings=[Finding("code_content_invalid", content[:200])])
        placed = self._square(*encoded) if self._symbology == "qr" else self._bars(encoded[1][: encoded[0]])
        if placed is None:
            return Drawing(findings=[Finding("code_too_small", content[:200])])
        return Drawing(ink=self._ink, modules=placed)

    def _content(self, cells: Cells) -> str:
        if self._symbology == "qr":
            return _with_urls_escaped(self._template, cells)
        content = fold_width(self._template.fill(cells))
        if self._symbology == "nw7":
            return content.upper() if content[:1].isalpha() else f"A{content}A"
        return content

    def _encoded(self, content: str) -> tuple[int, bytes] | None:
        """The number of columns, and the modules."""
        import zxingcpp

        alphabet = _ALPHABETS.get(self._symbology)
        if "\ufffd" in content or (alphabet and not alphabet.fullmatch(content)):
            return None
        try:
            kind = getattr(zxingcpp.BarcodeFormat, _FORMATS[self._symbology])
            code = zxingcpp.create_barcode(content, kind, **self._options)
        except (ValueError, RuntimeError, TypeError):
            return None
        image = memoryview(cast(bytes, zxingcpp.write_barcode_to_image(code, add_quiet_zones=False)))
        return image.nbytes // len(image), image.tobytes()

    def _square(self, columns: int, cells: bytes) -> Modules | None:
        side, (x, y) = min(self.box.width, self.box.height), self.box.centre
        module = side / (columns + 2 * _QUIET_AROUND_QR)
        clear = Box(x - side / 2, y - side / 2, side, side)
        dark = clear.grown(-_QUIET_AROUND_QR * module)
        return Modules(dark, columns, cells, clear) if module >= _LEAST_SQUARE else None

    def _bars(self, row: bytes) -> Modules | None:
        """A tall box turns the barcode."""
        narrow, box = 1, self.box
        if self._symbology != "code128":
            # The encoder makes a wide bar twice a narrow one. Small codes need 2.5 times.
            narrow, row = 2, _RUN.sub(lambda run: run[0][:1] * (2 if len(run[0]) == 1 else 5), row)
        length, height = max(box.width, box.height), min(box.width, box.height)
        bar = length / (len(row) / narrow + 2 * _QUIET_BESIDE_BARS)
        if bar < _LEAST_BAR or height < _LEAST_HEIGHT:
            return None
        if box.height > box.width:
            return Modules(box.grown(0, -_QUIET_BESIDE_BARS * bar), 1, row, box)
        return Modules(box.grown(-_QUIET_BESIDE_BARS * bar, 0), len(row), row, box)


def _with_urls_escaped(template: Template, cells: Cells) -> str:
    """A cell after the start of a URL is escaped, so that its `&`, `/` or `#` cannot lead elsewhere."""
    written: dict[int, str] = {}  # the earlier cells as they went in, by their place

    def escape(cell: str, at: int) -> str:
        before = Template(template.text[:at], strict=True).fill(cells, lambda _, place: written[place])
        last_word = re.split(r"\s", before)[-1]
        safe = "@+" if last_word.endswith(":") else ""
        written[at] = quote(cell, safe=safe) if _URL.search(last_word) else cell
        return written[at]

    return template.fill(cells, escape)
