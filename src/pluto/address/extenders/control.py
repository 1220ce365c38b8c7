"""Extends a place name by fixed rules: to the first digit or the next space, but over spaces before 字 names."""

from pluto.text import compile_late

_NAME = compile_late(r"(?:\s*+[大小]?字\s*+|[^\d\s])*+")


def extend(text: str, start: int) -> int:
    name = _NAME.match(text, start)
    return name.end() if name else start
