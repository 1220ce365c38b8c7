"""Finds the company's column where its header is one of the trade's many, or says nothing."""

import re

from pluto.mail.lists import shapes
from pluto.mail.lists.columns.labels import CONTACT, ColumnLabel, address_sides
from pluto.mail.lists.columns.sample import ListSample
from pluto.mail.lists.columns.vocabulary import mentions
from pluto.mail.lists.fields import NAME_FIELDS
from pluto.mail.lists.shapes import mostly

Labels = dict[int, ColumnLabel]

SECOND_CHOICE = 1  # the doubt of 得意先, which as a company may name a person on some rows
SAME_THROUGHOUT = 4  # a company on this many rows, and no other, is more likely the sender
_is_sentence = re.compile("紹介|勤務|より|から|[。、]").search  # 株式会社架空の紹介


def holds_companies(cells: list[str]) -> bool:
    """Whether a quarter of the filled cells are plainly organisations: many names do not show it."""
    return bool(cells) and 4 * sum(shapes.is_organisation(cell) and cell != "御中" for cell in cells) >= len(
        cells
    )


def label_partners(sample: ListSample, labels: Labels, *, company_is_settled: bool) -> list[int]:
    """Settles 仕入先名, 得意先名 and 出荷先: beside a person's column they are the company, if their cells allow.

    Returns the columns for which that is a guess.
    """
    has_company = company_is_settled or any(
        label.field == "company" and sample.filled[c] for c, label in labels.items()
    )
    partners = [c for c, label in labels.items() if _may_be_company(sample.filled[c], label)]
    people = [c for c, label in labels.items() if label.field in NAME_FIELDS and not label.joint]
    # Beside 担当者 with full names, 得意先 without any holds shops, though none is called 株式会社.
    has_contact = any(
        labels[c].doubt == CONTACT and mostly(sample.filled[c], shapes.is_full_name) for c in people
    )
    guessed = [c for c in labels if has_contact and c not in partners and _may_be_shops(sample, c, labels[c])]
    partners += guessed
    people = [c for c in people if c not in partners]
    # 得意先 is who is written to, and 請求先 or 仕入先 beside it is somebody else.
    partners.sort(
        key=lambda c: (labels[c].side != "shipping", labels[c].field == "partner", labels[c].side != "")
    )
    for column in partners:
        label = labels[column]
        if people and not has_company and _fits(labels, label, [labels[c] for c in people]):
            side = "shipping" if label.side == "shipping" else ""
            labels[column], has_company = ColumnLabel("company", side, doubt=SECOND_CHOICE), True
            for other in partners:  # 得意先名2 is the line under 得意先名1
                if label.number and labels[other]._replace(number=label.number) == label:
                    labels[other] = ColumnLabel("department", number=-1)
        elif (
            (label.field == "partner" or label.side == "billing")
            and partners == [column]
            and not (people or has_company)
        ):
            labels[column] = ColumnLabel("company", doubt=SECOND_CHOICE)
    for column, label in list(labels.items()):
        if column in partners and has_company and people and label.field == "name":
            del labels[column]  # a second company, which is reported as unread
        elif label.field == "partner":
            _settle_lone_partner(labels, column)
    return [column for column in guessed if column in labels and labels[column].field == "company"]


def _settle_lone_partner(labels: Labels, column: int) -> None:
    """Makes a remaining 仕入先 the name, if no other column is. Otherwise it is left unread, and reported so."""
    label = labels.pop(column)
    if not any(
        other.field in (*NAME_FIELDS, "company") and other.doubt < CONTACT and other.number == label.number
        for other in labels.values()
    ):
        labels[column] = label._replace(field="name", doubt=SECOND_CHOICE)


def _may_be_company(cells: list[str], label: ColumnLabel) -> bool:
    if label.doubt < 0 or label.joint:
        return False
    if label.field == "partner":
        return holds_companies(cells) or not mostly(cells, shapes.is_person)
    if label.field in ("name", "given_name", "chooser") and label.side in ("shipping", "billing"):
        return holds_companies(cells) and label.doubt < CONTACT
    if label.field == "name" and label.doubt == SECOND_CHOICE:
        is_name = mostly(cells, lambda cell: shapes.may_be_name(cell) or shapes.is_latin_name(cell))
        return holds_companies(cells) or (bool(cells) and not is_name and not mostly(cells, shapes.has_digit))
    return False


def _may_be_shops(sample: ListSample, column: int, label: ColumnLabel) -> bool:
    cells, is_trade = sample.filled[column], mentions(sample.header[column], "trade")
    is_name = label.field in ("name", "given_name", "chooser") and 0 <= label.doubt < CONTACT
    return (
        is_trade
        and is_name
        and mostly(cells, lambda cell: shapes.may_be_name(cell) and not shapes.is_person(cell))
    )


def _fits(labels: Labels, label: ColumnLabel, people: list[ColumnLabel]) -> bool:
    """Whether the people work at this company. A buyer does not work where the order goes, nor at who pays."""
    sides = address_sides(labels)
    if label.side in ("", *(person.side for person in people)):
        return label.side != "billing" or sides == ["billing"] or "billing" not in sides
    if label.side in sides and len(sides) > 1:
        return False
    return all(person.doubt == CONTACT for person in people) or (
        label.side == "shipping" and "shipping" not in sides
    )


def company_by_cells(sample: ListSample, labels: Labels) -> int | None:
    """The one column with an unknown header that is full of 株式会社, if no column is the company yet."""
    for column, label in labels.items():
        is_addressee = label.field in (*NAME_FIELDS, "branch") and holds_companies(sample.filled[column])
        if is_addressee or (label.field == "company" and sample.filled[column]):
            return None
    found = [
        column
        for column, cells in enumerate(sample.filled)
        if column not in labels
        and mostly(cells, lambda cell: shapes.is_organisation(cell) and not _is_sentence(cell))
        and any(map(shapes.has_legal_form, cells))
        and (len(set(cells)) > 1 or len(cells) < SAME_THROUGHOUT)
        and not mentions(sample.header[column], "third_parties")
    ]
    return found[0] if len(found) == 1 else None
