"""A folded copy of a feed's text, for matching."""

import re
import unicodedata
from functools import lru_cache

# Runs are short, so that they can be remembered, and never end between ｶ and ﾞ.
_OTHER_WIDTH = re.compile(r"([！-ﾟ￥〜∼〰　\xa0\u200b-\u200d\u2060\ufeff][！-ﾟ]{0,16}+(?:ﾞ|ﾟ|))")
_AFTER_NFKC = str.maketrans("〜∼〰", "~~~", "\u200b\u200c\u200d\u2060\ufeff")


def fold(text: str) -> str:
    """Full-width letters, digits and signs as ASCII, and half-width kana as full-width.

    NFKC over a whole description costs more than all the rules together.
    """
    if "\u3099" in text or "\u309a" in text:  # macOS writes バ as ハ and a mark
        text = unicodedata.normalize("NFC", text)
    parts = _OTHER_WIDTH.split(text)
    parts[1::2] = map(_fold_run, parts[1::2])
    return "".join(parts)


@lru_cache(4096)
def _fold_run(run: str) -> str:
    return unicodedata.normalize("NFKC", run).translate(_AFTER_NFKC)
