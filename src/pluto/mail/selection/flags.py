"""Carries a row's flag over to the other rows of the same recipient.

An opt-out (DM不可) leaves those rows out too. A mere "not this time" (印刷: ×) gives them a warning.
"""

from collections.abc import Callable, Iterable, Iterator

from pluto.address import fold_name
from pluto.findings import Finding
from pluto.mail.selection.identity import (
    OPTED_OUT,
    Identity,
    bare_company,
    every_spelling,
    full_names,
    is_phonetic,
    loose,
)

Key = tuple[object, ...]

# From the strongest to the weakest.
CODES = ("opted_out_elsewhere", "opted_out_perhaps", "duplicate_not_printed")
SURE, LIKELY, TWIN = range(3)


class FlaggedRows:
    """The rows that their own flags keep from printing, wherever they stand in the list."""

    def __init__(self, rows: Iterable[Identity]) -> None:
        self._entries: dict[Key, tuple[int, int]] = {}  # key → how sure a match is, and the flagged row
        self.lots: set[int] = set()
        self._names: set[str] = set()  # of those who have opted out
        for one in rows:
            for strength, key in _entry_keys(one):
                self._entries[key] = min((strength, one.row), self._entries.get(key, (len(CODES), 0)))
            self.lots.add(one.lot)
            if one.flag == OPTED_OUT and one.name:
                self._names.update(_names(one))

    @property
    def reach_other_lots(self) -> bool:
        return bool(self._names)

    def may_concern(self, name: str, postal_code: str, company: str, numbers: Callable[[], str]) -> bool:
        """Whether a row at none of `lots` has to be judged. It takes cells, which are quicker than an `Identity`."""
        if (name := loose(fold_name(name))) not in self._names:
            return False
        company = company and loose(bare_company(company))
        return not self._entries.keys().isdisjoint(_keys_at_any_lot(name, postal_code, company, numbers()))

    def concerns(self, one: Identity) -> bool:
        return one.lot in self.lots or self.may_concern(
            one.name, one.postal_code, one.company, lambda: one.numbers
        )

    def judge(self, one: Identity) -> Finding | None:
        matches = [self._entries[key] for key in _row_keys(one) if key in self._entries]
        if not (others := [match for match in matches if match[1] != one.row]):
            return None
        strength, row = min(others)
        return Finding(CODES[strength], str(row))


def _names(one: Identity) -> list[str]:
    """Everyone on the piece, and the first with the given name before the surname."""
    turned = ["".join(map(fold_name, reversed(one.name.split(" "))))] if one.name.count(" ") == 1 else []
    return list(map(loose, full_names(one.name, one.joint) + turned))


def _entry_keys(one: Identity) -> Iterator[tuple[int, Key]]:
    opted_out, company = one.flag == OPTED_OUT, loose(bare_company(one.company))
    at_lot = SURE if opted_out else TWIN
    if not one.name:
        if one.lot and (company or one.department):
            yield at_lot, ("office", one.lot, company, fold_name(one.department))
        if one.lot and opted_out and company and not one.department:
            yield SURE, ("any office", one.lot, company)
            yield LIKELY, ("staff", one.lot, company)
        return
    for name in _names(one):
        if one.lot:
            yield at_lot, ("person", one.lot, name)
        if not opted_out:
            continue
        yield from ((SURE, ("number", number, name)) for number in one.numbers.split())
        yield LIKELY, ("near", one.postal_code, name) if one.lot and one.postal_code else ("anywhere", name)
        if company:
            yield LIKELY, ("employee", company, name)
    if opted_out and one.lot:
        yield LIKELY, ("script", one.lot, one.room, not is_phonetic(one.name))
        if " " not in one.name:  # it may be a surname alone
            yield LIKELY, ("family", one.lot, loose(fold_name(one.name)))


def _row_keys(one: Identity) -> Iterator[Key]:
    company = loose(bare_company(one.company)) if one.company else ""
    if not one.name:
        yield "office", one.lot, company, fold_name(one.department)
        yield "any office", one.lot, company
        return
    if company:
        yield "staff", one.lot, company
    yield "script", one.lot, one.room, is_phonetic(one.name)
    yield "family", one.lot, loose(fold_name(one.name.partition(" ")[0]))
    for name in map(loose, every_spelling(one.name, one.joint)):
        yield "person", one.lot, name
        yield from _keys_at_any_lot(name, one.postal_code, company, one.numbers)


def _keys_at_any_lot(name: str, postal_code: str, company: str, numbers: str) -> list[Key]:
    keys: list[Key] = [("near", postal_code, name), ("anywhere", name), ("employee", company, name)]
    return keys + [("number", number, name) for number in numbers.split()]
