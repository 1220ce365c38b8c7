"""The data of Japan Post's customer barcode: the postal code, then the 住所表示番号."""

import re
import unicodedata

from pluto.address.characters import NUMERALS, arabic

_NUMERAL = re.compile(rf"(?:[{NUMERALS}]{{1,8}}+|(?<![ァ-ヶー])ニ)(?=丁|番|号|地割|線|の|ノ)")
_SPECIAL = re.compile(rf"[A-Z&/・.{NUMERALS}ニ]")
_IGNORED = re.compile(r"[&/・.]")
_DIGITS = re.compile(r"[0-9]+")
# A letter counts where it stands alone, unless it is the F of a floor.
_KEPT = re.compile(r"[0-9]+|(?<![A-Z])(?!(?<=[0-9])F)[A-Z](?![A-Z])")
_HYPHEN_AT_LETTER = re.compile(r"-(?=[A-Z])|(?<=[A-Z])-")


def display_number(text: str) -> str:
    """The 住所表示番号 of what follows the town name: 6-7LB106 for 綾部6-7 LプラザB106."""
    text = unicodedata.normalize("NFKC", text).upper()
    if not _SPECIAL.search(text):
        return "-".join(_DIGITS.findall(text))
    text = _NUMERAL.sub(lambda numeral: arabic(numeral[0]), _IGNORED.sub("", text))
    return _HYPHEN_AT_LETTER.sub("", "-".join(_KEPT.findall(text)))
