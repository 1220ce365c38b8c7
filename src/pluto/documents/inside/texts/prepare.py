"""Chooses how each type of text is prepared."""

import csv
from pathlib import Path

from lxml.etree import LxmlError

from pluto.documents.formats.refusals import MALFORMED, damaged, too_large
from pluto.documents.inside.omissions import Omissions
from pluto.documents.inside.texts.charsets import decode_declared
from pluto.documents.inside.texts.drawings import inert_svg
from pluto.documents.inside.texts.emails import email_as_html
from pluto.documents.inside.texts.plain import table_as_fods, text_as_fodt
from pluto.documents.inside.texts.web import decode_html, inert_html, markdown_as_html
from pluto.findings import Refusal

# No page holds more, so a longer text is refused before LibreOffice spends minutes on it.
PAGE_LINES, PAGE_CHARACTERS = 100, 20_000


def prepare_text(source: Path, type: str, max_pages: int) -> tuple[Path, Omissions]:
    """The file for the type's LibreOffice filter, and what was left out of it."""
    omissions: Omissions = {}
    try:
        content = _prepared(source, type, max_pages, omissions)
    except UnicodeError:
        raise Refusal("text_encoding") from None
    except (*MALFORMED, AttributeError, csv.Error, LxmlError):  # `email` fails in many ways on odd headers
        raise damaged(source) from None
    target = source.with_name("prepared")
    target.write_bytes(content.encode(errors="replace"))
    return target, omissions


def _prepared(source: Path, type: str, max_pages: int, omissions: Omissions) -> str:
    if type == "html":
        return inert_html(decode_html(source.read_bytes()), omissions, {})
    if type == "eml":
        return email_as_html(source.read_bytes(), omissions)
    if type == "svg":
        return inert_svg(source, omissions)
    text = decode_declared(source.read_bytes(), None)
    if text.count("\n") > max_pages * PAGE_LINES or len(text) > max_pages * PAGE_CHARACTERS:
        raise too_large("max_pages", max_pages)
    if type == "md":
        return markdown_as_html(text, omissions)
    return table_as_fods(text) if type == "csv" else text_as_fodt(text)
