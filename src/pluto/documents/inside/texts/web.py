"""Reduces HTML and Markdown to text, tables and the pictures that they carry themselves."""

import base64
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import unquote, unquote_to_bytes

import lxml.html
import nh3
from lxml.html import HtmlElement
from PIL import Image, ImageColor

from pluto.documents.formats.refusals import MALFORMED
from pluto.documents.inside.omissions import Omissions
from pluto.documents.inside.texts.charsets import decode_declared
from pluto.findings import Refusal

DECLARED = re.compile(rb"""<(?:meta|\?xml)\b[^>]*?(?:charset|encoding)\s*=\s*["']?([\w.-]+)""", re.IGNORECASE)
ACTIVE = (
    "//script[not(contains(@type, 'json'))]|//iframe|//frame|//object|//embed|//video|//audio|//canvas|//svg"
)
HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
PROPERTIES = "font-weight font-style font-size text-align text-decoration vertical-align border".split()
COLOURS = ("color", "background", "background-color")
LAYOUT = {
    "align",
    "valign",
    "colspan",
    "rowspan",
    "border",
    "cellpadding",
    "cellspacing",
    "start",
    "class",
    "style",
}
BLOCKS = "//article|//aside|//details|//fieldset|//figcaption|//figure|//footer|//form|//header|//main|//nav|//section"
PICTURES = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
PAGE_PIXELS = (640, 900)  # inside the margins, at CSS's 96 to the inch
A4_MM, MARGINS_MM, WIDEST_MM = 210, 36, 3000
LETTER_MM, CELL_MM = 2.2, 4  # a wide character is two letters; a cell's padding and rule
UNBROKEN = re.compile(r"[!-~]{1,60}|[^\x00-\x7f]{1,4}")  # a word, or the least Japanese that reads as a line
MAX_PICTURE_PIXELS = 50_000_000
PAGE = """<!DOCTYPE html><html><head><meta http-equiv="content-type" content="text/html; charset=utf-8"><style>
@page {{ size: {width:.0f}mm 297mm; margin: 18mm }}
body, p, td, th, li, h1, h2, h3, h4, h5, h6 {{ font-family: "Noto Sans JP" }}
p, td, th, li {{ font-size: 10.5pt }}
{rules}</style></head><body lang="ja-JP">{body}</body></html>"""


def decode_html(data: bytes) -> str:
    declared = DECLARED.search(data[:4096])
    return decode_declared(data, declared[1].decode() if declared and b"16" not in declared[1] else None)


def markdown_as_html(text: str, omissions: Omissions) -> str:
    from markdown_it import MarkdownIt

    # Japanese notes end a line where they mean one.
    html = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).render(text)
    html = re.sub(r"(<li>\s*(?:<p>)?)\[([ xX])\]", lambda box: box[1] + "☑☐"[box[2] == " "], html)
    return inert_html(
        html.replace("<table>", '<table border="1" cellspacing="0" cellpadding="4">'), omissions, {}
    )


def inert_html(html: str, omissions: Omissions, carried: Mapping[str, bytes], heading: str = "") -> str:
    """A page for LibreOffice. `carried` has the pictures that came with it, by address. `heading` is trusted HTML."""
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = lxml.html.document_fromstring(f"<html>{html}".encode(errors="replace"), parser)
    rules = "".join(_legible_rules(style.text or "") for style in root.iter("style"))
    for element in root.xpath("//body//*[@hidden or @style]"):
        if "hidden" in element.attrib or HIDDEN.search(element.get("style", "")):
            element.drop_tree()
    for element in root.xpath(ACTIVE):
        omissions["active_content_not_shown"] = ""
        element.drop_tree()
    for element in root.xpath(BLOCKS):
        element.tag = "div"
    for element in root.xpath("//input|//select|//textarea"):
        _replace(element, _field_text(element))
    for element in root.xpath("//rp"):  # without end tags, it holds the reading that follows it
        element.text = None
        element.drop_tag()
    for element in root.xpath(
        "//rt"
    ):  # LibreOffice reads no ruby from HTML, so the readings follow their paragraph
        block = next(element.iterancestors("p", "li", "td", "div", "h1", "h2", "h3", "body"), root)
        block.append(reading := lxml.html.Element("small"))
        reading.text = f"（{element.text_content()}）"
        element.drop_tree()
    for element in root.xpath("//img"):
        _embed(element, omissions, carried)
    body = nh3.clean(
        lxml.html.tostring(root, encoding="unicode"),
        tags=nh3.ALLOWED_TAGS | {"tfoot"},
        clean_content_tags={"script", "style", "title", "template"},
        attributes={"*": LAYOUT, "img": {"src", "width", "height"}},
        attribute_filter=lambda _, name, value: _legible(value) if name == "style" else value,
        url_schemes={"data"},
        url_relative="deny",
    )
    if not (heading or body.strip()):
        raise Refusal("blank")
    widest = max((_least_width(table) for table in root.xpath("//table[not(ancestor::table)]")), default=0)
    return PAGE.format(
        width=min(max(A4_MM, widest + MARGINS_MM), WIDEST_MM), rules=rules, body=heading + body
    )


def _least_width(table: HtmlElement) -> float:
    """The millimetres that a table needs. LibreOffice cuts off what is wider than the page."""
    columns: dict[int, float] = {}
    for row in table.xpath("./tr|./*/tr"):
        column = 0
        for cell in row.xpath("./td|./th"):
            words = UNBROKEN.findall(" ".join(cell.itertext()))
            needs = [LETTER_MM * len(word.encode("cp932", "replace")) for word in words]
            needs += [int(picture.get("width")) * 25.4 / 96 for picture in cell.iter("img")]
            needs += [_least_width(inner) for inner in cell.xpath("./table|./*/table")]
            span = min(int(text) or 1, 100) if (text := cell.get("colspan", "")).isdecimal() else 1
            for place in range(column, column := column + span):
                columns[place] = max(columns.get(place, 0), max(needs, default=0) / span + CELL_MM)
    return sum(columns.values())


def _legible_rules(sheet: str) -> str:
    rules = (rule.rpartition("{") for rule in re.sub(r"(?s)/\*.*?\*/|<!--|-->", "", sheet).split("}"))
    simple = ((names.strip(), body) for names, _, body in rules if re.fullmatch(r"[\w\s.,-]+", names))
    return "".join(f"{names} {{ {kept} }}\n" for names, body in simple if (kept := _legible(body)))


def _legible(style: str) -> str:
    """The declarations that are safe. LibreOffice drops many backgrounds, so text stays dark and grounds light."""
    kept = []
    for declaration in style.split(";"):
        name, _, value = (part.strip().lower() for part in declaration.partition(":"))
        if name in COLOURS:
            with suppress(ValueError):
                if (ImageColor.getcolor(value, "L") < 160) == (name == "color"):  # type: ignore[operator]
                    kept.append(f"{name}: {value}")
        elif name in PROPERTIES and re.fullmatch(r"[\w\s.#%-]+", value):
            kept.append(f"{name}: {value}")
    return "; ".join(kept)


def _field_text(field: HtmlElement) -> str:
    kind, checked = field.get("type", "").lower(), "checked" in field.attrib
    if kind in ("checkbox", "radio"):
        return ("☐☑" if kind == "checkbox" else "○●")[checked]
    if field.tag == "select":
        options = field.xpath(".//option[@selected]") or field.xpath(".//option")[:1]
        return " ".join(option.text_content() for option in options)
    return "" if kind in ("hidden", "password") else field.get("value") or field.text_content()


def _replace(element: HtmlElement, text: str) -> None:
    element.tail = text + (element.tail or "")
    element.drop_tree()


def _embed(element: HtmlElement, omissions: Omissions, carried: Mapping[str, bytes]) -> None:
    """Put the picture into the element, encoded anew and no larger than the page, or else leave its description."""
    address = element.get("src", "").strip()
    asked = [int(size) if (size := element.get(side, "")).isdecimal() else 0 for side in ("width", "height")]
    with suppress(*MALFORMED, SyntaxError, Image.DecompressionBombError):
        kind, _, payload = address.partition(",")
        if address.startswith("data:"):
            data = (
                base64.b64decode(unquote(payload)) if kind.endswith(";base64") else unquote_to_bytes(payload)
            )
        else:
            data = carried.get(address) or carried[unquote(address)]
        with Image.open(io.BytesIO(data), formats=PICTURES) as picture:
            if picture.width * picture.height <= MAX_PICTURE_PIXELS:
                scale = asked[0] / picture.width or asked[1] / picture.height or 1
                scale = min(scale, PAGE_PIXELS[0] / picture.width, PAGE_PIXELS[1] / picture.height)
                encoded, format = io.BytesIO(), "JPEG" if picture.format == "JPEG" else "PNG"
                picture.convert("RGB" if format == "JPEG" else "RGBA").save(encoded, format, quality=90)
                element.set(
                    "src",
                    f"data:image/{format.lower()};base64,{base64.b64encode(encoded.getvalue()).decode()}",
                )
                element.set("width", str(max(1, round(picture.width * scale))))
                element.set("height", str(max(1, round(picture.height * scale))))
                return
    if address and asked != [1, 1]:  # which is a counter, and shows nothing
        omissions["linked_pictures_not_shown"] = ""
    _replace(element, f"[{element.get('alt')}]" if element.get("alt") else "")
