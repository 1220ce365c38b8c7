"""Paths past the 260 characters at which Windows stops, unless an administrator has lifted that limit."""

import ntpath
import sys
from collections.abc import Callable
from pathlib import Path

LONGEST_PLAIN = 140  # leaves room for the names that a job adds under its output folder
_VERBATIM, _DEVICE = "\\\\?\\", "\\\\.\\"


def path_form(*paths: Path) -> Callable[[Path], Path]:
    """What to apply to each of a job's paths. All get the same form, so that they can still be compared."""
    if sys.platform == "win32" and any(len(str(path.resolve())) > LONGEST_PLAIN for path in paths):
        return lambda path: Path(verbatim(ntpath.realpath(path)))
    return lambda path: path


def verbatim(absolute: str) -> str:
    r"""`C:\a` → `\\?\C:\a`, and `\\server\share` → `\\?\UNC\server\share`: the forms that have no such limit."""
    if absolute.startswith((_VERBATIM, _DEVICE)):
        return absolute
    return _VERBATIM + (f"UNC{absolute[1:]}" if absolute.startswith("\\\\") else absolute)
