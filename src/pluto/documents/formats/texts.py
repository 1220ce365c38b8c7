"""Tells the types of text apart: HTML, SVG, e-mail, CSV, Markdown and plain text."""

import codecs
import csv
import io
import re
from itertools import islice
from pathlib import PurePath

BINARY = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
PROLOG = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+"
SVG = re.compile(PROLOG + r"<(?:!DOCTYPE\s+svg|(?:svg:)?svg)[\s>]", re.DOTALL)
HTML = re.compile(PROLOG + r"<(?:!DOCTYPE\s+html|html|head|body|meta|title)[\s>]", re.DOTALL | re.IGNORECASE)
# Markdown can start like this too. Web systems export a bare table and call it .xls.
FRAGMENT = re.compile(
    PROLOG + r"<(?:table|div|p|h[1-6]|style|script|ul|span)[\s>]", re.DOTALL | re.IGNORECASE
)
HEADER_BLOCK = re.compile(r"(?:From .*\n)?(?:[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+)++")
MAIL_HEADER = re.compile(
    r"^(from|to|date|subject|received|message-id|mime-version|content-type):", re.I | re.M
)
BY_NAME = {".md": "md", ".markdown": "md", ".csv": "csv", ".tsv": "csv", ".txt": "txt", ".log": "txt"}
DECLARED_DELIMITER = re.compile(
    r'"?sep=([^"\n ])"? *\n', re.IGNORECASE
)  # Excel obeys this line, and hides it
SAMPLE_ROWS = 20


def text_type(head: bytes, name: str) -> str | None:
    """The type of a file that starts with `head`, or None if it is no text. Only the name tells Markdown."""
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = head.decode("utf-16" if wide else "utf-8-sig", "replace")
    text = re.sub("\r\n?", "\n", text)
    suffix = PurePath(name).suffix.lower()
    if BINARY.search(text):
        return None
    if SVG.match(text):
        return "svg"
    if HTML.match(text):
        return "html"
    if (block := HEADER_BLOCK.match(text)) and not wide:
        names = {name.lower() for name in MAIL_HEADER.findall(block[0])}
        if (
            len(names) >= 3
            or names >= {"mime-version", "content-type"}
            or suffix == ".eml"
            or "received" in names
        ):
            return "eml"
    if suffix in BY_NAME:
        return BY_NAME[suffix]
    if FRAGMENT.match(text) or (suffix in (".html", ".htm") and "<" in text):
        return "html"
    return "csv" if suffix in ("", ".xls", ".xlsx") and delimiter_of(text.rpartition("\n")[0]) else "txt"


def delimiter_of(text: str) -> str | None:
    """The delimiter that gives most of the first rows the same number of cells, more than one."""

    def evenness(delimiter: str) -> tuple[int, int]:
        reader = csv.reader(io.StringIO(text[:100_000], newline=None), delimiter=delimiter)
        counts = [len(row) for row in islice(reader, SAMPLE_ROWS) if len(row) > 1]
        return max(((counts.count(count), count) for count in counts), default=(0, 0))

    best = max("\t,;", key=evenness)
    return best if evenness(best)[0] > min(1, text.strip().count("\n")) else None
