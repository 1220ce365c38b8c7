"""Turns the cells of a row into a recipient. All that the mapping decides is decided once."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from operator import itemgetter

from msgspec.structs import replace

from pluto.findings import Finding
from pluto.mail.lists import marks, notes, shapes
from pluto.mail.lists.mapping import Mapping, NameColumns, cell
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.orders import REPEATS_ROW
from pluto.mail.lists.rows import damage, extra_cells, honorifics
from pluto.mail.lists.rows.cleaning import tidy
from pluto.mail.lists.rows.people import between_people
from pluto.mail.lists.rows.places import PlaceReader, choose_place
from pluto.mail.lists.rows.recipient import Recipient, build_recipient
from pluto.text import fold

_LEFT_OUT = ("print_flag_off", "order_item_repeated", "excluded_earlier")
_between_honorifics = re.compile("[/／、,，;；・\n]").split


def recipient_reader(mapping: Mapping, options: ListOptions) -> Callable[[list[str]], Recipient]:
    """A function from a row's cells to its recipient. It never raises, and threads may share it."""
    rows = RowReader(mapping, options)
    if mapping.otherwise is None:
        return rows.read
    otherwise, shipping = recipient_reader(mapping.otherwise, options), rows.places[0]
    blank = [""] * len(mapping.header)
    return lambda cells: (rows.read if shipping.is_filled(cells + blank) else otherwise)(cells)


class RowReader:
    """Reads every row of one list. A step for a kind of column that the list lacks costs one test."""

    def __init__(self, mapping: Mapping, options: ListOptions) -> None:
        self.mapping, self.options = mapping, options
        self.places = [PlaceReader(place) for place in mapping.places]
        is_fixed = len(self.places) == 1 and mapping.chooser is None and mapping.places[0].kind is None
        self._only_place = self.places[0] if is_fixed else None
        self._whole_name = mapping.person.name if mapping.person.surname is None else None
        self._office = [_joined(columns) for columns in (mapping.company, mapping.department, mapping.title)]
        self._has_office = bool(mapping.company or mapping.department or mapping.title)
        joint = [column for person in mapping.joint for column in person.name_columns()]
        self._joint_cells = itemgetter(*joint) if joint else None
        self._note_text = _all_text(mapping.notes) if mapping.notes else None
        has_signs = mapping.damage is not None or mapping.status is not None
        self._has_remarks = has_signs or bool(mapping.flags or mapping.notes or mapping.note_marks)

    def read(self, cells: list[str], fitted: bool = False) -> Recipient:
        """The row's recipient. `fitted`: it has a cell for every column, and any extra cells have been judged."""
        mapping = self.mapping
        if len(cells) != mapping.named and not fitted:
            return self._read_ragged(cells)
        of_row: list[Finding] = []
        of_values: list[Finding] = []

        if place := self._only_place:
            side = place.place.side
        else:
            choice = cell(cells, mapping.chooser)
            place, side = choose_place(self.places, cells, choice, self.options.send_to, of_row)
        code, address = place.read(cells, of_row, of_values) if place else ("", ("",))

        person = mapping.person
        name = _name(cells, person, of_row) if self._whole_name is None else cells[self._whole_name]
        honorific = "" if person.honorific is None else cells[person.honorific]
        company = department = title = ""
        if self._has_office and not (side == "home" and name.strip()):
            companies, departments, titles = self._office
            company, department, title = companies(cells), departments(cells), titles(cells)
            if (
                mapping.company_may_be_person
                and not (name + department).strip()
                and shapes.is_person(tidy(company))
            ):
                company, name = "", company
        joint: Sequence[tuple[str, str]] = ()
        if self._joint_cells and any(self._joint_cells(cells)):
            at_office = mapping.joint_at_home and tidy(tidy(company) + tidy(department) + tidy(title))
            joint = () if at_office else self._joint(cells, of_row)

        status = self._read_remarks(cells, of_row) if self._has_remarks else ""
        if status == "printed" and not honorific.strip():
            honorific = honorifics.NONE
        recipient = build_recipient(
            code, address, company, department, title, name, honorific, joint, self.options, of_values
        )
        if status == "held":
            of_row += [finding for finding in self._still_held(cells, recipient) if finding not in of_values]
        return _with_findings(recipient, of_row) if of_row else recipient

    def _read_ragged(self, cells: list[str]) -> Recipient:
        """Reads a row that has fewer or more cells than the header."""
        mapping, findings = self.mapping, list[Finding]()
        if mapping.order is not None and len(cells) > mapping.named and cells[-1].startswith(REPEATS_ROW):
            findings.append(Finding("order_item_repeated", cells[mapping.order], cells[-1][1:]))
            cells = cells[:-1]
        shifted = self._shifted(cells, findings) if len(cells) > mapping.named else ""
        recipient = self.read(cells + [""] * (len(mapping.header) - len(cells)), fitted=True)
        if shifted:
            recipient = replace(recipient, name=f"{recipient.name} {damage.SHIFT_MARK}{shifted}".strip())
        return _with_findings(recipient, findings)

    def _read_remarks(self, cells: list[str], findings: list[Finding]) -> str:
        """Judges the row's flags and notes. Returns its status, if the list is a cleaned.csv."""
        mapping = self.mapping
        is_cleaned = mapping.status is not None
        status = fold(cell(cells, mapping.status)) if is_cleaned else ""
        if mapping.damage is not None and cells[mapping.damage] and (status == "held" or not is_cleaned):
            findings.append(Finding("card_damaged", cells[mapping.damage]))
        if status == "excluded":
            findings.append(Finding("excluded_earlier"))
        if status == "excluded" or not is_cleaned:
            for flag in mapping.flags:
                if finding := marks.judge(flag, mapping.header[flag.column], cells[flag.column]):
                    findings.append(finding)
        for column, code in mapping.note_marks:
            if cells[column] and marks.is_marked(cells[column]):
                findings.append(Finding(code, f"{mapping.header[column]}: {cells[column][: notes.SHOWN]}"))
        if self._note_text and (text := self._note_text(cells)) and notes.may_hold_note(text):
            findings += notes.find_notes((mapping.header[at], cells[at]) for at in mapping.notes)
        return status

    def _shifted(self, cells: list[str], findings: list[Finding]) -> str:
        """What was pushed to the end, if the row's cells are not under their headers."""
        mapping = self.mapping
        extra = [cell for cell in map(tidy, cells[mapping.named :]) if cell]
        if extra_cells.has_shifted(cells, mapping) if extra else extra_cells.may_have_shifted(cells, mapping):
            findings.append(Finding("row_shifted", ",".join(cells).rstrip(",")))
            return " ".join(extra) or tidy(cells[mapping.named - 1]) or "?"
        if extra:
            findings.append(Finding("row_has_surplus", ",".join(extra)))
        return ""

    def _joint(self, cells: list[str], findings: list[Finding]) -> list[tuple[str, str]]:
        joint: list[tuple[str, str]] = []
        for person in self.mapping.joint:
            whole = "" if person.name is None else cells[person.name]
            if person.surname is None:
                if not (whole := whole.strip()):
                    continue
            elif whole.strip() or cell(cells, person.given_name).strip():
                whole = _name(cells, person, findings)
            else:  # some programs fill in the family's surname for people who do not exist
                continue
            names = [whole] if whole.isalpha() else between_people(whole)
            asked = [""] if person.honorific is None else _between_honorifics(cells[person.honorific])
            if len(names) == 1:
                joint.append((whole, asked[0]))
            else:
                joint += zip_longest(names, asked[: len(names)], fillvalue="" if asked[1:] else asked[0])
        return joint

    def _still_held(self, cells: list[str], recipient: Recipient) -> list[Finding]:
        """Damage that cleaned.csv shows less plainly than the source did, in a row that was held."""
        findings: list[Finding] = []
        if not any(finding.code == "lot_is_date" for finding in recipient.findings):
            for text in ("".join(recipient.address), *recipient.address):
                if not findings:
                    damage.check_lot(text, findings, held_before=True)
        for flag in self.mapping.flags:
            finding = marks.judge(flag, self.mapping.header[flag.column], cells[flag.column])
            if finding and finding.code == "print_flag_unclear":
                findings.append(finding)
        return findings


def _joined(columns: list[int]) -> Callable[[list[str]], str]:
    """A function that gives a row's text in these columns, such as 部署名1 and 部署名2."""
    if len(columns) == 1:
        return itemgetter(columns[0])
    return lambda cells: " ".join([tidy(cells[column]) for column in columns]) if columns else ""


def _all_text(columns: list[int]) -> Callable[[list[str]], str]:
    pick = itemgetter(*columns)
    return pick if len(columns) == 1 else lambda cells: "\n".join(pick(cells)).strip()


def _name(cells: list[str], person: NameColumns, findings: list[Finding]) -> str:
    """The name, from 姓 and 名 where the row has both."""
    if person.surname is None:
        return cell(cells, person.name)
    surname, given = tidy(cells[person.surname]), tidy(cell(cells, person.given_name))
    halves = f"{surname} {given}".strip()
    if person.name is None or not (whole := tidy(cells[person.name])):
        return halves
    if not (surname and given):
        return whole
    if not (surname in whole and given in whole):
        findings.append(Finding("names_disagree", whole, halves))
    return halves


def _with_findings(recipient: Recipient, findings: list[Finding]) -> Recipient:
    excluded = recipient.excluded or any(finding.code in _LEFT_OUT for finding in findings)
    return replace(recipient, excluded=excluded, findings=(*findings, *recipient.findings))
