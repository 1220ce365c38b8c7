"""Adds rows of text to the first sheet of a workbook that XlsxWriter has made.

XlsxWriter's own way takes about 120 µs a row, which would be a tenth of a whole job's time.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from io import TextIOWrapper
from string import ascii_uppercase
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from pluto.text import compile_late

SHEET = "xl/worksheets/sheet1.xml"
END_OF_ROWS = "</sheetData>"
# A workbook writes as _xHHHH_ what XML cannot hold, and the underscore of text that already looks so.
_NOT_XML = compile_late("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_needs_escaping = re.compile("[&<>_\0-\x08\x0b-\x1f\ufffe\uffff]").search


def splice_rows(
    workbook: BinaryIO,
    out: BinaryIO,
    rows: Iterable[tuple[int, list[str]]],
    count: int,
    styles: Sequence[int],
) -> None:
    """`rows` go below the header, each with its height in points. `styles` has each column's format index."""
    with ZipFile(workbook) as made, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as whole:
        for name in made.namelist():
            with TextIOWrapper(whole.open(name, "w"), "utf-8", newline="") as member:
                before, end, after = made.read(name).decode().partition(END_OF_ROWS)
                if name == SHEET:
                    member.write(re.sub(r'(<dimension ref="A1:[A-Z])1', rf"\g<1>{count + 1}", before))
                    member.writelines(_row(line, *row, styles) for line, row in enumerate(rows, 2))
                else:
                    member.write(before)
                member.write(end + after)


def _row(line: int, height: int, cells: list[str], styles: Sequence[int]) -> str:
    if _needs_escaping("".join(cells)):
        cells = [_NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell, False)) for cell in cells]
    filled = [
        f'<c r="{letter}{line}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{cell}</t></is></c>'
        for letter, style, cell in zip(ascii_uppercase, styles, cells, strict=False)
        if cell
    ]
    return f'<row r="{line}" ht="{height}" customHeight="1">{"".join(filled)}</row>'
