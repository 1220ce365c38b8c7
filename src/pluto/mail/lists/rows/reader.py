"""Turns the cells of a row into a recipient. All that the mapping decides is decided once."""

import re
from collections.abc import Callable
from itertools import zip_longest

from msgspec.structs import replace

from pluto.findings import Finding
from pluto.mail.lists import marks
from pluto.mail.lists.mapping import NONE, Mapping, NameColumns
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.orders import REPEATS_ROW
from pluto.mail.lists.rows import damage, extra_cells, honorifics
from pluto.mail.lists.rows.fast_path import with_fast_path
from pluto.mail.lists.rows.people import between_people
from pluto.mail.lists.rows.places import PlaceReader, choose_place
from pluto.mail.lists.rows.recipient import Recipient, make_recipient, tidy
from pluto.text import fold

_LEFT_OUT = ("print_flag_off", "order_item_repeated", "excluded_earlier")


def recipient_reader(mapping: Mapping, options: ListOptions) -> Callable[[list[str]], Recipient]:
    """A function from a row's cells to its recipient. It never raises, and threads may share it."""
    rows = RowReader(mapping, options)
    read = with_fast_path(rows.read, mapping, options)
    if mapping.otherwise is None:
        return read
    otherwise, shipping = recipient_reader(mapping.otherwise, options), rows.places[0]
    blank = [""] * len(mapping.header)
    return lambda cells: (read if shipping.is_filled(cells + blank) else otherwise)(cells)


class RowReader:
    def __init__(self, mapping: Mapping, options: ListOptions) -> None:
        self.mapping, self.options = mapping, options
        self.places = [PlaceReader(place) for place in mapping.places]
        self.width = len(mapping.header)

    def read(self, cells: list[str]) -> Recipient:
        mapping = self.mapping
        findings: list[Finding] = []
        if cells and cells[-1].startswith(REPEATS_ROW):
            findings.append(Finding("order_item_repeated", cells[mapping.order], cells[-1][1:]))
            cells = cells[:-1]
        shifted = self._shifted(cells, findings) if len(cells) > mapping.named else ""
        cells = cells + [""] * max(1, self.width + 1 - len(cells))

        place, side = choose_place(self.places, cells, cells[mapping.chooser], self.options.send_to, findings)
        code, address = place.read(cells, findings) if place else ("", [""])
        name, honorific = self._name(cells, mapping.person, findings), cells[mapping.person.honorific]
        company, department, title = (
            " ".join([tidy(cells[column]) for column in columns]) if columns else ""
            for columns in (mapping.company, mapping.department, mapping.title)
        )
        if side == "home" and name:
            company = department = title = ""
        at_office = mapping.joint_at_home and tidy(company + department + title)
        joint = self._joint(cells, findings) if mapping.joint and not at_office else []

        status = fold(cells[mapping.status])
        if cells[mapping.damage] and (mapping.status == NONE or status == "held"):
            findings.append(Finding("card_damaged", cells[mapping.damage]))
        if mapping.status == NONE:
            for flag in mapping.flags:
                if finding := marks.judge(flag, mapping.header[flag.column], cells[flag.column]):
                    findings.append(finding)
        elif status == "printed" and not honorific.strip():
            honorific = honorifics.NONE
        recipient = make_recipient(
            code, address, company, department, title, name, honorific, joint, self.options
        )
        if status == "excluded":
            findings.append(Finding("excluded_earlier"))
        elif status == "held":
            findings += [
                finding for finding in self._still_held(cells, recipient) if finding not in recipient.findings
            ]
        if shifted:
            recipient = replace(recipient, name=f"{recipient.name} {damage.SHIFT_MARK}{shifted}".strip())
        if not findings:
            return recipient
        excluded = any(finding.code in _LEFT_OUT for finding in findings)
        return replace(recipient, excluded=excluded, findings=(*findings, *recipient.findings))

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

    def _name(self, cells: list[str], person: NameColumns, findings: list[Finding]) -> str:
        whole = cells[person.name]
        if person.surname == NONE:
            return whole.strip()
        surname, given = tidy(cells[person.surname]), tidy(cells[person.given_name])
        halves = f"{surname} {given}".strip()
        if not (whole := tidy(whole)):
            return halves
        if not (surname and given):
            return whole
        if not (surname in whole and given in whole):
            findings.append(Finding("names_disagree", whole, halves))
        return halves

    def _joint(self, cells: list[str], findings: list[Finding]) -> list[tuple[str, str]]:
        joint: list[tuple[str, str]] = []
        for person in self.mapping.joint:
            # Some programs fill in the family's surname for people who do not exist.
            if not (cells[person.name].strip() or cells[person.given_name].strip()):
                continue
            names = between_people(self._name(cells, person, findings))
            asked = re.split("[/／、,，;；・\n]", cells[person.honorific])[: len(names)]
            joint += zip_longest(names, asked, fillvalue=asked[0] if len(asked) == 1 else "")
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
