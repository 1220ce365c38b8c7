"""Matches rows against lists of people who must get no mail.

Both sides become 64-bit keys, so a list takes little memory and can travel, unreadable, in `review.xlsx`.
"""

from collections.abc import Iterable

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from pluto.address import Address, address_key, fold_name
from pluto.findings import Finding, Level
from pluto.mail.duplicates import full_names, surnames
from pluto.mail.lists import Recipient
from pluto.mail.ticket import Ticket, Unit

# A key's lowest bit says whether a match is sure, or only worth a warning.
SURE, LIKELY = 0, 1


class OptOuts(Struct):
    """`optouts/PART`: a block of one list. Blocks add up to the keys of all lists."""

    origins: dict[int, tuple[str, int]] = {}  # key → the list's name, and the row in it
    damaged: list[tuple[str, int]] = []  # entries that may match nobody

    def enter(self, name: str, row: int, entry: Recipient, address: Address, ticket: Ticket) -> None:
        """Take in one row of the list `name`."""
        keys = _entry_keys(entry, address, ticket.suppress_by)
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

    def judge(self, keys: Iterable[int]) -> tuple[Finding | None, bool]:
        """What to report about a row with these keys, and whether it is left out."""
        matches = [(key & 1, self.origins[key]) for key in keys if key in self.origins]
        if not matches:
            return None, False
        doubt, (name, row) = min(matches)
        return Finding(
            "suppressed" if doubt == SURE else "suppressed_perhaps", f"{name}:{row}"
        ), doubt == SURE


def _entry_keys(entry: Recipient, address: Address, unit: Unit) -> list[int]:
    """An entry stands for what it gives: a person at an address, a whole address, or a name anywhere."""
    names = _names(entry)[: None if not entry.name else 1 + len(entry.joint)]
    if not address.line1:
        return [_key(SURE, "name", name) for name in names]
    if not names:
        return [_key(SURE, "place", address_key(address))]
    keys = _person_keys(names, address)
    if unit == "household" and entry.name:
        keys.append(_key(SURE, "home", address_key(address), surnames(entry.name)[0]))
    return keys


def row_keys(recipient: Recipient, address: Address) -> list[int]:
    """The keys of every entry that would stand for this row."""
    names, place = _names(recipient), address_key(address)
    return [
        _key(SURE, "place", place),
        *(_key(SURE, "name", name) for name in names),
        *(_key(SURE, "home", place, surname) for surname in surnames(recipient.name)),
        *_person_keys(names, address),
    ]


def _names(recipient: Recipient) -> list[str]:
    """The people, then the company: an entry with only a company stands for everyone there."""
    return [
        name for name in (*full_names(recipient.name, recipient.joint), fold_name(recipient.company)) if name
    ]


def _person_keys(names: list[str], address: Address) -> list[int]:
    # One list often has the building and the other not, so the same name at the same lot is enough.
    places = {address_key(address), address_key(address._replace(line2=""))}
    keys = [_key(SURE, "person", place, name) for name in names for place in sorted(places)]
    if address.postal_code:
        keys += [_key(LIKELY, "near", address.postal_code, name) for name in names]
    return keys


def _key(doubt: int, *parts: str) -> int:
    return xxh3_64_intdigest("\x1f".join(parts).encode()) & ~1 | doubt
