"""Copies of text for comparing. A fold is never printed: even NFC changes some kanji."""

import unicodedata

VERBATIM = "verbatim"  # in `Annotated[str, VERBATIM]`: an option that is printed with the spaces at its ends


def fold_width(text: str) -> str:
    """Half-width letters and digits, and full-width kana: Ｎｏ１ｶﾅ → No1カナ."""
    return unicodedata.normalize("NFKC", text)


def fold(text: str) -> str:
    """Without differences of width and case, or spaces at the ends."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def fold_tight(text: str) -> str:
    """Without differences of width and case, or any white space."""
    return "".join(fold(text).split())
