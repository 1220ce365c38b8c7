"""A feed's HTML → safe HTML, and the text that a reader sees."""

import html
import re
from functools import lru_cache

import nh3

EMPHASIS = {"b", "em", "i", "small", "span", "strong", "sub", "sup", "u"}
HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
INLINE = EMPHASIS | {"a"}
BLOCKS = HEADINGS | {"blockquote", "br", "dd", "div", "dl", "dt", "hr", "li", "ol", "p", "ul"}
BLOCKS |= {"table", "tbody", "td", "th", "thead", "tr"}
MOST_SIMPLE_TAGS = 200  # bounds what is remembered

_clean = nh3.Cleaner(
    tags=INLINE | BLOCKS,
    clean_content_tags={"script", "style", "title"},
    attributes={"*": set(), "a": {"href"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}},
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel="nofollow noopener noreferrer",
).clean
_ATTRIBUTES = r'(?: [a-z]+="[^"]*")*'  # as the cleaner writes them
_INLINE_TAG = re.compile(rf"</?(?:{'|'.join(sorted(INLINE))}){_ATTRIBUTES}>")
_TAG = re.compile(rf"<[/a-z0-9]+{_ATTRIBUTES}>")
# Only what surely is HTML: a title may well say <NEW> or R&D.
_MARKUP = re.compile(
    r"(?i)</[a-z]|<(?:br|hr|p|li|b|script|style|iframe)\s*/?>|<[a-z]+[\s/][^<>]*=|<!--|&#?\w+;"
)
_ESCAPED_TAG = re.compile(r"(?i)&lt;(?:/(?:p|li|div)|br ?/?)&gt;")
_ORDINARY = bytes(set(range(256)) - set(b"<>&\0\r"))  # a parser leaves these bytes as they are
_IN_A_LINE = EMPHASIS | {"br"}
_ANYWHERE = _IN_A_LINE | HEADINGS | {"p", "div", "ul", "ol"}
# An element → the children that an HTML parser leaves where they are.
_CHILDREN = dict.fromkeys(EMPHASIS | HEADINGS | {"p"}, _IN_A_LINE)
_CHILDREN |= {"": _ANYWHERE, "div": _ANYWHERE, "li": _ANYWHERE, "ul": {"li"}, "ol": {"li"}}


def read_html(markup: str) -> tuple[bytes, str]:
    """Safe HTML in UTF-8, and its text with a line end between blocks.

    Structure, emphasis and links stay. Scripts, styles, pictures, forms and handlers go.
    """
    if "<" not in markup and "&" in markup and _ESCAPED_TAG.search(markup):
        markup = html.unescape(markup)  # escaped, and then put in CDATA as well
    return _simple(markup) or _cleaned(markup)


def plain(value: str) -> str:
    """A field that should hold no HTML, without any."""
    for _ in range(3):  # escaped tags come out as tags
        if not _MARKUP.search(value):
            return value
        value = re.sub(r"\n\s*\n", "\n", _cleaned(value)[1])
    return value.replace("<", "＜")


def _cleaned(markup: str) -> tuple[bytes, str]:
    safe = _clean(markup).strip()
    text = _TAG.sub("\n", _INLINE_TAG.sub("", safe))
    return safe.encode(), (html.unescape(text) if "&" in text else text).strip()


def _simple(markup: str) -> tuple[bytes, str] | None:
    """What `_cleaned` would give, in a third of the time, for bare tags that are properly nested."""
    if "\xa0" in markup or "\ufeff" in markup:
        return None
    markup = markup.strip()
    parts = markup.replace(">", "<").split("<")  # text, a tag's name, text…
    tags, data = "<".join(parts[1::2]), markup.encode()
    if len(parts) > 2 * MOST_SIMPLE_TAGS or len(tags) > 8 * MOST_SIMPLE_TAGS:
        return None
    if data.translate(None, _ORDINARY) != b"<>" * (len(parts) // 2):
        return None
    if (gaps := _gaps(tags) if len(parts) > 1 else []) is None:
        return None
    if "br/" in tags or "br /" in tags:
        data = data.replace(b"<br />", b"<br>").replace(b"<br/>", b"<br>")
    parts[1::2] = gaps
    return data, "".join(parts).strip()


@lru_cache(512)
def _gaps(in_a_row: str) -> list[str] | None:
    """What stands in the text for each of the tags p<b</b</p, if they are properly nested."""
    tags = ["br" if tag in ("br/", "br /") else tag for tag in in_a_row.split("<")]
    inside = [""]
    for tag in tags:
        if tag in _CHILDREN[inside[-1]]:
            if tag != "br":
                inside.append(tag)
        elif len(inside) == 1 or tag != "/" + inside.pop():
            return None
    return ["" if tag.lstrip("/") in EMPHASIS else "\n" for tag in tags] if len(inside) == 1 else None
