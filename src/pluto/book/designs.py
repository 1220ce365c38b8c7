"""A book's designs, each a set of ticket keys, with each person's adjustments, saved senders and printers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pluto.book.database import IN_LIST, Conflict, Database, from_json, to_json
from pluto.book.keys import Keys, design_keys, only
from pluto.book.settings import Settings
from pluto.book.undo import Journal
from pluto.findings import Refusal


class SavedDesign(NamedTuple):
    id: int
    name: str
    keys: Keys


def merged(keys: Keys, changes: Mapping[str, Any]) -> Keys:
    """The keys with these changes, in which None takes a key away."""
    return {key: value for key, value in {**keys, **changes}.items() if value is not None}


class Designs:
    """There is always at least one, and one of them is current."""

    def __init__(self, database: Database, journal: Journal, settings: Settings) -> None:
        self._database, self._journal, self._settings = database, journal, settings

    def all(self) -> list[SavedDesign]:
        rows = self._database.rows("SELECT id, name, keys FROM designs ORDER BY id")
        return [
            SavedDesign(design, name, only(design_keys(), from_json(keys))) for design, name, keys in rows
        ]

    def get(self, design: int) -> SavedDesign:
        if found := next((one for one in self.all() if one.id == design), None):
            return found
        raise Conflict("book_changed_elsewhere")

    def current(self) -> SavedDesign:
        designs, chosen = self.all(), self._settings.get("design")
        return next((one for one in designs if one.id == chosen), designs[0])

    def choose(self, design: int) -> None:
        self._settings.set("design", design, "design_choice")

    def add(self, name: str, keys: Keys) -> int:
        """A new design, which becomes the current one."""
        with self._journal.change("design_add") as change:
            design = change.next_id("designs")
            change.put("designs", [(design, _named(name), to_json(only(design_keys(), keys)))])
            self.choose(design)
        return design

    def update(
        self, design: int, changes: Mapping[str, Any], was: Keys | None = None, run: str | None = None
    ) -> None:
        """Change some keys; None takes one away. With `was`, the keys as last seen, a conflict is refused."""
        if unknown := changes.keys() - design_keys():
            raise KeyError(*unknown)
        with self._journal.change("design", run) as change:
            _, name, keys = self.get(design)
            for key in changes if was is not None else ():
                if to_json(keys.get(key)) not in (to_json((was or {}).get(key)), to_json(changes[key])):
                    raise Conflict("book_changed_elsewhere")
            if (text := to_json(merged(keys, changes))) != to_json(keys):
                change.put("designs", [(design, name, text)])

    def rename(self, design: int, name: str) -> None:
        with self._journal.change("design") as change:
            change.put("designs", [(design, _named(name), to_json(self.get(design).keys))])

    def delete(self, design: int) -> None:
        with self._journal.change("design_delete") as change:
            if len(self.all()) == 1:
                raise Refusal("book_last_design")
            change.delete("designs", [design])

    def adjustment(self, design: int, person: int) -> Keys:
        return self.adjustments(design, [person]).get(person, {})

    def adjustments(self, design: int, ids: list[int] | None = None) -> dict[int, Keys]:
        """By person, for those of `ids`, or of everybody, who have one in this design on its present paper."""
        key = self._adjusted_for(design)
        where = ("",) if ids is None else (f"WHERE id {IN_LIST}", to_json(ids))
        rows = self._database.rows(f"SELECT id, by_design FROM adjustments {where[0]}", *where[1:])
        return {person: own for person, text in rows if (own := from_json(text).get(key))}

    def adjust(self, design: int, person: int, adjustment: Keys, run: str | None = None) -> None:
        """Replace one person's adjustment; an empty one takes it away."""
        with self._journal.change("adjust", run) as change:
            if not self._database.value("SELECT 1 FROM people WHERE id = ?", person):
                raise Conflict("book_person_gone")
            before = from_json(
                self._database.value("SELECT by_design FROM adjustments WHERE id = ?", person) or "{}"
            )
            by_design = merged(before, {self._adjusted_for(design): adjustment or None})
            if not by_design:
                change.delete("adjustments", [person])
            elif by_design != before:
                change.put("adjustments", [(person, to_json(by_design))])

    def _adjusted_for(self, design: int) -> str:
        """An adjustment suits one paper and direction. It rests while the design has another."""
        keys = from_json(self._database.value("SELECT keys FROM designs WHERE id = ?", design) or "{}")
        return to_json([design, keys.get("paper"), keys.get("direction")])


class Presets:
    """Sets of keys under names of the user's choice. `table` is `senders` or `printers`."""

    def __init__(self, database: Database, journal: Journal, table: str, allowed: frozenset[str]) -> None:
        self._database, self._journal, self._table, self._allowed = database, journal, table, allowed

    def all(self) -> dict[str, Keys]:
        rows = self._database.rows(f"SELECT id, keys FROM {self._table} ORDER BY id")
        return {name: only(self._allowed, from_json(keys)) for name, keys in rows}

    def save(self, name: str, keys: Keys) -> None:
        """Keeps only the keys that belong to a sender, or to a printer."""
        with self._journal.change(self._table) as change:
            change.put(self._table, [(_named(name), to_json(only(self._allowed, keys)))])

    def delete(self, name: str) -> None:
        with self._journal.change(self._table) as change:
            change.delete(self._table, [name])


def _named(name: str) -> str:
    if not name.strip():
        raise Refusal("book_name_empty")
    return name.strip()[:80]
