"""Values that only stand in for a value: お問合せください, 未定, N/A."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache, reduce

from pluto.text import fold_prose

LONGEST = 40
SEE_ELSEWHERE = ("詳細は", "詳しくは")  # may stand before a placeholder
_NOT_WORDS = re.compile(r"[\W_ー]+")
_AN_AMOUNT = re.compile(r"[1-9]|[十百千万]円|歩合|出来高")
_NO_AMOUNT = re.compile(
    r"相談|問い?合|規[定程]|考慮|面[接談]|決定|優遇|別途|参照|ご覧|未定|円|0"
)  # 経験・能力を考慮


class Placeholders:
    """Finds the values that are only one of the words."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = {"", *map(_bare, words)}
        # Nearly every value is cleared by one of its first characters, which no placeholder has in any form.
        letters = "".join((*self._words, *SEE_ELSEWHERE, "です"))
        letters = re.escape(
            "".join(sorted({*letters, *letters.upper(), *unicodedata.normalize("NFD", letters)}))
        )
        self._suspects = re.compile(rf"\0((?:[{letters}_ー！-ﾟ]|[^\w\0]){{1,{LONGEST}}}+)(?=\0)").findall
        self._is_one = lru_cache(1024)(lambda value: _bare(value) in self._words)

    def among(self, values: list[str]) -> list[int]:
        """The indexes of the placeholders."""
        found = set(filter(self._is_one, self._suspects("\0".join(("", *values, "")))))
        return [index for index, value in enumerate(values) if value in found] if found else []


def promises_no_pay(text: str) -> bool:
    """Pay that is left to be agreed, in whatever words, or a form left blank: 時給〇〇円, 月給0円."""
    text = fold_prose(text)
    return bool(_NO_AMOUNT.search(text)) and not _AN_AMOUNT.search(text)


def _bare(text: str) -> str:
    letters = _NOT_WORDS.sub("", fold_prose(text)).lower()
    return reduce(str.removeprefix, SEE_ELSEWHERE, letters).removesuffix("です")
