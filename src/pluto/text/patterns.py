"""Regular expressions that are compiled when first used. Together they take longer than a short job does."""

import re
from typing import cast


class _LatePattern:
    """Stands in for a pattern. Each method, once it has been asked for, is the compiled pattern's own."""

    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


SPREADSHEET_ERROR = r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NULL!|NUM!|SPILL!|###)"


def compile_late(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for a pattern that the usual row does not need."""
    return cast("re.Pattern[str]", _LatePattern(pattern, flags))
