"""Turns the check boxes of a Word document into the characters ☐, ☑ and ☒, which can be drawn, copied and found.

LibreOffice draws a form field's box as lines, and leaves the boxes of Wingdings with their private codes.
"""

import re
from pathlib import Path

from pluto.documents.inside.members import rewrite_members

PART = re.compile(r"word/(?:document|header|footer|footnotes|endnotes)\d*\.xml")
SYMBOLS = {
    b"Wingdings": {0x6F: "☐", 0x70: "☐", 0x71: "☐", 0x72: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☑"}
    | {0xFB: "✗", 0xFC: "✓"},
    b"Wingdings 2": {0xA3: "☐", 0x2A: "☐", 0x52: "☑", 0x51: "☒", 0x53: "☒", 0x54: "☒", 0x4F: "✗", 0x50: "✓"},
}
SYMBOL = re.compile(
    rb'<w:sym\b(?=[^>]*w:font="([^"]*)")(?=[^>]*w:char="(?:F0|00)?([0-9A-F]{2})")[^>]*/>', re.I
)
FIELD_START = (
    rb'<w:fldChar\b[^>]*"begin"[^>/]*>\s*(<w:ffData>(?:(?!</w:ffData>).)*+</w:ffData>)\s*</w:fldChar>'
)
FIELD_END = rb'<w:fldChar\b[^>]*"end"[^>]*/>'
FIELD = re.compile(rb'%s((?:(?!%s|"begin").)*+)%s' % (FIELD_START, FIELD_END, FIELD_END), re.DOTALL)
FIELD_CODE = re.compile(rb"<w:instrText\b[^>]*>[^<]*</w:instrText>|<w:fldChar\b[^>]*/>")
STATE = re.compile(rb'<w:(checked|default)\b(?:\s+w:val="(\w+)")?')


def spell_check_boxes(source: Path) -> None:
    rewrite_members(source, lambda name: _spelt if PART.fullmatch(name) else None)


def _spelt(part: bytes) -> bytes:
    return FIELD.sub(_field, SYMBOL.sub(_symbol, part))


def _symbol(found: re.Match[bytes]) -> bytes:
    mark = SYMBOLS.get(found[1], {}).get(int(found[2], 16))
    return f"<w:t>{mark}</w:t>".encode() if mark else found[0]


def _field(found: re.Match[bytes]) -> bytes:
    if b"<w:checkBox" not in found[1]:
        return found[0]
    states = dict(STATE.findall(found[1]))
    is_off = states.get(b"checked", states.get(b"default", b"0")) in (b"0", b"false", b"off")
    return f"<w:t>{'☐' if is_off else '☒'}</w:t>".encode() + FIELD_CODE.sub(b"", found[2])
