"""A book's columns: their names, what each means, and how a name or an address is spread over them."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pluto.findings import Finding
from pluto.mail.lists.columns.sample import letter
from pluto.mail.lists.fields import FIELDS, LOT, NAME_FIELDS, PREMISES, REGION
from pluto.mail.lists.mapping import Flag
from pluto.mail.lists.marks import judge
from pluto.text import fold_tight

_DATA = tomllib.loads(Path(__file__).with_name("columns.toml").read_text("utf-8"))
NAMES: dict[str, str] = _DATA["names"]
WORDS: dict[str, str] = _DATA["words"]
MARK_NAMES: dict[str, str] = _DATA["marks"]
JOB_COLUMNS = (
    WORDS["number"],
    WORDS["as_written"],
    WORDS["adjustment"],
)  # what a job's list has beyond the book's
ROLES = tuple(NAMES)
STREET = ("address", *LOT)
ADDRESS = (*REGION, *STREET, *PREMISES)
SINGLE = (*NAME_FIELDS, "honorific", "prefecture", "country", "group")  # roles that only one column can have
FLAGS = ("print", "skip")  # they set `Entry.off`, when they are imported and when they are edited
REMOVED = "removed"  # the role of a deleted column, which keeps its position, without a name or any text
BETWEEN_PEOPLE = "、"


class Column(NamedTuple):
    """`role` is empty for a column that is only kept. `own` columns were added by the book, not by a list."""

    name: str
    role: str = ""
    own: bool = False


@dataclass(frozen=True)
class Columns:
    """A column is known by its position, which never changes."""

    all: tuple[Column, ...] = ()

    def __len__(self) -> int:
        return len(self.all)

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.all]

    def having(self, *roles: str) -> list[int]:
        """The positions of the columns with these roles, in the order of the roles."""
        return [at for role in roles for at in self._by_role.get(role, ())]

    def in_form_order(self) -> list[int]:
        return self.having(*ROLES, "")

    def memos(self) -> list[int]:
        return [
            at for at in self.having("") if re.search(_DATA["headers"]["memo"], fold_tight(self.names[at]))
        ]

    def text(self, cells: Sequence[str], *roles: str, between: str = " ") -> str:
        return between.join(filter(None, (cells[at].strip() for at in self.having(*roles))))

    def padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (len(self.all) - len(cells))

    def with_column(self, name: str, role: str = "", *, own: bool = False) -> "Columns":
        """With one more column. A name that is taken gets a number."""
        taken = {fold_tight(name) for name in (*self.names, *JOB_COLUMNS)}
        names = (name if number == 1 else f"{name} ({number})" for number in range(1, len(taken) + 2))
        return Columns(
            (*self.all, Column(next(one for one in names if fold_tight(one) not in taken), role, own))
        )

    def with_role(self, at: int, role: str) -> "Columns":
        """With this column's meaning changed. Any other column loses a role that only one can have."""
        columns = [one._replace(role="") if one.role == role in SINGLE else one for one in self.all]
        columns[at] = columns[at]._replace(role=role)
        return Columns(tuple(columns))

    def with_name(self, at: int, name: str) -> "Columns":
        return Columns((*self.all[:at], self.all[at]._replace(name=name), *self.all[at + 1 :]))

    def without(self, at: int) -> "Columns":
        return Columns((*self.all[:at], Column("", REMOVED), *self.all[at + 1 :]))

    def can_go(self, at: int) -> bool:
        """Whether this column can be removed: no card has it by its role, and the form can do without it."""
        return self.all[at].role in ("", *FLAGS) and self.memos() != [at]

    def completed(self) -> "Columns":
        """With a column for everything that a card or the form needs."""
        columns = self
        for roles in (
            NAME_FIELDS, ["reading"], ["honorific"], ["joint"], ["postal_code"], STREET, PREMISES,
            ["company"], ["department"], ["title"], ["group"],
        ):  # fmt: skip
            if not columns.having(*roles) and (roles != PREMISES or len(columns.having("address")) < 2):
                name = NAMES[roles[0]]
                name = WORDS["addressed"].format(name=name) if name in columns.names else name
                columns = columns.with_column(name, roles[0], own=True)
        if not columns.memos():
            columns = columns.with_column(WORDS["memo"], own=True)
        return columns

    def overrides(self) -> dict[str, str]:
        """The ticket's `column`. It settles every field, so that the engine guesses nothing from the rows."""
        named = {field: "+".join(f"{letter(at)}列" for at in self.having(field)) for field in FIELDS}
        return named | dict.fromkeys(FLAGS, "")

    def marks_against(self, cells: Sequence[str]) -> list[Finding]:
        """The marks in these cells that keep the person from print. One that is unclear does."""
        flags = [
            Flag(at, role == "skip", "print" if role == "skip" else "skip")
            for role in FLAGS
            for at in self.having(role)
        ]
        return [
            found for flag in flags if (found := judge(flag, self.names[flag.column], cells[flag.column]))
        ]

    def put_code(self, cells: list[str], code: str) -> None:
        columns = self.having("postal_code")
        _fill(cells, columns, code.split("-", 1) if len(columns) > 1 else [code])

    def put_name(self, cells: list[str], name: str) -> None:
        whole, halves = self.having("name"), self.having("surname", "given_name")
        _fill(cells, whole, [name])
        parts = name.split(maxsplit=1)
        _fill(cells, halves, parts if len(halves) == len(parts) else [] if whole else [name])

    def put_address(self, cells: list[str], region: Iterable[str], line1: str, line2: str) -> None:
        """`region` is the prefecture, city and town with which `line1` may start."""
        _fill(cells, self.having(*ADDRESS), [])
        carried = ""
        for role, name in zip(REGION, region, strict=False):
            if not line1.startswith(name):
                break
            carried, line1 = carried + name, line1[len(name) :]
            if columns := self.having(role):
                cells[columns[0]], carried = carried, ""
        street, *further = self.having(*STREET)
        cells[street] = carried + line1
        second = self.having(*PREMISES) or [at for at in further if self.all[at].role == "address"]
        if second:
            cells[second[0]] = line2
        elif line2:
            cells[street] += f" {line2}"

    @cached_property
    def _by_role(self) -> dict[str, list[int]]:
        by_role: dict[str, list[int]] = {}
        for at, column in enumerate(self.all):
            by_role.setdefault(column.role, []).append(at)
        return by_role


def role_by_header(header: str) -> str:
    """`reading` or `group` for a header that says so."""
    return next(
        (role for role in ("reading", "group") if re.search(_DATA["headers"][role], fold_tight(header))), ""
    )


def _fill(cells: list[str], columns: list[int], texts: list[str]) -> None:
    for number, at in enumerate(columns):
        cells[at] = texts[number] if number < len(texts) else ""
