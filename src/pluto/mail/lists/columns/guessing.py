"""Labels columns by what they hold, where the headers leave something unsaid."""

from collections.abc import Callable

from pluto.findings import Refusal
from pluto.mail.lists import marks, shapes, words
from pluto.mail.lists.columns.flag_headers import flag_header
from pluto.mail.lists.columns.labels import CONTACT, UNPRINTED, ColumnLabel, has_two_sides
from pluto.mail.lists.columns.organisations import company_by_cells, label_partners
from pluto.mail.lists.columns.sample import CONTENT_ROWS, ListSample
from pluto.mail.lists.fields import ADDRESS_PARTS, NAME_FIELDS, OFFICE_FIELDS, PREMISES
from pluto.mail.lists.shapes import mostly
from pluto.text import fold

PEOPLE_HEADERS = ("氏名", "者", "者名", "員名", "名前")
LAST_LINE = 9
HALF_A_NAME = 3  # the mean length that a column of surnames or of given names stays within


class Guesser:
    """Completes `labels` from the cells. `guessed` has the columns that it labelled, and `unused_buildings` doubts."""

    def __init__(self, sample: ListSample, labels: dict[int, ColumnLabel], settled: set[str]) -> None:
        self.sample, self.labels, self.settled = sample, labels, settled
        self.guessed: list[int] = []
        self.unused_buildings: list[int] = []

    def run(self) -> None:
        self.guessed += label_partners(self.sample, self.labels, company_is_settled="company" in self.settled)
        self._resolve_choosers()
        self._choose_occasion()
        self._doubt_headers()
        if not self._has("formatted", *(part for part in ADDRESS_PARTS if part not in PREMISES)):
            self._address()
        self._rest_of_address()
        if (
            has_two_sides(self.labels)
            and not self._has("chooser")
            and len(found := self._free(_is_side)) == 1
        ):
            self._label(found[0], ColumnLabel("chooser"))
        if not self._has("postal_code", "formatted"):
            self._postal_code()
        if not self._has(*NAME_FIELDS):
            self._name()
        else:
            self._doubt_contact()
        if not self.sample.has_header or not self._has("company", "branch", *NAME_FIELDS):
            self._office()
        elif (
            "company" not in self.settled
            and (found_company := company_by_cells(self.sample, self.labels)) is not None
        ):
            self._label(found_company, ColumnLabel("company"))
        if not self._has("building"):
            # 物件名 may be where the recipient lives, or only what the sender manages.
            self.unused_buildings = self._free(
                lambda cell: shapes.has_building(cell) and not shapes.is_address(cell)
            )

    def _resolve_choosers(self) -> None:
        """Labels headers such as 宛先 and 送付 by what they hold: 自宅 or 会社, marks, addresses or names."""
        for column, label in self.labels.items():
            cells = self.sample.filled[column]
            if label.field != "chooser" or label.doubt < 0 or mostly(cells, _is_side):
                continue
            if (flag := flag_header(self.sample.header[column])) and marks.holds_marks(
                self.sample.columns[column]
            ):
                self.labels[column] = ColumnLabel(flag.field)
            elif mostly(cells, shapes.is_address):
                self.labels[column] = label._replace(field="address")
            elif (
                label.side == "shipping"
                and "先" in self.sample.header[column]
                and mostly(cells, _is_addressee)
            ):
                self.labels[column] = ColumnLabel("name", doubt=1)
            else:
                self.labels[column] = ColumnLabel(UNPRINTED)

    def _choose_occasion(self) -> None:
        """Drops the flags of several occasions, as 年賀状 and 暑中見舞い: only the user knows which is meant."""
        occasions = {
            column: flag.occasion
            for column, label in self.labels.items()
            if label.field in ("print", "skip") and (flag := flag_header(self.sample.header[column]))
            if flag.occasion
        }
        by_user = {kind for column, kind in occasions.items() if self.labels[column].doubt < 0}
        in_use = (
            by_user
            or {kind for c, kind in occasions.items() if self.sample.filled[c]}
            or {*occasions.values()}
        )
        for column, kind in occasions.items():
            if in_use != {kind} and self.labels[column].doubt >= 0:
                self.labels[column] = ColumnLabel(UNPRINTED)

    def _doubt_headers(self) -> None:
        """Drops labels that the cells contradict: 法人 may be a tick box, 部門 a code, and 号 a magazine's issue."""
        fields = {label.field for label in self.labels.values()}
        lines = [self.sample.filled[c] for c, label in self.labels.items() if label.field == "address"]
        has_lot = any(mostly(cells, shapes.has_lot) for cells in lines)
        for column, label in self.labels.items():
            may_be_code = label.field in OFFICE_FIELDS or (label.field == "name" and label.doubt > 0)
            if label.doubt >= 0 and (
                (may_be_code and mostly(self.sample.filled[column], _is_mark))
                or (label.field == "go" and "lot" not in fields)
                or (label.field == "lot" and label.doubt > 0 and has_lot)
            ):
                self.labels[column] = ColumnLabel(UNPRINTED)

    def _address(self) -> None:
        starts = self._free(lambda cell: shapes.is_address(cell) or shapes.is_prefecture(cell))
        # A prefecture starts an address only if the rest follows it.
        cities = self._free(shapes.is_municipality)
        leading = [
            c for c in starts if c + 1 in cities and mostly(self.sample.filled[c], shapes.is_prefecture)
        ]
        whole = [c for c in self._free(shapes.is_address) if c - 1 not in leading]
        lots = self._free(shapes.has_lot)
        starts = leading + whole or [c for c in cities if c + 1 in lots or c + 2 in lots][:1]
        if (column := self._only("address", starts)) is None:
            return
        if column in leading:
            self._label(column, ColumnLabel("prefecture"))
            column += 1
        self._label(column, ColumnLabel("address", number=1))

    def _rest_of_address(self) -> None:
        """Labels unknown columns straight after the address: the town and lot that it lacks, then a building."""
        parts = [column for column, label in self.labels.items() if label.field in ADDRESS_PARTS]
        if not parts or "address" in self.settled:
            return
        column, side = max(parts) + 1, self.labels[max(parts)].side
        if not any(mostly(self.sample.filled[part], shapes.has_lot) for part in parts):
            lots = self._free(lambda cell: shapes.has_lot(cell) and not _is_number(cell))
            towns = self._free(lambda cell: shapes.may_be_name(cell) and not shapes.is_full_name(cell))
            if column in towns and column + 1 in lots:
                self._label(column, ColumnLabel("address", side, LAST_LINE))
                column += 1
            for number in range(3):  # 丁目, 番地 and 号 may have a column each
                if column in lots and (not number or mostly(self.sample.filled[column - 1], str.isdecimal)):
                    self._label(column, ColumnLabel("lot", side, number))
                    column += 1
        if not self._has("building") and column in self._free(_is_premises):
            self._label(column, ColumnLabel("building", side))

    def _postal_code(self) -> None:
        """Finds the postal codes. Customer numbers have seven digits too, so it needs hyphens or the address next."""
        start = min((c for c, label in self.labels.items() if label.field in ADDRESS_PARTS), default=None)
        written = self._free(shapes.is_written_code)
        beside = [column for column in self._free(shapes.may_be_code) if column + 1 == start]
        bare = [] if self.sample.has_header else self._free(shapes.is_code)
        if self.sample.has_header:
            beside = [column for column in beside if mostly(self.sample.filled[column], shapes.is_code)]
        found = [column for column in beside if column in written] or written or beside or bare
        if (column := self._only("postal_code", found)) is not None:
            self._label(column, ColumnLabel("postal_code"))

    def _name(self) -> None:
        if self.sample.has_header and self._has("company", "branch"):
            return  # a column of people may as well be the sender's salespeople, and 御中 is never wrong
        filled = self.sample.filled
        names = [column for column in self._free(shapes.may_be_name) if not self._is_category(column)]
        names = [column for column in names if not all(map(shapes.is_kana, filled[column]))] or names
        names = names or self._free(shapes.is_latin_name)
        if full := [column for column in names if mostly(filled[column], shapes.is_full_name)]:
            names = full
        elif len(names) == 2 and names[0] + 1 == names[1] and all(is_half(filled[c]) for c in names):
            self._label(names[0], ColumnLabel("surname"))
            self._label(names[1], ColumnLabel("given_name"))
            return
        if (column := self._only("name", names)) is not None:
            self._label(column, ColumnLabel("name"))

    def _doubt_contact(self) -> None:
        """Refuses 担当者 as the name where an unknown header, such as 社員名, has people too."""
        named = {c: label for c, label in self.labels.items() if label.field in NAME_FIELDS}
        if not named or any(label.doubt != CONTACT for label in named.values()):
            return
        rivals = self._free(lambda cell: shapes.may_be_name(cell) and not shapes.is_kana(cell))
        rivals = [
            c
            for c in rivals
            if mostly(self.sample.filled[c], shapes.is_full_name)
            or self.sample.header[c].endswith(PEOPLE_HEADERS)
        ]
        if rivals and not self._has("company", "branch"):
            raise Refusal("columns_ambiguous", field="name", columns=self.sample.names([*rivals, *named]))

    def _office(self) -> None:
        tests: dict[str, Callable[[str], object]] = {
            "honorific": words.HONORIFICS.__contains__,
            "company": shapes.is_organisation,
            "department": shapes.is_unit,
            "title": lambda cell: cell.endswith(words.TITLES),
        }
        for field, test in tests.items():
            if not self._has(field) and (column := self._only(field, self._free(test))) is not None:
                self._label(column, ColumnLabel(field))

    def _is_category(self, column: int) -> bool:
        """Whether a column holds words such as 男 and 友人, or only a note here and there."""
        cells = self.sample.filled[column]
        if mostly(cells, shapes.is_full_name):
            return False
        sparse = 2 * len(cells) < min(len(self.sample.rows), CONTENT_ROWS)
        return sparse or mostly(cells, words.CATEGORIES.__contains__)

    def _has(self, *fields: str) -> bool:
        present = {label.field for label in self.labels.values() if not label.joint}
        return not (present | self.settled).isdisjoint(fields)

    def _free(self, test: Callable[[str], object]) -> list[int]:
        """The unlabelled columns that mostly pass the test."""
        return [
            c for c, cells in enumerate(self.sample.filled) if c not in self.labels and mostly(cells, test)
        ]

    def _only(self, field: str, columns: list[int]) -> int | None:
        if len({tuple(self.sample.columns[column]) for column in columns}) > 1:
            raise Refusal("columns_ambiguous", field=field, columns=self.sample.names(columns))
        return columns[0] if columns else None

    def _label(self, column: int, label: ColumnLabel) -> None:
        self.labels[column] = label
        self.guessed.append(column)


def is_half(names: list[str]) -> bool:
    """Whether a column holds surnames alone, or given names alone."""
    return (
        bool(names)
        and sum(map(len, names)) <= HALF_A_NAME * len(names)
        and not mostly(names, shapes.is_full_name)
    )


def _is_number(cell: str) -> bool:
    """A postal code, a telephone number or an id, which no lot looks like."""
    return bool(shapes.is_code(cell)) or cell.startswith(("0", "０")) or "@" in cell


def _is_premises(cell: str) -> bool:
    ends_in_room = cell[-3:].isdecimal() and not cell[0].isdecimal() and not cell.isascii()
    return bool(shapes.has_building(cell) or ends_in_room) and not shapes.has_legal_form(cell)


def _is_side(cell: str) -> bool:
    return fold(cell) in words.SIDES


def _is_addressee(cell: str) -> bool:
    return shapes.may_be_name(cell) or shapes.is_organisation(cell)


def _is_mark(cell: str) -> bool:
    text = fold(cell)
    return (text.isdecimal() or marks.is_answer(cell)) and text not in words.NOTHING
