"""Reads papers from their data files."""

import re
import tomllib
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from pluto.findings import UsageError
from pluto.layout.geometry import Box
from pluto.text import decode, fold_tight

FOLDER = Path(__file__).with_name("bundled")
_LARGEST = 100_000  # bytes

Direction = Literal["vertical", "horizontal"]
BoxName = Literal[
    "recipient",
    "window",
    "barcode",
    "sender",
    "postage",
    "marks",
    "logo",
    "text",
    "number",
    "heading",
    "service",
]
Length = Annotated[float, Meta(gt=0, le=2000)]
Distance = Annotated[float, Meta(ge=0, le=2000)]
Count = Annotated[int, Meta(ge=1, le=50)]
TypeSize = Annotated[float, Meta(ge=4, le=100)]


class CodeFrame(Struct, frozen=True, forbid_unknown_fields=True):
    """Seven boxes for a postal code, measured inside their lines."""

    lefts: Annotated[tuple[Distance, ...], Meta(min_length=7, max_length=7)]
    top: Distance
    box: tuple[Length, Length]
    printed: bool = True  # whether the stock usually comes with them

    def boxes(self, right: float = 0, down: float = 0) -> list[Box]:
        return [Box(left + right, self.top + down, *self.box) for left in self.lefts]


class Sizes(Struct, frozen=True, forbid_unknown_fields=True):
    """The largest type for each kind of line, and the floor that lines shrink to."""

    address: TypeSize
    company: TypeSize
    name: TypeSize
    floor: TypeSize
    sender: TypeSize = 9


class Orientation(Struct, frozen=True, forbid_unknown_fields=True):
    """The paper as it is held for one direction of writing."""

    size: tuple[Length, Length]
    type: Sizes
    boxes: dict[BoxName, Box]
    name_at: Distance | None = None
    code: CodeFrame | None = None
    sender_code: CodeFrame | None = None
    postmark: Box | None = None
    keep_clear: tuple[Box, ...] = ()
    slide: tuple[Distance, Distance] = (0, 0)


class Labels(Struct, frozen=True, forbid_unknown_fields=True):
    """How labels lie on their sheet."""

    sheet: tuple[Length, Length]
    grid: tuple[Count, Count]
    first: tuple[Distance, Distance]
    pitch: tuple[Length, Length]


class Paper(Struct, frozen=True, forbid_unknown_fields=True):
    """A card, an envelope, an insert or one label of a sheet."""

    format: Literal[1]
    title: dict[Literal["ja", "en"], str]
    direction: Direction
    margin: tuple[Distance, Distance] = (4, 4)
    aliases: tuple[str, ...] = ()
    folded: bool = False
    labels: Labels | None = None
    vertical: Orientation | None = None
    horizontal: Orientation | None = None

    @property
    def orientations(self) -> dict[Direction, Orientation]:
        both: dict[Direction, Orientation | None] = {"vertical": self.vertical, "horizontal": self.horizontal}
        return {direction: held for direction, held in both.items() if held}


def load_paper(name: str) -> Paper:
    """A bundled paper by its name or part number, or the user's own by its path."""
    if not name.lower().endswith(".toml"):
        return _bundled(paper_file(name))
    try:
        if not Path(name).is_file() or Path(name).stat().st_size > _LARGEST:
            raise UsageError("paper_missing", path=name)
        return _read(Path(name), decode(Path(name).read_bytes()))
    except (OSError, UnicodeError) as error:
        raise UsageError("paper_unreadable", path=name, reason=error) from None


def paper_file(name: str) -> Path:
    """Where a bundled paper is kept."""
    key = re.sub(r"^a[-‐−ー]?one[-‐−ー_]?", "", fold_tight(name))
    if key.isalnum() and key.isascii() and len(key) < 30 and (FOLDER / f"{key}.toml").is_file():
        return FOLDER / f"{key}.toml"
    names = {
        fold_tight(alias): own for own, paper in bundled_papers().items() for alias in (own, *paper.aliases)
    }
    if key not in names:
        raise UsageError(
            "paper_unknown", name=name, near=(get_close_matches(key, names, 1, 0) or ["hagaki"])[0]
        )
    return FOLDER / f"{names[key]}.toml"


@cache
def bundled_papers() -> dict[str, Paper]:
    """By name: cards and envelopes, then label sheets."""
    paths = sorted(FOLDER.glob("*.toml"), key=lambda path: (path.stem.isdigit(), path.stem))
    return {path.stem: _bundled(path) for path in paths}


@cache
def _bundled(path: Path) -> Paper:
    return _read(path, path.read_text("utf-8"))


def _read(path: Path, text: str) -> Paper:
    try:
        table = tomllib.loads(text)
        # What stands at the top of the file holds for both directions.
        shared = {key: table.pop(key) for key in Orientation.__struct_fields__ if key in table}
        for direction in ("vertical", "horizontal"):
            if isinstance(table.get(direction), dict):
                table[direction] = _merged(shared, table[direction])
        return msgspec.convert(table, Paper, strict=False)
    except (RecursionError, ValueError, msgspec.ValidationError) as error:
        raise UsageError("paper_unreadable", path=path, reason=error) from None


def _merged(shared: dict[str, object], own: dict[str, object]) -> dict[str, object]:
    merged = shared | own
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(common := shared.get(key), dict):
            merged[key] = common | value
    return merged
