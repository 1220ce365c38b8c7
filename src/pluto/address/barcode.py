"""The data of Japan Post's customer barcode: the postal code, then the 住所表示番号."""

import re

from pluto.address.characters import NUMERALS, arabic
from pluto.address.postal.areas import AreaKind, PostalArea
from pluto.text import fold_width

PO_BOX = re.compile(r"私書箱\s*第?\s*(\d{1,4})(?!\d)")

_NUMERAL = re.compile(rf"(?:[{NUMERALS}]{{1,8}}+|(?<![ァ-ヶー])ニ)(?=丁|番|号|地割|線|の|ノ)")
_SPECIAL = re.compile(rf"[A-Z&/・.{NUMERALS}ニ]")
_IGNORED = re.compile(r"[&/・.]")
_DIGITS = re.compile(r"[0-9]+")
# A letter counts where it stands alone, unless it is the F of a floor.
_KEPT = re.compile(r"[0-9]+|(?<![A-Z])(?!(?<=[0-9])F)[A-Z](?![A-Z])")
_HYPHEN_AT_LETTER = re.compile(r"-(?=[A-Z])|(?<=[A-Z])-")


def barcode_data(area: PostalArea, after_town: str) -> str:
    """The barcode's data for an address in this area; empty for a catch-all code, which must have none."""
    digits = area.code.replace("-", "")
    if area.kind == AreaKind.CATCH_ALL:
        return ""
    if not area.is_business:
        return digits + display_number(after_town)
    box = area.kind == AreaKind.PO_BOX and is_shared_box_code(area.code) and PO_BOX.search(after_town)
    return digits + display_number(box[1]) if box else digits


def is_shared_box_code(code: str) -> bool:
    """Whether the boxes of one post office share this code, so that only the box number tells them apart."""
    return code.endswith("91")


def display_number(text: str) -> str:
    """The 住所表示番号 of what follows the town name: 6-7LB106 for 綾部6-7 LプラザB106."""
    text = fold_width(text).upper()
    if not _SPECIAL.search(text):
        return "-".join(_DIGITS.findall(text))
    text = _NUMERAL.sub(lambda numeral: f" {arabic(numeral[0])}", _IGNORED.sub("", text))  # 3一番館 is not 31
    return _HYPHEN_AT_LETTER.sub("", "-".join(_KEPT.findall(text)))
