"""Employment type, in any wording → one of Pluto's seven."""

import re
from functools import lru_cache

from pluto.text import fold_prose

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

_CONTRACTOR = re.compile(r"(?i)[\s,]*contractor[\s,]*")
_NOT_NOW = r"(?!.{0,6}(?:登用|ではな|ではあり|でなく|転換|切り?替|経験|への|を目指|可能性|制度)|[がのと](?!して|募集))"
_EMPLOYED = re.compile(
    rf"(?:(?P<contract>契約(?:社員|職員)|嘱託|有期雇用|期間(?:工|従業員))|(?P<dispatch>派遣社員)"
    rf"|(?P<part_time>アルバイト|パート(?:タイ|社員|として|募集))|(?P<full_time>正社員)|雇用契約|社会保険完備|雇用保険(?!.{{0,6}}[なあ][しいり]))"
    rf"{_NOT_NOW}"
)
_SELF_EMPLOYED = re.compile(rf"(?:業務委託|請負|準委任|フリーランス|個人事業|(?i:freelance)){_NOT_NOW}")


@lru_cache(1024)
def employment_type(text: str) -> str | None:
    """The first type that the text names."""
    text = fold_prose(text).lower()
    found, full = _TYPE.search(text.replace("非正規", "")), _FULL_HOURS.search(text)
    if full and (not found or re.match(r"\s*[,/、・\n]", text[full.end() : found.start()])):
        return "full_time"
    return found.lastgroup if found else None


def settle_freelance(written: str, terms: str) -> tuple[str, bool]:
    """The type of a posting whose field says freelance, and whether it may be employment after all.

    Japanese sites use schema.org's CONTRACTOR for 業務委託 and for 契約社員 alike, so there the text decides.
    """
    employed, self_employed = _EMPLOYED.search(terms), _SELF_EMPLOYED.search(terms)
    if not _CONTRACTOR.fullmatch(written):
        written = fold_prose(written).lower()
        others = {found.lastgroup for found in _TYPE.finditer(written)} - {"freelance"}
        return "freelance", bool(employed or others or _FULL_HOURS.search(written))
    if employed and not self_employed:
        return employed.lastgroup or "contract", False
    return "freelance", bool(employed or not self_employed)
