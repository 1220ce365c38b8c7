"""Sets plain text and CSV as flat OpenDocument files. Every cell stays text: 007 and =1+1 show as they are written."""

import csv
import io
import re
from html import escape
from itertools import zip_longest

from pluto.documents.formats.refusals import too_large
from pluto.documents.formats.texts import DECLARED_DELIMITER, delimiter_of

ODF = "urn:oasis:names:tc:opendocument:xmlns"
NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
PARAGRAPH_CHARACTERS = 20_000  # LibreOffice takes minutes over a far longer one
MAX_COLUMNS = 16_384  # of a sheet
LETTER_MM, MAX_COLUMN_LETTERS = 2.1, 60  # a wide character is two letters; a longer cell wraps
FONTS = 'fo:font-family="{}" style:font-family-asian="Noto Sans JP" fo:font-size="10pt" style:font-size-asian="10pt"'


def text_as_fodt(text: str) -> str:
    styles = f"""<style:style style:name="line" style:family="paragraph">
<style:paragraph-properties fo:line-height="15pt" style:text-autospace="none"/>
<style:text-properties {FONTS.format("monospace")}/></style:style>
<style:style style:name="first" style:family="paragraph" style:parent-style-name="line">
<style:paragraph-properties fo:break-before="page"/></style:style>"""
    paragraphs: list[str] = []
    for page in text.rstrip().split("\f"):
        style = "first" if paragraphs else "line"
        for line in page.removeprefix("\n" * bool(paragraphs)).split("\n"):
            for start in range(0, len(line) or 1, PARAGRAPH_CHARACTERS):
                part = _spaced(line[start : start + PARAGRAPH_CHARACTERS])
                paragraphs.append(f'<text:p text:style-name="{style}">{part}</text:p>')
                style = "line"
    return _document("text", styles, "", "".join(paragraphs))


def table_as_fods(text: str) -> str:
    declared = DECLARED_DELIMITER.match(text)
    text = text[declared.end() if declared else 0 :].rstrip("\n")
    usual_limit = csv.field_size_limit(len(text) + 1)  # it holds for every reader in the process
    try:
        delimiter = declared[1] if declared else delimiter_of(text) or ","
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter))
    finally:
        csv.field_size_limit(usual_limit)
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise too_large("columns", MAX_COLUMNS)
    letters = [max(map(_letters, column)) for column in zip_longest(*rows, fillvalue="")]
    widths = [min(one, MAX_COLUMN_LETTERS) for one in letters]
    styles = f"""<style:style style:name="cell" style:family="table-cell"><style:table-cell-properties
 fo:border="0.5pt solid #b0b0b0" fo:wrap-option="wrap" fo:padding="0.7mm" style:vertical-align="top"/>
<style:text-properties {FONTS.format("Noto Sans JP")}/></style:style>"""
    column_styles = "".join(
        f'<style:style style:name="w{width}" style:family="table-column">'
        f'<style:table-column-properties style:column-width="{width * LETTER_MM + 4:.1f}mm"/></style:style>'
        for width in sorted(set(widths))
    )
    columns = "".join(f'<table:table-column table:style-name="w{width}"/>' for width in widths)
    cells = "".join(f"<table:table-row>{''.join(map(_cell, row or ['']))}</table:table-row>" for row in rows)
    return _document("spreadsheet", styles, column_styles, f"<table:table>{columns}{cells}</table:table>")


def _letters(cell: str) -> int:
    return max((len(line.encode("cp932", "replace")) for line in cell.splitlines()), default=0)


def _cell(text: str) -> str:
    lines = "".join(f"<text:p>{_spaced(line)}</text:p>" for line in text.splitlines())
    return f'<table:table-cell table:style-name="cell" office:value-type="string">{lines}</table:table-cell>'


def _spaced(line: str) -> str:
    """The line as XML in which spaces and tabs count."""
    line = escape(NOT_XML.sub("", line), quote=False).replace("\t", "<text:tab/>")
    return re.sub("^ +|  +", lambda spaces: f'<text:s text:c="{len(spaces[0])}"/>', line)


def _document(kind: str, styles: str, automatic_styles: str, body: str) -> str:
    spaces = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in ("office", "style", "text", "table"))
    master = "Standard" if kind == "text" else "Default"
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {spaces} xmlns:fo="{ODF}:xsl-fo-compatible:1.0" office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.{kind}">
<office:styles>{styles}</office:styles>
<office:automatic-styles>{automatic_styles}<style:page-layout style:name="A4">
<style:page-layout-properties fo:page-width="210mm" fo:page-height="297mm" fo:margin-left="18mm"
 fo:margin-right="18mm" fo:margin-top="18mm" fo:margin-bottom="18mm"/></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="{master}" style:page-layout-name="A4">
<style:header style:display="false"/><style:footer style:display="false"/></style:master-page></office:master-styles>
<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"""
