"""The rewrites of a rules file: replace, map, default and derive."""

import re
from collections.abc import Callable, Sequence
from html import escape

import msgspec

from pluto.feeds.posting import REPEAT
from pluto.text import fold

_FIELD = re.compile(r"\{([a-z][a-z0-9_]*)\}")

Columns = dict[str, list[str]]  # a field → each posting's value


class Rewrite(msgspec.Struct, forbid_unknown_fields=True, rename={"replacement": "with"}):
    """One change to a field. It has exactly one of `replace`, `map`, `default` and `derive`."""

    field: str
    replace: str | None = None  # a pattern
    replacement: str = ""
    map: dict[str, str] | None = None
    default: str | None = None
    derive: str | None = None  # like `default`, a text with {field}s
    when: dict[str, str] = {}  # a field → a pattern that it must have

    def reads(self) -> list[str]:
        """The fields that it depends on."""
        return [self.field, *self.when, *_FIELD.findall(f"{self.default} {self.derive}")]

    def check(self) -> None:
        """Raises `ValueError`."""
        if sum(action is not None for action in (self.replace, self.map, self.default, self.derive)) != 1:
            raise ValueError("give one of replace, map, default and derive")
        if self.replacement and self.replace is None:
            raise ValueError("`with` needs `replace`")
        try:
            re.compile(self.replace or "").sub(self.replacement, "")
            for pattern in self.when.values():
                re.compile(pattern)
        except (re.error, IndexError) as error:
            raise ValueError(error) from None


def apply_rewrites(rewrites: Sequence[Rewrite], columns: Columns, size: int) -> None:
    """In the order of the file, so that each sees what the earlier ones have made."""
    for rewrite in rewrites:
        for field in rewrite.reads():
            columns.setdefault(field, [""] * size)
        chosen: Sequence[int] = range(size)
        for field, pattern in rewrite.when.items():
            matches, values = re.compile(pattern).search, columns[field]
            chosen = [index for index in chosen if matches(values[index])]
        values, template = (
            columns[rewrite.field],
            rewrite.derive if rewrite.default is None else rewrite.default,
        )
        if template is None:
            change = _change(rewrite)
            for index in chosen:  # each of several workplaces is changed by itself
                values[index] = REPEAT.join([change(part).strip() for part in values[index].split(REPEAT)])
        else:
            for index in chosen:
                if rewrite.default is None or not values[index]:
                    values[index] = _filled(template, columns, index, as_html=rewrite.field == "description")


def _change(rewrite: Rewrite) -> Callable[[str], str]:
    if rewrite.map is not None:
        table = {fold(old): new for old, new in rewrite.map.items()}
        return lambda value: table.get(fold(value), value)
    pattern = re.compile(rewrite.replace or "")
    return lambda value: pattern.sub(rewrite.replacement, value)


def _filled(template: str, columns: Columns, index: int, *, as_html: bool) -> str:
    def value(found: re.Match[str]) -> str:
        text = columns[found[1]][index].partition(REPEAT)[0]
        return escape(text) if as_html and found[1] != "description" else text

    return _FIELD.sub(value, template).strip()
