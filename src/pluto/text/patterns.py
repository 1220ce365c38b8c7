"""Regular expressions that are compiled when first used. Together they take longer than a short job does."""

import re
from typing import cast

_ATTRIBUTES = "search match fullmatch split findall finditer sub subn flags groups groupindex".split()


class _CompiledPattern:
    """Holds a compiled pattern's own methods."""


class _LatePattern:
    """Stands in for a pattern until it is first used, and then turns into a `_CompiledPattern`."""

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        if name not in _ATTRIBUTES:
            raise AttributeError(name)
        compiled = re.compile(self.pattern, self._flags)
        for each in _ATTRIBUTES:
            setattr(self, each, getattr(compiled, each))
        self.__class__ = _CompiledPattern  # type: ignore[assignment]  # `__getattr__` slows every look-up.
        return getattr(compiled, name)


SPREADSHEET_ERROR = r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NULL!|NUM!|SPILL!|###)"


def compile_late(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for a pattern that the usual row does not need."""
    return cast("re.Pattern[str]", _LatePattern(pattern, flags))
