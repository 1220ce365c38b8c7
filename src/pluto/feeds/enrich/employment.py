"""Employment type, in any wording → one of Pluto's seven."""

import re
from functools import lru_cache

from pluto.feeds.enrich.text import fold

_WORDS = {
    "full_time": r"(?<!準)正(?:規)?(?:社員|職員|規)(?!登用|以外)|(?<!非)常勤|新卒|permanent",
    "part_time": r"アルバイト|バイト|パート(?!ナー)|非常勤|part[ _-]?time",
    "contract": r"契約(?:社員|職員|$)|嘱託|準社員|期間(?:工|従業員|社員)|有期(?!(?:雇用)?派遣)|臨時|日雇"
    r"|contract(?!or)",
    "dispatch": r"派遣|temp(?:orary)?\b|dispatch",
    "freelance": r"業務委託|請負|委託|フリーランス|フランチャイズ|contractor|freelance",
    "internship": r"インターン|intern",
    "volunteer": r"ボランティア|volunteer",
}
_TYPE = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _WORDS.items()))
_FULL_HOURS = re.compile(r"フルタイム|full[ _-]?time|^社員$")  # yields to the others: フルタイムパート


@lru_cache(1024)
def employment_type(text: str) -> str | None:
    """The first type that the text names."""
    text = fold(text).lower()
    found, full = _TYPE.search(text.replace("非正規", "")), _FULL_HOURS.search(text)
    if full and (not found or re.match(r"\s*[,/、・\n]", text[full.end() : found.start()])):
        return "full_time"
    return found.lastgroup if found else None
