"""The settings of one `[[element]]` of a ticket: a text, a picture or a code in a box."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from pluto.findings import UsageError
from pluto.layout.geometry import Box
from pluto.layout.piece import Ink, Side
from pluto.text import fold

Symbology = Literal["qr", "code39", "code128", "nw7"]
KINDS = ("text", "image", *get_args(Symbology))
LEAST_SIZE = 6.0  # points

_FILE_NAME = re.compile(r"[/\\]|\.[A-Za-z]\w{1,4}$")  # fonts/brush, brush.ttf
_NAMED_INKS: dict[str, Ink] = {"black": "black", "red": "red", "blue": "blue", "white": (0, 0, 0, 0)}
_NAMED_INKS |= dict(zip("黒赤青白", list(_NAMED_INKS.values()), strict=True))
_ALIGNS = {
    "left": "start",
    "top": "start",
    "centre": "center",
    "middle": "center",
    "right": "end",
    "bottom": "end",
}


def _numbers(value: object) -> object:
    return re.split(r"[\s,、]+", fold(value).strip("[]")) if isinstance(value, str) else value


def _choice(value: object) -> object:
    return _ALIGNS.get(fold(value), fold(value)) if isinstance(value, str) else value


def _font(value: object) -> object:
    return Path(value) if isinstance(value, str) and _FILE_NAME.search(value) else value


Font = Annotated[str | Path, AfterValidator(_font)]  # a font's name, or its file


def _each_a_tuple(when: object) -> object:
    if not isinstance(when, dict):
        return when
    return {str(key).strip(): one if isinstance(one, list | tuple) else [one] for key, one in when.items()}


def read_ink(color: str | tuple[float, ...]) -> Ink:
    """A name, `#rrggbb`, three numbers to 255 (RGB) or four to 100 (CMYK). Numbers up to 1 are shares of that."""
    if isinstance(color, str):
        text = fold(color)
        if text in _NAMED_INKS:
            return _NAMED_INKS[text]
        if re.fullmatch("#(?:[0-9a-f]{3}){1,2}", text):
            digits = text[1:] if len(text) == 7 else "".join(digit * 2 for digit in text[1:])
            return _ink([byte / 255 for byte in bytes.fromhex(digits)])
        color = tuple(map(float, re.findall(r"[^\s,%()]+", re.sub("^(?:rgb|cmyk)", "", text))))
    full = 1 if max(color, default=0) <= 1 else 255 if len(color) == 3 else 100
    if len(color) not in (3, 4) or not all(0 <= part <= full for part in color):
        raise ValueError("write #rrggbb, [r, g, b] to 255, or [c, m, y, k] to 100")
    return _ink([part / full for part in color])


def _ink(shares: list[float]) -> Ink:
    """RGB black would print in four inks."""
    return "black" if shares in ([0, 0, 0], [0, 0, 0, 1]) else tuple(shares)


class Element(BaseModel):
    """Lengths are in millimetres and type sizes in points."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )

    side: Annotated[Side, BeforeValidator(_choice)] = Field(default="front", description="The side it is on.")
    box: Annotated[Box, BeforeValidator(_numbers)] = Field(description="Left, top, width and height.")
    when: Annotated[dict[str, tuple[str, ...]], BeforeValidator(_each_a_tuple)] = Field(
        default={},
        description='Only on rows that have one of these values in each column; "*" is any but blank.',
    )

    text: str | None = Field(default=None, description="Text that wraps in the box.")
    image: Path | None = Field(default=None, description="A PDF or an image.")
    qr: str | None = Field(default=None, description="The content of a QR code.")
    code39: str | None = Field(default=None, description="The content of a Code 39 barcode.")
    code128: str | None = Field(default=None, description="The content of a Code 128 barcode.")
    nw7: str | None = Field(default=None, description="The content of an NW-7 (Codabar) barcode.")

    size: float = Field(default=10, ge=4, le=200, description="The size of the text.")
    min_size: float = Field(
        default=LEAST_SIZE, ge=4, le=200, description="It shrinks to this size; past that, the row is held."
    )
    direction: Annotated[Literal["vertical", "horizontal"], BeforeValidator(_choice)] = Field(
        default="horizontal", description="The direction of writing."
    )
    align: Annotated[Literal["start", "center", "end"], BeforeValidator(_choice)] = Field(
        default="start", description="Where each line lies along the box; also left, right, top and bottom."
    )
    anchor: Annotated[Literal["start", "center", "end"], BeforeValidator(_choice)] = Field(
        default="start", description="Where the lines together lie across the box."
    )
    leading: float = Field(default=1.5, ge=1, le=4, description="From one line to the next, in ems.")
    font: Font | None = Field(default=None, description="A font's name or file; unset, that of the address.")
    color: str | tuple[float, ...] = Field(
        default="black", description="Of text and codes: #rrggbb, [r, g, b] to 255, or [c, m, y, k] to 100."
    )
    fit: Annotated[Literal["contain", "cover"], BeforeValidator(_choice)] = Field(
        default="contain", description="A picture shows whole, or covers the box and is cropped."
    )
    page: int = Field(default=1, ge=1, description="The page of a PDF.")
    correction: Annotated[Literal["l", "m", "q", "h"], BeforeValidator(_choice)] = Field(
        default="m", description="A QR code's level of error correction."
    )

    @property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, kind) is not None)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(KINDS)}")
        if not (min(self.box[2:]) > 0 and all(abs(length) < 10_000 for length in self.box)):
            raise ValueError("box: write [left, top, width, height] in mm")
        try:
            read_ink(self.color)
        except ValueError:
            raise ValueError("color: write #rrggbb, [r, g, b] to 255, or [c, m, y, k] to 100") from None
        return self


def read_elements(tables: object) -> object:
    """A ticket's tables as elements. Raises `UsageError` with the number of the first that is wrong."""
    if not isinstance(tables, list | tuple):
        return tables
    return [_read_element(number, table) for number, table in enumerate(tables, 1)]


def _read_element(number: int, table: object) -> Element:
    if isinstance(table, dict):
        table = {
            fold(str(key)).replace("-", "_").replace("colour", "color"): one for key, one in table.items()
        }
        for key in sorted(table.keys() - Element.model_fields.keys()):
            close = get_close_matches(key, Element.model_fields, 1, 0)[0]
            raise UsageError("element_key_unknown", part=f"element {number}", key=key, close=close)
    try:
        return Element.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"][:1]), first["msg"].removeprefix("Value error, ")])
        raise UsageError("element_invalid", part=f"element {number}", cause=cause) from None
