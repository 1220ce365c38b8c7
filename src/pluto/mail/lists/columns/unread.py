"""Reports the columns that are not read although they seem to matter: marks, names, companies, addresses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from pluto.findings import Finding
from pluto.mail.lists import marks, notes, shapes, words
from pluto.mail.lists.columns.guessing import PEOPLE_HEADERS
from pluto.mail.lists.columns.labels import UNPRINTED, ColumnLabel
from pluto.mail.lists.columns.organisations import holds_companies
from pluto.mail.lists.columns.sample import CONTENT_ROWS, ListSample, Row
from pluto.mail.lists.columns.vocabulary import mentions
from pluto.mail.lists.mapping import Mapping
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.shapes import mostly
from pluto.text import fold, fold_tight

_is_date = re.compile(r"\d{4}|\d\d?[/月]").match


class UnreadColumns:
    """The columns that a mapping leaves unused, but for those that the user has said to ignore."""

    def __init__(
        self, sample: ListSample, labels: dict[int, ColumnLabel], mapping: Mapping, options: ListOptions
    ) -> None:
        self._sample, self._labels, self._mapping, self._options = sample, labels, mapping, options
        used = {*mapping.fields(), mapping.damage, *(place.kind for place in mapping.places)}
        used |= {column for column, label in labels.items() if label.field == "ignore"}
        candidates = mapping.others if mapping.status is not None else range(sample.width)
        self.columns = [column for column in candidates if column not in used]
        self._codes = {column: self._judge(column, sample.columns[column]) for column in self.columns}
        # A column that is blank or the same all through the sample may show what it is further down.
        self._watched = [
            column
            for column in self.columns
            if column < mapping.named and not self._codes[column] and len(set(sample.columns[column])) == 1
        ]

    def find_notes(self) -> None:
        """Gives the mapping its columns of notes."""
        mapping = self._mapping
        codes = {c: notes.note_code(self._sample.header[c]) for c in self.columns if c < mapping.named}
        for each in filter(None, (mapping, mapping.otherwise)):
            each.notes = [column for column, code in codes.items() if not code]
            each.note_marks = [(column, code) for column, code in codes.items() if code]

    def findings(self) -> list[Finding]:
        """What the sample shows."""
        return self._as_findings(self._codes)

    def watch(self, rows: Iterator[Row], findings: list[Finding]) -> Iterator[Row]:
        """The same rows. Once they have run out, `findings` gains what the sample did not show."""
        return self._watching(rows, findings) if self._watched else rows

    def _watching(self, rows: Iterator[Row], findings: list[Finding]) -> Iterator[Row]:
        later: dict[int, list[str]] = defaultdict(list)
        usual = {column: self._sample.columns[column][0] for column in self._watched}
        pick, expected = itemgetter(*usual), itemgetter(*usual)(usual)
        for row in rows:
            if usual and pick(cells := row[1]) != expected:
                for column in [column for column, text in usual.items() if cells[column].strip() != text]:
                    later[column].append(cells[column].strip())
                    if len(later[column]) == CONTENT_ROWS:  # enough to judge it by
                        del usual[column]
                        if usual:
                            pick, expected = itemgetter(*usual), itemgetter(*usual)(usual)
            yield row
        columns = self._sample.columns
        findings += self._as_findings(
            {at: self._judge(at, [columns[at][0], *seen]) for at, seen in later.items()}
        )

    def _as_findings(self, codes: dict[int, str]) -> list[Finding]:
        columns: dict[str, list[int]] = defaultdict(list)
        for column, code in codes.items():
            columns[code].append(column)
        return [Finding(code, self._sample.names(each)) for code, each in columns.items() if code]

    def _judge(self, column: int, cells: list[str]) -> str:
        """The code of the finding for one column, or ""."""
        header, label = self._sample.header[column], self._labels.get(column)
        filled = [cell for cell in cells if cell][:CONTENT_ROWS]
        if not filled or self._mapping.status is not None:  # the first round has reported them
            return ""
        if _may_stop_mail(header, label, filled) and not self._options.prints_as_sender(header):
            return "stop_column_unused"
        if marks.holds_marks(cells):
            is_count = mentions(header, "counts") and all(
                cell.isascii() or cell.isdecimal() for cell in filled
            )
            return "" if is_count or mentions(header, "known_ticks") else "mark_column_unused"
        if not (kind := _kind_of(header, filled)) or self._repeats_printed(column):
            return ""
        if self._options.prints_as_field(header):
            return ""
        is_explained = label and (
            label.field == UNPRINTED or label.side or not label.doubt
        )  # 旧住所, 請求先名
        return "column_not_printed" if is_explained else f"{kind}_column_unused"

    def _repeats_printed(self, column: int) -> bool:
        """Whether every cell of the sample is printed from other columns, as 姓名 is from 姓 and 名."""
        columns = self._sample.columns
        rows = zip(columns[column], *(columns[at] for at in self._mapping.printed_columns()), strict=True)
        return any(columns[column]) and all(
            set(fold_tight(cell)) <= set(fold_tight("".join(printed)) + "様〒,")
            for cell, *printed in rows
            if cell
        )


def _may_stop_mail(header: str, label: ColumnLabel | None, filled: list[str]) -> bool:
    """A column such as 喪中 or 退会日 with a mark in some row, or a flag whose words are unknown."""
    if label and label.field in ("print", "skip"):  # a date under 印刷 is a record of the last mailing
        return label.field == "skip" or not all(map(_is_date, filter(marks.is_marked, filled)))
    is_stop = notes.note_code(header) or any(word in fold(header) for word in words.STOPS)
    return bool(is_stop) and any(map(marks.is_marked, filled))


def _kind_of(header: str, filled: list[str]) -> str:
    if mostly(filled, shapes.is_address):
        return "address"
    if holds_companies(filled):
        return "company"
    is_of_people = header.endswith(PEOPLE_HEADERS) and mostly(filled, _may_be_full_name)
    is_reading = all(map(shapes.is_kana, filled))
    return "name" if (is_of_people or mostly(filled, shapes.is_person)) and not is_reading else ""


def _may_be_full_name(cell: str) -> bool:
    return len(cell) > 2 and shapes.may_be_name(cell) and cell not in words.CATEGORIES
