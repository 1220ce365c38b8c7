"""Matches rows against stop lists: lists of people who must get no mail.

Both sides become 64-bit keys, so a list takes little memory and can travel, unreadable, in `review.xlsx`.
Workbooks of earlier releases hold such keys, so a row must go on giving every kind that an entry ever had.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from pluto.address import Address, address_key, fold_name
from pluto.findings import Finding, Level
from pluto.mail.lists import Recipient, column_key, comparable, identifies_person
from pluto.mail.selection.identity import (
    Unit,
    bare_company,
    every_spelling,
    full_names,
    is_phonetic,
    loose,
    surnames,
)
from pluto.text import compile_late

Values = dict[str, str]  # by `column_key`

# An entry's key has its lowest bit set if a match is only worth a warning. A row's key never has.
SURE, LIKELY = 0, 1
_FAMILY = compile_late("(?:家|[ご御]家族)?(?:[ご御]?一同)?$")
_COMPANY_FORM = compile_late(" ?(?:株式|有限|合同|合資|合名)会社 ?")
_ROOM = compile_late(r"-\d{3,}$")  # 1-2-3-101


class OptOuts(Struct):
    """The entries of any number of stop lists. `optouts/PART` is a block of one."""

    origins: dict[int, tuple[str, int]] = {}  # key → the list's name, and the row in it
    damaged: list[tuple[str, int]] = []  # entries that may match nobody
    columns: list[
        list[str]
    ] = []  # for each list, the keys of the other columns that its entries are compared on

    def enter(
        self, origin: tuple[str, int], entry: Recipient, address: Address, values: Values, unit: Unit
    ) -> None:
        """Takes in one row of a stop list. `values` are its cells in the columns that the list has too."""
        keys = _entry_keys(entry, address, values, unit)
        for key in keys:
            self.origins.setdefault(key, origin)
        if not keys or any(finding.level >= Level.ERROR and finding.found for finding in entry.findings):
            self.damaged.append(origin)

    def add(self, other: "OptOuts") -> None:
        for key, origin in other.origins.items():
            self.origins.setdefault(key, origin)
        self.damaged += other.damaged
        self.columns += [keys for keys in other.columns if keys not in self.columns]

    def doubts(self) -> list[Finding]:
        return [
            Finding("suppress_entry_damaged", f"{name}:{row}") for name, row in dict.fromkeys(self.damaged)
        ]

    def match(
        self, recipient: Recipient, address: Address, cells: Mapping[str, str] | None = None
    ) -> Finding | None:
        """`suppressed` or `suppressed_perhaps`, if an entry stands for this row. `cells` are the row's, by header."""
        keys_of = RowKeys(self.columns, list(cells or ()))
        return verdict(self.entries_for(keys_of(recipient, address, list(cells.values()) if cells else [])))

    def entries_for(self, keys: Iterable[int]) -> list[tuple[int, tuple[str, int]]]:
        """How sure each match with a row's keys is, and the entry's origin."""
        origins = self.origins
        return [
            (doubt, origins[key | doubt])
            for key in keys
            for doubt in (SURE, LIKELY)
            if key | doubt in origins
        ]


def verdict(entries: list[tuple[int, tuple[str, int]]]) -> Finding | None:
    """The finding for the best of a row's matches."""
    if not entries:
        return None
    doubt, (name, row) = min(entries)
    return Finding("suppressed" if doubt == SURE else "suppressed_perhaps", f"{name}:{row}")


def _entry_keys(entry: Recipient, address: Address, values: Values, unit: Unit) -> list[int]:
    """The keys for all that an entry gives: a person at an address, a name in a company, a customer number."""
    names = list(map(loose, full_names(entry.name, entry.joint) if entry.name else _office(entry)[-1:]))
    values = {key: text for key, cell in values.items() if (text := _comparable(key, cell))}
    numbers = {key: text for key, text in values.items() if identifies_person(key) or key.endswith("#")}
    company = {"company": _comparable("company", entry.company)} if entry.name and entry.company else {}
    if entry.company:
        values.pop("department", None)  # people move between departments
    if not address.line1:
        return _keys_without_address(names, numbers or values | company)
    keys = _keys_at_address(entry, names, address, unit)
    if any(map(identifies_person, numbers)):
        keys = [key | (SURE if names else LIKELY) for key in keys] + _value_keys(names, numbers)
    return keys + [_cell_key(company, name) | LIKELY for name in names if company]


def _keys_without_address(names: list[str], values: Values) -> list[int]:
    if not values:
        return [_key("name", name) for name in names]
    keys = _value_keys(names, values)
    # A namesake with another company or customer number is somebody else. One with none may not be.
    decisive = [key for key in values if key == "company" or (key.endswith("#") and identifies_person(key))]
    for name in names:
        keys += [_cell_key({key: ""}, name) | LIKELY for key in decisive] or [_key("name", name) | LIKELY]
    return keys


def _value_keys(names: list[str], values: Values) -> list[int]:
    """Keys for rows with all these values, though they may lack all but one of those that identify a person."""
    own = [key for key in values if identifies_person(key)]
    lacking = [keys for count in range(max(len(own), 1)) for keys in combinations(own, count)]
    keys = [_cell_key(values | dict.fromkeys(blank, ""), name) for blank in lacking for name in names or [""]]
    if names or len(values) > 1:
        keys += [_cell_key({key: values[key]}, "") | LIKELY for key in own]
    return keys


def _keys_at_address(entry: Recipient, names: list[str], address: Address, unit: Unit) -> list[int]:
    place = address_key(address)
    if not names:
        return [_key("place", place)]
    lots = _lots(address, place)
    keys = [_key("person", lot, name) for lot in lots for name in names]
    if address.postal_code:
        keys += [_key("near", address.postal_code, name) | LIKELY for name in names]
    if not address.city:  # a prefecture at most, or an address that could not be read
        keys += [_key("name", name) | LIKELY for name in names]
    elif not address.lot:
        keys += [_key("area", address.prefecture + address.city + address.town, name) for name in names]
    if not entry.name:
        return keys
    keys.append(_key("script", place, str(not is_phonetic(entry.name))) | LIKELY)
    if entry.name.count(" ") == 1:  # 太郎 架空
        keys.append(_key("person", lots[0], loose("".join(map(fold_name, entry.name.split(" ")[::-1])))))
    if unit == "household":
        keys.append(_key("home", place, loose(surnames(entry.name)[0])))
    if " " not in entry.name:  # 架空 or 架空家 is all of that family
        families = (names[0], loose(_FAMILY.sub("", fold_name(entry.name))))
        keys += [_key("home", place, family) for family in families]
    return keys


class RowKeys:
    """Gives the keys of every entry that would stand for a row. `columns` is `OptOuts.columns`."""

    def __init__(self, columns: list[list[str]], header: Sequence[str]) -> None:
        self._subsets, self._columns = _plan(tuple(map(tuple, columns)), tuple(header))

    def __call__(self, recipient: Recipient, address: Address, cells: Sequence[str]) -> list[int]:
        names = _with_loose([*every_spelling(recipient.name, recipient.joint), *_office(recipient)])
        place, city = address_key(address), address.prefecture + address.city
        keys = [_key("place", place)]
        if recipient.name:
            keys.append(_key("script", place, str(is_phonetic(recipient.name))))
        keys += [_key("home", place, surname) for surname in _with_loose(surnames(recipient.name))]
        lots = _lots(address, place)
        for name in names:
            keys += _key("name", name), _key("near", address.postal_code, name)
            keys += _key("area", city, name), _key("area", city + address.town, name)
            keys += [_key("person", lot, name) for lot in lots]
        if self._subsets:
            for values in self._values(recipient, address, cells):
                keys += [_cell_key(values, name) for name in ("", *names)]
        return keys

    def _values(self, recipient: Recipient, address: Address, cells: Sequence[str]) -> list[Values]:
        written = {key: cells[column] for key, column in self._columns.items()} | {
            "postal_code": address.postal_code,
            "prefecture": address.prefecture,
            "company": recipient.company,
            "department": recipient.department,
        }
        return [{key: _comparable(key, written.get(key, "")) for key in subset} for subset in self._subsets]


@lru_cache(maxsize=16)
def _plan(
    columns: tuple[tuple[str, ...], ...], header: tuple[str, ...]
) -> tuple[list[tuple[str, ...]], dict[str, int]]:
    """Every set of columns that an entry may have filled, and where the list has each column."""
    subsets = {
        some
        for keys in columns
        for count in range(len(keys))
        for some in combinations(sorted(keys), count + 1)
    }
    wanted = {key for keys in columns for key in keys}
    found = {
        key: column
        for column, name in reversed(list(enumerate(header)))
        if (key := column_key(name)) in wanted
    }
    return sorted(subsets), found


def _office(recipient: Recipient) -> list[str]:
    """A company's names, the most exact last. An entry with only a company stands for everyone there."""
    if not (company := recipient.company):
        return []
    names = [fold_name(_COMPANY_FORM.sub("", company) or company), bare_company(company)]
    return [*names, f"{names[1]}/{fold_name(recipient.department)}"] if recipient.department else names


def _with_loose(names: list[str]) -> set[str]:
    return {*names, *map(loose, names)} - {""}


def _lots(address: Address, place: str) -> list[str]:
    """The address's keys without building and room, which one list often has and the other not."""
    if address.building:
        place = address_key(replace(address, building=""))
    room = _ROOM.search(address.lot)
    return [place, place.removesuffix(room[0])] if room else [place]


def _comparable(key: str, cell: str) -> str:
    return cell and (loose(bare_company(cell)) if key in ("company", "department") else comparable(cell))


def _cell_key(values: Values, name: str) -> int:
    return _key("cells", name, *(f"{key}={values[key]}" for key in sorted(values)))


def _key(*parts: str) -> int:
    return xxh3_64_intdigest("\x1f".join(parts).encode()) & ~1
