"""The data of Japan Post's customer barcode: the postal code, then the 住所表示番号."""

import re

from pluto.address.characters import NUMERALS, arabic
from pluto.address.lot import in_digits
from pluto.address.postal.areas import AreaKind, PostalArea
from pluto.address.split import AddressParts
from pluto.text import fold_width

PO_BOX = re.compile(r"私書箱\s*第?\s*(\d{1,4})(?!\d)")

_NUMERAL = re.compile(rf"(?:[{NUMERALS}]{{1,8}}+|(?<![ァ-ヶー])ニ)(?=丁|番|号|地割|線|の|ノ)")
_SPECIAL = re.compile(rf"[A-Z&/・.{NUMERALS}ニ]")
# Anything but spaces, digits, and kana and kanji that count nothing.
_may_count = re.compile(
    rf"[!-/:-\u2fff\u3001-\u3040・\u30fd-\u4dff\ua000-\uff0f\uff1a-\U0010ffff{NUMERALS}ニ]"
).search
_IGNORED = re.compile(r"[&/・.]")
_DIGITS = re.compile("[0-9０-９]+")
# A letter counts where it stands alone, unless it is the F of a floor.
_KEPT = re.compile(r"[0-9]+|(?<![A-Z])(?!(?<=[0-9])F)[A-Z](?![A-Z])")
_HYPHEN_AT_LETTER = re.compile(r"-(?=[A-Z])|(?<=[A-Z])-")


def barcode_data(area: PostalArea, parts: AddressParts) -> str:
    """The barcode's data for an address in this area; empty for a catch-all code, which must have none."""
    digits, kind = area.code.replace("-", ""), area.kind
    if kind == AreaKind.CATCH_ALL:
        return ""
    if kind == AreaKind.BUSINESS:
        return digits
    if kind == AreaKind.PO_BOX:
        box = is_shared_box_code(area.code) and PO_BOX.search(_after_town(parts))
        return digits + display_number(box[1]) if box else digits
    if parts.usual and not (parts.aza and (_may_count(parts.aza) or _DIGITS.search(parts.aza))):
        return digits + with_room(parts.plain_lot, parts.building)
    return digits + display_number(_after_town(parts))


def with_room(lot: str, building: str) -> str:
    """The 住所表示番号 of a lot such as 1-2-3 and its building."""
    if _may_count(building):
        room = display_number(building)
        return f"{lot}-{room}" if room[:1].isdecimal() else lot + room
    numbers = "-".join([lot, *_DIGITS.findall(building)])
    return numbers if numbers.isascii() else fold_width(numbers)


def _after_town(parts: AddressParts) -> str:
    return f"{parts.aza} {in_digits(parts.lot)}{parts.text[parts.lot_end :]}"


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
