"""A record's nested and repeated parts → flat named texts."""

import re
from collections.abc import Sequence

from pluto.feeds.posting import REPEAT

MOST_GAPS = 100_000  # lining up takes the product of items and names
_CONTROLS = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")

NamedTexts = dict[str, str]  # nested names are joined by dots. It has the name REPEAT if any text has that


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


def without_controls(text: str) -> str:
    """The text as XML could carry it. PostgreSQL cannot store NUL."""
    if not _CONTROLS.search(text) and "\r" not in text:
        return text
    return _CONTROLS.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\v", "\n"))
