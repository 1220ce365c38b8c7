"""A feed's text in three forms: safe HTML, plain text, and a folded copy for matching."""

import html
import re
import unicodedata
from functools import lru_cache

import nh3

INLINE = {"a", "b", "em", "i", "small", "span", "strong", "sub", "sup", "u"}
BLOCKS = {"blockquote", "br", "dd", "div", "dl", "dt", "hr", "li", "ol", "p", "ul"}
BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "table", "tbody", "td", "th", "thead", "tr"}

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
_OTHER_WIDTH = re.compile(r"[！-ﾟ￥〜　\xa0\u200b-\u200d\u2060\ufeff][！-ﾟ]*")
_AFTER_NFKC = str.maketrans("〜", "~", "\u200b\u200c\u200d\u2060\ufeff")


def safe_html(markup: str) -> str:
    """Structure, emphasis and links stay. Scripts, styles, pictures, forms and handlers go."""
    return _clean(markup).strip() if "<" in markup or "&" in markup or ">" in markup else markup


def text_of(safe: str) -> str:
    """What a reader sees of `safe_html`'s result, with a line end between blocks."""
    text = _TAG.sub("\n", _INLINE_TAG.sub("", safe)) if "<" in safe else safe
    return html.unescape(text) if "&" in text else text


def plain(value: str) -> str:
    """A field that should hold no HTML, without any."""
    for _ in range(3):  # escaped tags come out as tags
        if not _MARKUP.search(value):
            return value
        value = re.sub(r"\n\s*\n", "\n", text_of(safe_html(value))).strip()
    return value.replace("<", "＜")


def fold(text: str) -> str:
    """Full-width letters, digits and signs as ASCII, and half-width kana as full-width.

    NFKC over a whole description costs more than all the rules together.
    """
    if "\u3099" in text or "\u309a" in text:  # macOS writes バ as ハ and a mark
        text = unicodedata.normalize("NFC", text)
    return _OTHER_WIDTH.sub(_fold_match, text)


def _fold_match(found: re.Match[str]) -> str:
    run = found[0]
    return _fold_short_run(run) if len(run) < 20 else _fold_run(run)


def _fold_run(run: str) -> str:
    return unicodedata.normalize("NFKC", run).translate(_AFTER_NFKC)


_fold_short_run = lru_cache(4096)(_fold_run)
