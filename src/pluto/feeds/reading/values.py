"""A record's nested and repeated parts → flat named texts."""

import re
from collections.abc import Mapping, Sequence

from pluto.feeds.posting import REPEAT

MOST_GAPS = 100_000  # lining up takes the product of items and names
_CONTROLS = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")

NamedTexts = dict[str, str]  # nested names are joined by dots. It has the name REPEAT if any text has that
NamedColumns = dict[str, Sequence[str]]  # several records: under each name, a text for each record


def side_by_side(items: Sequence[NamedTexts]) -> NamedTexts:
    """The items of a list as one. Each name has a text for each item, even if empty, so that they line up."""
    if len(items) == 1:
        return items[0]
    texts: dict[str, list[str]] = {name: [] for item in items for name in item}
    lined_up = len(items) * len(texts) <= MOST_GAPS
    for item in items:
        for name in texts if lined_up else item:
            texts[name].append(item.get(name, "").strip().replace(REPEAT, "\n"))
    return {name: REPEAT.join(parts) if any(parts) else "" for name, parts in texts.items()} | {REPEAT: ""}


def in_columns(records: Mapping[int, NamedTexts], size: int, usual: NamedColumns) -> NamedColumns:
    """`size` records as columns. `records` has some by their index, and `usual` has the others."""
    if not records:
        return usual
    names = set(usual).union(*records.values())
    if len(records) == size:
        return {name: [record.get(name, "") for record in records.values()] for name in names}
    columns = {name: list(usual.get(name) or [""] * size) for name in names}
    for index, record in records.items():
        for name, text in record.items():
            columns[name][index] = text
    return dict(columns)


def without_controls(text: str) -> str:
    """The text as XML could carry it. PostgreSQL cannot store NUL."""
    if not _CONTROLS.search(text) and "\r" not in text:
        return text
    return _CONTROLS.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\v", "\n"))
