"""Applies `--column`, which replaces what the headers say."""

import re

from pluto.findings import UsageError
from pluto.mail.lists.columns.labels import UNPRINTED, ColumnLabel, address_sides, label_of
from pluto.mail.lists.columns.sample import ListSample, letter
from pluto.mail.lists.columns.vocabulary import squeeze
from pluto.mail.lists.fields import ADDRESS_PARTS, FIELDS, NAME_FIELDS, PLACE_FIELDS, PREMISES
from pluto.mail.lists.marks import marks_opt_outs
from pluto.text import fold

BY_USER = -1  # less doubt than any header leaves
_SEPARATOR = re.compile("[+＋,、]")


def named_headers(overrides: dict[str, str]) -> set[str]:
    """What may be headers among the values, so that a header row of unknown words is found."""
    names = {name for value in overrides.values() for name in (value, *_SEPARATOR.split(value))}
    return {name for name in names if not re.fullmatch(r"[a-z]?|\d+", squeeze(name))}


def override(labels: dict[int, ColumnLabel], overrides: dict[str, str], sample: ListSample) -> set[str]:
    """Changes the labels, and returns the fields that the user has settled."""
    chosen = {field_named(key): _columns(value, sample) for key, value in overrides.items()}
    before = dict(labels)
    for field, columns in chosen.items():
        for column, label in before.items():
            # Naming a column of 喪中 must not let mail go to those under DM不可.
            if columns and field in ("print", "skip") and marks_opt_outs(sample.header[column]):
                continue
            if _is_replaced(label, field, [before.get(column) for column in columns]):
                labels[column] = ColumnLabel(UNPRINTED)

    # Naming 会社住所 chooses the company's side, so that its postal code comes along.
    sides = [before[c].side if c in before else "" for c in chosen.get("address", ())][:1]
    for column, label in labels.items():
        whole_side = label.side == "shipping"  # a shipping name goes with its address
        if (
            sides
            and (label.field in (*PLACE_FIELDS, "formatted") or whole_side)
            and label.side not in _companions(sides[0], before)
        ):
            labels[column] = ColumnLabel(UNPRINTED)

    for field, columns in chosen.items():
        for number, column in enumerate(columns, 1):
            side = before[column].side if column in before and field in PLACE_FIELDS else ""
            side = sides[0] if sides and field in PLACE_FIELDS else side
            if field == "joint":
                labels[column] = ColumnLabel("name", "", number, True, BY_USER)
            elif field == "name" and len(columns) == 2:
                labels[column] = ColumnLabel(NAME_FIELDS[number], doubt=BY_USER)
            else:
                labels[column] = ColumnLabel(field, side, number, doubt=BY_USER)
    return set(chosen) - {"ignore"}


def _companions(side: str, labels: dict[int, ColumnLabel]) -> set[str]:
    """The sides whose columns go with this side's address: 郵便番号 does, unless it has an address of its own."""
    return {side} | {"", "shipping"}.difference(address_sides(labels))


def _is_replaced(label: ColumnLabel, field: str, chosen: list[ColumnLabel | None]) -> bool:
    if field == "joint":
        return label.joint or (label.field in (*NAME_FIELDS, "honorific") and label.number > 1)
    if label.joint:
        return False
    if field == "company":
        return label.field == "company" or (label.field == "branch" and not chosen)
    if field == "name":
        return label.field in NAME_FIELDS and label.number <= 1
    if field in NAME_FIELDS:
        return label.field in (field, "name") and label.number <= 1
    if field == "address" and len(chosen) > 1:
        return label.field in ADDRESS_PARTS and label.field not in PREMISES
    if field == "address":  # 住所1 keeps 住所2 behind it
        continued = bool(chosen and chosen[0] and chosen[0].field == "address" and chosen[0].number <= 1)
        return label.field == "address" and not (continued and label.number > 1)
    return label.field == field


def field_named(key: str) -> str:
    """The field that a key of `--column` stands for: its own name, or a header such as 氏名."""
    name = fold(key).replace("-", "_")
    if name in FIELDS:
        return name
    label = label_of(key)
    if label is None or label.field not in FIELDS or label.number:
        raise UsageError("column_field_unknown", field=key, fields=", ".join(FIELDS))
    return "joint" if label.joint else label.field


def _columns(value: str, sample: ListSample) -> list[int]:
    """The columns that a value names. An empty one names none, which switches the field off."""
    if not value.strip():
        return []
    names = [value] if _headed(value, sample) else _SEPARATOR.split(value)
    return [_column(name, sample) for name in names]


def _headed(name: str, sample: ListSample) -> list[int]:
    exact = [column for column, header in enumerate(sample.header) if header and header == name.strip()]
    return exact or [
        column
        for column, header in enumerate(sample.header)
        if header and squeeze(name) and squeeze(name) in (squeeze(header), squeeze(header.splitlines()[0]))
    ]


def _column(name: str, sample: ListSample) -> int:
    columns = _headed(name, sample) or [
        column
        for column in range(sample.width)
        if fold(name).upper().strip("列") in (letter(column), str(column + 1))
    ]
    if not columns:
        raise UsageError("column_not_found", column=name, columns=sample.names(range(sample.width)))
    if len(columns) > 1:
        raise UsageError("column_name_repeated", column=name, columns=sample.names(columns))
    return columns[0]
