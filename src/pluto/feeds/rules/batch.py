"""Some postings, field by field.

A step that runs down one field of many postings is several times faster than all steps run for each posting.
"""

from collections import defaultdict
from collections.abc import Iterable

from pluto.findings import Finding


class Batch:
    """The fields and findings of some postings, each known by its index. A value that a posting lacks is empty."""

    def __init__(self, columns: dict[str, list[str]], size: int) -> None:
        self.columns, self.size = columns, size
        self.findings: defaultdict[int, list[Finding]] = defaultdict(list)
        self.dropped: dict[tuple[int, str], str] = {}  # an index and a field → the placeholder that it held

    def __getitem__(self, field: str) -> list[str]:
        if field not in self.columns:
            self.columns[field] = [""] * self.size
        return self.columns[field]

    def given(self) -> list[str]:
        """The fields that any posting has."""
        return [field for field, values in self.columns.items() if any(values)]

    def lacking(self, field: str) -> list[int]:
        return [] if all(self[field]) else [index for index, value in enumerate(self[field]) if not value]

    def containing(self, text: str, fields: Iterable[str]) -> set[int]:
        """The postings that have the text in one of these fields."""
        columns = [self[field] for field in fields if text in "".join(self[field])]
        return {index for values in columns for index, value in enumerate(values) if text in value}

    def joined(self, fields: Iterable[str]) -> list[str]:
        """For each posting, a line for each of these fields that it has."""
        columns = [self[field] for field in fields] or [[""] * self.size]
        if all(map(all, columns)):
            return list(map("\n".join, zip(*columns, strict=True)))
        return ["\n".join(filter(None, values)) for values in zip(*columns, strict=True)]

    def note(self, index: int, code: str, found: str) -> None:
        self.findings[index].append(Finding(code, found))
