"""Finds money that is not yen in a pay text."""

import re
import tomllib
from functools import cache
from pathlib import Path

SIGNS = r"[$¢£฿៛\u20a0-\u20c0﷼￠￡￦]"
MULTIPLE = r"(?:[万千億만]|[kKM](?![A-Za-zč]))"  # 90k, but not the start of kr or KRW
FIGURE = rf"\d[\d,.]*+(?: \d{{3}}(?!\d))*+(?: ?{MULTIPLE}[\d,]*+)*+|[一二三四五六七八九十百千万]{{2,12}}+"
COUNTRY = (
    r"(?:[ァ-ヶー・]{2,9}?|[米豪加英中韓台香新][国湾港台]?|[A-Za-z]{2,11} ?)??"  # シンガポール, 米, Swiss
)
SKILL = (
    r" ?(?:経験|実務|開発|資格|スキル|オペ|エンジニア|手当|\d+年|[がのを])"  # PHP and CAD are currencies too
)
_YEN_NAMES = {"", "JPY", "YEN", "円", "日本円", "¥", "\\", "JP¥", "392"}
_ONLY_YEN = re.compile(r"[\d\s,.~()円万千時日月年給収俸以上-]*").fullmatch


def is_yen(currency: str) -> bool:
    """Whether a currency field, folded, is empty or names the yen."""
    return currency.strip().upper() in _YEN_NAMES or "JPY" in currency.upper()


def foreign_currency(text: str) -> str | None:
    """The first currency other than the yen that the folded text gives an amount in, or says that it pays in."""
    if _ONLY_YEN(text):
        return None
    found = foreign_amount().search(text) or _paid_in().search(text)
    return found[found.lastgroup or 0] if found else None


@cache
def foreign_amount() -> re.Pattern[str]:
    """Matches an amount or a range with its currency: USD 5,200, 250~300万ウォン."""
    code, name, prefix = _words()
    figures = rf"(?:{FIGURE})(?: ?[~-] ?(?:{FIGURE}))?+"
    return re.compile(
        rf"(?P<before>(?:[A-Z]{{1,2}})?{SIGNS}|{code}|{prefix})[:. ¥]{{0,2}}{figures}(?! ?[円年名人歳ヶかカ%])"
        rf"|(?<![\d,.]){figures} ?(?P<after>{SIGNS}|{code}|{COUNTRY}{name})"
    )


@cache
def _paid_in() -> re.Pattern[str]:
    """Matches a currency that stands apart from the amount: 月給5,200（米ドル建て）."""
    code, name, _ = _words()
    return re.compile(
        rf"(?P<code>{code}|現地通貨|外貨)|(?P<basis>{name})(?=建|払|で?支[給払])|[(:]{COUNTRY}(?P<noted>{name}|{SIGNS})(?=\)|$)"
    )


@cache
def _words() -> tuple[str, str, str]:
    lists = tomllib.loads(Path(__file__).with_name("currencies.toml").read_text("utf-8"))
    any_of = {key: "|".join(sorted(words.split(), key=len, reverse=True)) for key, words in lists.items()}
    return (
        rf"(?<![A-Za-z])(?:(?i:{any_of['codes']})|{any_of['codes_in_capitals']})(?![A-Za-z]|{SKILL})",
        rf"(?i:(?:{any_of['names']})s?)(?![A-Za-zァ-ヶー気請])",
        rf"(?<![A-Za-z])(?:{any_of['prefixes']})",
    )
