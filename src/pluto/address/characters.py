"""The classes of characters that address patterns are built from, and the value of a numeral."""

DASHES = "\\-‐‑‒–—―−－ーｰ─━﹣₋⁻⁃˗"
LATIN = "A-Za-zＡ-Ｚａ-ｚ"
KATAKANA = "ァ-ヶーｦ-ﾟ"
KANJI = "々〆\u2e80-\u2fdf\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
OTHER_LETTER = r"[^\W\dA-zぁ-ヿ！-ﾟ]"
"""A whole class that is all but `KANJI`, each copy of which takes 2 ms to compile."""
NUMERALS = "〇一二三四五六七八九十百千壱弐参"
SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
UNREADABLE = "?？〓\ufffd■□"

_DIGITS = dict(zip("〇一二三四五六七八九壱弐参ニ", (*range(10), 1, 2, 3, 2), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000}


def arabic(numeral: str) -> str:
    """The digits of a kanji numeral, in either style: 二十一 and 二一 are both 21."""
    if numeral in _DIGITS:
        return str(_DIGITS[numeral])
    if not any(character in _POWERS for character in numeral):
        return "".join(str(_DIGITS[character]) for character in numeral)
    total = digit = 0
    for character in numeral:
        if character in _POWERS:
            total += (digit or 1) * _POWERS[character]
            digit = 0
        else:
            digit = _DIGITS[character]
    return str(total + digit)
