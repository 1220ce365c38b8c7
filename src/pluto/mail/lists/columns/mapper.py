"""Works out a table's mapping: from its headers, then from `--column`, then from its cells."""

from itertools import count
from typing import NamedTuple

from pluto.findings import Finding, Refusal
from pluto.mail.lists import marks
from pluto.mail.lists.columns.choosing import Chooser
from pluto.mail.lists.columns.guessing import Guesser
from pluto.mail.lists.columns.labels import (
    UNPRINTED,
    ColumnLabel,
    address_sides,
    has_two_sides,
    header_labels,
    label_of,
)
from pluto.mail.lists.columns.organisations import SECOND_CHOICE
from pluto.mail.lists.columns.overrides import override
from pluto.mail.lists.columns.sample import ListSample
from pluto.mail.lists.columns.shared import column_key, identifies_person, is_remark
from pluto.mail.lists.columns.unread import UnreadColumns
from pluto.mail.lists.columns.vocabulary import squeeze
from pluto.mail.lists.fields import NAME_FIELDS
from pluto.mail.lists.mapping import CLEANED_COLUMNS, Flag, Mapping
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.shapes import is_address, is_person, mostly

# A cleaned.csv is still known after a user has deleted its columns of page numbers.
_CLEANED_SIGNS = {"status", "postal_code", "line1", "line2", "name"}


class MappedColumns(NamedTuple):
    mapping: Mapping
    findings: list[Finding]
    unread: UnreadColumns


def map_sample(sample: ListSample, options: ListOptions) -> MappedColumns:
    """The mapping of a list that is to be mailed. Raises `Refusal` unless it has one clear reading."""
    labels = header_labels(sample.header)
    mapping, findings = _map(sample, labels, options)
    if mapping.status is None:
        _require_fields(sample, mapping)
        _require_one_side(sample, mapping, options)
    if both := [at for at in mapping.printed_columns() if options.prints_as_sender(mapping.header[at])]:
        findings.append(Finding("sender_is_recipient", sample.names(both)))
    unread = UnreadColumns(sample, labels, mapping, options)
    unread.find_notes()
    return MappedColumns(mapping, findings + unread.findings(), unread)


def map_stop_list(sample: ListSample, shared: dict[str, int]) -> tuple[Mapping, list[Finding]]:
    """The mapping of a stop list: addresses alone will do, or names, or the columns `shared` with the list."""
    labels = header_labels(sample.header)
    numbered = any(identifies_person(key) and all(sample.columns[at]) for key, at in shared.items())
    # 理由 or 会員区分 is no column of short names, and beside a customer number 受付担当 is not the customer.
    for column, cells in enumerate(sample.filled if shared else ()):
        is_aside = numbered and is_remark(column_key(sample.header[column]))
        if is_aside or not mostly(cells, lambda cell: is_address(cell) or is_person(cell)):
            labels.setdefault(column, ColumnLabel(UNPRINTED))
    mapping, findings = _map(sample, labels, ListOptions())
    if not (mapping.places or mapping.person.name_columns() or mapping.company or shared):
        raise Refusal("suppress_no_column", columns=sample.names(range(min(sample.width, 40))))
    for each in filter(None, (mapping, mapping.otherwise)):
        each.flags, each.order = [], None  # every entry counts, whatever its flags say
    return mapping, findings


def _map(
    sample: ListSample, labels: dict[int, ColumnLabel], options: ListOptions
) -> tuple[Mapping, list[Finding]]:
    """Changes `labels` to what is finally made of each column."""
    if _CLEANED_SIGNS.issubset(name.lower() for name in sample.header):
        return _map_cleaned(sample, labels, options), []
    findings = _mark_shopify(sample, labels)
    guesser = Guesser(sample, labels, override(labels, options.column, sample))
    guesser.run()
    mapping = _choose(sample, labels)
    if {"", "shipping"} <= set(address_sides(labels)):
        mapping.otherwise = _choose(
            sample, {c: label for c, label in labels.items() if label.side != "shipping"}
        )
        mapping.otherwise.named, mapping.otherwise.flags = mapping.named, mapping.flags
    _carry(sample, mapping, _others(sample, mapping, options))
    if guesser.guessed:
        code = "columns_guessed" if sample.has_header else "columns_guessed_without_header"
        findings.append(Finding(code, sample.names(guesser.guessed)))
    if sample.has_header and guesser.guessed and not any(map(label_of, sample.header)):
        findings.append(Finding("header_assumed", str(sample.header_number)))
    if guesser.unused_buildings:
        findings.append(Finding("building_column_unused", sample.names(guesser.unused_buildings)))
    return mapping, findings


def _mark_shopify(sample: ListSample, labels: dict[int, ColumnLabel]) -> list[Finding]:
    """Labels Name as the order's number, if the table is Shopify's."""
    headers = [squeeze(name) for name in sample.header]
    if "shippingname" not in headers:
        return []
    if "name" in headers:
        labels[headers.index("name")] = ColumnLabel("order")
    return [Finding("name_order_unknown", sample.header[headers.index("shippingname")])]


def _choose(sample: ListSample, labels: dict[int, ColumnLabel]) -> Mapping:
    chooser = Chooser(sample, labels)
    places = chooser.places()
    person, joint = chooser.people()
    return Mapping(
        header=[sample.name(column) for column in range(sample.width)],
        named=_named_width(sample, labels),
        places=places,
        person=person,
        joint=joint,
        company=chooser.series("company"),
        department=chooser.distinct("department", chooser.having("department")),
        title=chooser.series("title"),
        chooser=next((column for column in chooser.having("chooser") if sample.filled[column]), None),
        flags=[
            Flag(column, skips=field == "skip")
            for field in ("print", "skip")
            for column in chooser.having(field)
            if labels[column].doubt < 0 or marks.holds_answers(sample.filled[column])
        ],
        company_may_be_person=any(
            chooser.labels[column].doubt == SECOND_CHOICE for column in chooser.having("company")
        ),
        order=next(iter(chooser.having("order")), None),
        damage=next(iter(chooser.having("damage")), None),
        joint_at_home=has_two_sides(labels),
    )


def _named_width(sample: ListSample, labels: dict[int, ColumnLabel]) -> int:
    """The count of columns up to the last that has a header or a use, or is filled in most rows."""
    if not sample.has_header:
        return max(min(sample.usual_length, sample.width), 1 + max(labels, default=0))
    return 1 + max(
        (
            column
            for column, cells in enumerate(sample.columns)
            if sample.header[column] or column in labels or 2 * sum(map(bool, cells)) > max(len(cells), 4)
        ),
        default=0,
    )


def _require_fields(sample: ListSample, mapping: Mapping) -> None:
    has_address = bool(mapping.places)
    if not (has_address and (mapping.person.name_columns() or mapping.company)):
        code = "name_column_missing" if has_address else "address_column_missing"
        raise Refusal(code, columns=sample.names(range(min(sample.width, 40))))


def _require_one_side(sample: ListSample, mapping: Mapping, options: ListOptions) -> None:
    """Refuses a list in which most rows have two addresses and nothing chooses. A few get a warning each."""
    if options.send_to or mapping.chooser is not None or any(place.usual for place in mapping.places):
        return
    places = [place for place in mapping.places if place.side != "other" and place.kind is None]
    rows = [
        sum(any(sample.columns[column][row] for column in place.columns()) for place in places)
        for row in range(len(sample.rows) if len(places) > 1 else 0)
    ]
    if sum(addresses > 1 for addresses in rows) > rows.count(1):
        firsts = [
            next((c for field, c in place.parts if field == "address"), place.parts[0][1]) for place in places
        ]
        raise Refusal("addresses_ambiguous", columns=sample.names(firsts))


def _map_cleaned(sample: ListSample, labels: dict[int, ColumnLabel], options: ListOptions) -> Mapping:
    """The mapping of a cleaned.csv: its fixed columns and the joint names. The rest were read before."""
    names = [name.lower() for name in sample.header]
    fixed = {name: names.index(name) for name in CLEANED_COLUMNS if name in names}
    others = [column for column in range(sample.width) if column not in fixed.values()]
    carried = {column: label for column, label in labels.items() if column in others}
    labels = {
        c: label
        for c, label in carried.items()
        if _is_joint(label) or label.field in ("print", "skip", "damage")
    }
    labels |= {column: ColumnLabel(name) for name, column in fixed.items()}
    labels |= {fixed["line1"]: ColumnLabel("address"), fixed["line2"]: ColumnLabel("building")}
    override(labels, {key: value for key, value in options.column.items() if _is_fixed(value)}, sample)
    mapping = _choose(sample, labels)
    mapping.status, mapping.joint_at_home = fixed["status"], has_two_sides(carried)
    mapping.remarks = fixed.get("remarks")
    _carry(sample, mapping, others)
    return mapping


def _is_fixed(header: str) -> bool:
    """Whether a `--column` value applies to a cleaned.csv. The first round's may name columns that are gone."""
    return header.strip() in ("", *CLEANED_COLUMNS)


def _is_joint(label: ColumnLabel | None) -> bool:
    if label is None or label.field not in (*NAME_FIELDS, "honorific"):
        return False
    return label.joint or label.number > 1


def _others(sample: ListSample, mapping: Mapping, options: ListOptions) -> list[int]:
    """The columns whose content the fixed columns of cleaned.csv may not hold."""
    person = mapping.person
    held = set(person.columns())
    if person.surname is not None:
        held.discard(person.name)
    places = mapping.places
    if len(places) == 1:
        held.update(places[0].postal_code, places[0].columns())
    always_office = all(place.side != "home" and place.kind is None for place in places)
    if always_office and mapping.chooser is None and not options.omit_company:
        held.update(mapping.company, mapping.department, mapping.title)
    return [
        column
        for column in range(sample.width)
        if column not in held and (sample.header[column] or sample.filled[column] or not sample.whole)
    ]


def _carry(sample: ListSample, mapping: Mapping, others: list[int]) -> None:
    """Names the other columns so that the next round finds the same joint names, and no more."""
    joint = {column for person in mapping.joint for column in person.columns()}
    taken = set(CLEANED_COLUMNS)
    mapping.others = others
    for column in others:
        name = sample.name(column)
        if column in joint and not _is_joint(label_of(name)):
            name = next(
                f"連名{n}" for n in count(1) if f"連名{n}" not in taken and f"連名{n}" not in sample.header
            )
        elif column not in joint and _is_joint(label_of(name)) and sample.filled[column]:
            name = f"source {name}"
        while name.lower() in taken:
            name = f"source {name}"
        taken.add(name.lower())
        mapping.other_names.append(name)
