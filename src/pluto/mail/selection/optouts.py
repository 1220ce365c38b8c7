"""Matches rows against lists of people who must get no mail.

Both sides become 64-bit keys, so a list takes little memory and can travel, unreadable, in `review.xlsx`.
"""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from pluto.address import Address, address_key, fold_name
from pluto.findings import Finding, Level
from pluto.mail.lists import Recipient
from pluto.mail.selection.identity import Unit, full_names, surnames

# A key's lowest bit says whether a match is sure, or only worth a warning.
SURE, LIKELY = 0, 1
_FAMILY = re.compile("(?:家|[ご御]家族)?(?:[ご御]?一同)?$")
_LEGAL_FORM = re.compile(" ?(?:株式|有限|合同|合資|合名)会社 ?")
_ROOM = re.compile(r"-\d{3,}$")  # 1-2-3-101


class OptOuts(Struct):
    """`optouts/PART`: a block of one list. Blocks add up to the keys of all lists."""

    origins: dict[int, tuple[str, int]] = {}  # key → the list's name, and the row in it
    damaged: list[tuple[str, int]] = []  # entries that may match nobody

    def enter(self, name: str, row: int, entry: Recipient, address: Address, unit: Unit) -> None:
        """Take in one row of the list `name`."""
        keys = _entry_keys(entry, address, unit)
        for key in keys:
            self.origins.setdefault(key, (name, row))
        if not keys or any(finding.level >= Level.ERROR and finding.found for finding in entry.findings):
            self.damaged.append((name, row))

    def add(self, other: "OptOuts") -> None:
        for key, origin in other.origins.items():
            self.origins.setdefault(key, origin)
        self.damaged += other.damaged

    def doubts(self) -> list[Finding]:
        return [
            Finding("suppress_entry_damaged", f"{name}:{row}") for name, row in dict.fromkeys(self.damaged)
        ]

    def match(
        self, recipient: Recipient, address: Address, cells: Mapping[str, str] | None = None
    ) -> Finding | None:
        """`suppressed` or `suppressed_perhaps`, if an entry stands for this row. `cells` are the row's, by header."""
        return self.judge(row_keys(recipient, address))

    def judge(self, keys: Iterable[int]) -> Finding | None:
        """The same, for a row's keys."""
        matches = [(key & 1, self.origins[key]) for key in keys if key in self.origins]
        if not matches:
            return None
        doubt, (name, row) = min(matches)
        return Finding("suppressed" if doubt == SURE else "suppressed_perhaps", f"{name}:{row}")


def _entry_keys(entry: Recipient, address: Address, unit: Unit) -> list[int]:
    """An entry stands for what it gives: a person at an address, a whole address, or a name anywhere."""
    names = full_names(entry.name, entry.joint) if entry.name else _company(entry)
    if not address.line1:
        return [_key(SURE, "name", name) for name in names]
    place = address_key(address)
    if not names:
        return [_key(SURE, "place", place)]
    keys = [key for name in names for key in _person_keys(name, address, place)]
    if not address.city:  # a prefecture at most, or an address that could not be read
        keys += [_key(LIKELY, "name", name) for name in names]
    elif not address.lot:
        keys += [_key(SURE, "area", address.prefecture + address.city + address.town, name) for name in names]
    if entry.name and unit == "household":
        keys.append(_key(SURE, "home", place, surnames(entry.name)[0]))
    if entry.name and " " not in entry.name:  # 架空 or 架空家 is all of that family
        keys += [_key(SURE, "home", place, family) for family in (names[0], _FAMILY.sub("", names[0]))]
    return keys


def row_keys(recipient: Recipient, address: Address) -> list[int]:
    """The keys of every entry that would stand for this row."""
    names, place = full_names(recipient.name, recipient.joint) + _company(recipient), address_key(address)
    families = surnames(recipient.name)
    for other, _ in recipient.joint:  # without spaces, nothing shows where a surname ends or if there is one
        names += [surname + fold_name(other) for surname in ("", *families[1:])]
    keys = [_key(SURE, "place", place)]
    for surname in families:
        keys.append(_key(SURE, "home", place, surname))
    city = address.prefecture + address.city
    for name in filter(None, names):
        anywhere = _key(SURE, "name", name)
        keys += anywhere, anywhere | LIKELY, *_person_keys(name, address, place)
        keys += _key(SURE, "area", city, name), _key(SURE, "area", city + address.town, name)
    return keys


def _company(recipient: Recipient) -> list[str]:
    """An entry with only a company stands for everyone there, and often lacks the legal form."""
    company = recipient.company
    return [fold_name(_LEGAL_FORM.sub("", company) or company)] if company else []


def _person_keys(name: str, address: Address, place: str) -> list[int]:
    # One list often has the building or the room and the other not, so the same name at the same lot is enough.
    if address.building:
        place = address_key(replace(address, building=""))
    keys = [_key(SURE, "person", place, name)]
    if room := _ROOM.search(address.lot):
        keys.append(_key(SURE, "person", place.removesuffix(room[0]), name))
    if address.postal_code:
        keys.append(_key(LIKELY, "near", address.postal_code, name))
    return keys


def _key(doubt: int, *parts: str) -> int:
    return xxh3_64_intdigest("\x1f".join(parts).encode()) & ~1 | doubt
