"""The operator's Python function, which sees each posting before it is judged."""

import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from pluto.feeds.posting import ALIGNED_FIELDS, REPEAT
from pluto.feeds.processing.rewrites import Columns
from pluto.feeds.reading.values import without_controls
from pluto.findings import UsageError

_FIELD_NAME = re.compile(r"[a-z][a-z0-9_]*")

PostingFunction = Callable[[dict[str, str]], object]


def from_folder(name: str, folder: Path) -> str:
    """`FILE.py:function` with the whole path of its file. `module:function` stays as it is."""
    place, _, function = name.rpartition(":")
    return f"{(folder / place).absolute()}:{function}" if place.endswith(".py") else name


def load_function(name: str) -> PostingFunction:
    """A file is run afresh, so that a server needs no restart after it is edited."""
    place, _, attribute = name.rpartition(":")
    try:
        if not place:
            raise ValueError("write FILE.py:function or module:function")
        module = _run_file(Path(place)) if place.endswith(".py") else importlib.import_module(place)
        function: PostingFunction = getattr(module, attribute)
        if not callable(function):
            raise TypeError(f"{attribute} is no function")
    except (Exception, SystemExit) as error:
        raise UsageError(
            "rules_function_unusable", name=name, cause=f"{type(error).__name__}: {error}"
        ) from None
    return function


def _run_file(path: Path) -> object:
    name = f"pluto_site_{xxh3_64_hexdigest(bytes(path))}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), module.__dict__)
    return module


def apply_function(
    function: PostingFunction, fields: Iterable[str], columns: Columns, size: int, indexes: Iterable[int]
) -> Iterator[tuple[int, str]]:
    """Change these postings in `columns`. Gives the index of each for which the function failed, and why."""
    empty = dict.fromkeys(fields, "")
    for index in indexes:
        given = empty | {
            field: values[index].replace(REPEAT, "\n") for field, values in columns.items() if values[index]
        }
        posting = dict(given)
        try:
            answer = function(posting)
            changed = _changes(given, posting if answer is None else answer)
        except (Exception, SystemExit) as error:
            yield index, _cause(error)
            continue
        for field, text in changed.items():
            values = columns.get(field) or columns.setdefault(field, [""] * size)
            lined_up = field in ALIGNED_FIELDS and REPEAT in values[index]
            values[index] = text.replace("\n", REPEAT) if lined_up else text


def _changes(given: dict[str, str], posting: object) -> dict[str, str]:
    if not isinstance(posting, Mapping):
        raise ValueError(f"the function returned {type(posting).__name__}, not a posting")
    changes = {field: "" for field, text in given.items() if text and field not in posting}
    for field, value in posting.items():
        if field in given and value is given[field]:
            continue
        if not (isinstance(field, str) and _FIELD_NAME.fullmatch(field)):
            raise ValueError(f"the function set {field!r}, which is no name for a field")
        if not isinstance(value, str | int | float | Decimal | date | None):
            raise ValueError(f"the function set {field} to {type(value).__name__}, not to text")
        changes[field] = "" if value is None else without_controls(str(value).encode().decode()).strip()
    return changes


def _cause(error: BaseException) -> str:
    """The advertiser reads it, so only a ValueError's words are shown: others can quote a password."""
    if type(error) is ValueError:
        return str(error).encode(errors="replace").decode()
    frame = traceback.extract_tb(error.__traceback__)[:2][-1]
    return f"{type(error).__name__} ({Path(frame.filename).name}:{frame.lineno})"
