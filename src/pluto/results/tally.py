"""Counts findings by cause and keeps the first few of each, so a report stays small for any job."""

from typing import NamedTuple

import msgspec

from pluto.findings import Level

EXAMPLES = 20
EXAMPLE_LENGTH = 200


class Example(NamedTuple):
    row: int  # 0 for the whole file
    found: str
    suggested: str


class TalliedCause(msgspec.Struct):
    code: str
    level: Level
    count: int = 0
    examples: list[Example] = []


class Tally(msgspec.Struct):
    """Add findings, and merge tallies, in the order of their rows."""

    causes: dict[str, TalliedCause] = {}

    def add(self, row: int, level: Level, code: str, found: str, suggested: str) -> None:
        cause = self.causes.get(code) or self.causes.setdefault(code, TalliedCause(code, level))
        cause.count += 1
        if cause.count <= EXAMPLES:
            cause.examples.append(Example(row, found[:EXAMPLE_LENGTH], suggested[:EXAMPLE_LENGTH]))

    def merge(self, later: "Tally") -> None:
        for code, more in later.causes.items():
            cause = self.causes.setdefault(code, TalliedCause(code, more.level))
            cause.count += more.count
            cause.examples = (cause.examples + more.examples)[:EXAMPLES]

    def worst_first(self) -> list[TalliedCause]:
        return sorted(self.causes.values(), key=lambda cause: (-cause.level, -cause.count, cause.code))

    def by_level(self) -> dict[str, int]:
        return {
            str(level): sum(cause.count for cause in self.causes.values() if cause.level == level)
            for level in Level
            if level < Level.CRITICAL
        }
