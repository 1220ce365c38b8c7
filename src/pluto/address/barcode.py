"""The data of Japan Post's customer barcode: the postal code, then the 住所表示番号."""

from pluto.address.characters import NUMERALS, arabic
from pluto.address.lot import in_digits
from pluto.address.postal.areas import AreaKind, PostalArea, is_shared_box_code
from pluto.address.split import AddressParts
from pluto.text import compile_late, fold_width

PO_BOX = compile_late(r"私書箱\s*第?\s*(\d{1,4})(?!\d)")

_SIGNS = compile_late(r"[^\0- 　ぁ-ヺー一-鿿]+")  # anything but spaces, kana and kanji
_NUMERALS = compile_late(f"[{NUMERALS}ニ]")
_NUMERAL = compile_late(rf"(?:[{NUMERALS}]{{1,8}}+|(?<![ァ-ヶー])ニ)(?=丁|番|号|地割|線|の|ノ)")
_IGNORED = compile_late(r"[&/・.]")
_NUMERAL_OR_IGNORED = compile_late(rf"[&/・.{NUMERALS}ニ]")
# A number; or a letter that stands alone, unless it is the F of a floor.
_KEPT = compile_late(r"[0-9A-Z](?:(?<=[0-9])[0-9]*|(?<![A-Z].|[0-9]F)(?![A-Z]))")
_HYPHEN_AT_LETTER = compile_late(r"-(?:(?=[A-Z])|(?<=[A-Z]-))")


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
    if parts.usual and (not parts.aza or counts_nothing(parts.aza)):
        return digits + with_room(parts.plain_lot, parts.building)
    return digits + display_number(_after_town(parts))


def with_room(lot: str, building: str) -> str:
    """The 住所表示番号 of a lot such as 1-2-3 and its building."""
    if not _NUMERALS.search(building):
        signs = fold_width(" ".join(_SIGNS.findall(building)))
        if not signs:
            return lot
        if signs.isascii():  # Then the kana and kanji change nothing.
            if signs.isdecimal():
                return f"{lot}-{signs}"
            building = signs
    room = display_number(building)
    return f"{lot}-{room}" if room[:1].isdecimal() else lot + room


def counts_nothing(name: str) -> bool:
    """Whether the name has only kana and kanji, and no numeral, so that it adds nothing to the 住所表示番号."""
    return not (_SIGNS.search(name) or _NUMERALS.search(name))


def _after_town(parts: AddressParts) -> str:
    return f"{parts.aza} {in_digits(parts.lot)}{parts.text[parts.lot_end :]}"


def display_number(text: str) -> str:
    """The 住所表示番号 of what follows the town name: 6-7LB106 for 綾部6-7 LプラザB106."""
    text = fold_width(text).upper()
    if _NUMERAL_OR_IGNORED.search(text):
        text = _NUMERAL.sub(
            lambda numeral: f" {arabic(numeral[0])}", _IGNORED.sub("", text)
        )  # 3一番館 is not 31
    kept = "-".join(_KEPT.findall(text))
    return _HYPHEN_AT_LETTER.sub("", kept) if kept.isupper() else kept
