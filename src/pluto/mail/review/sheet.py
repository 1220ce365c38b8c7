"""The format of `review.xlsx`: the visible columns, and the state that a hidden sheet carries to the next run."""

import base64
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

from pluto.mail.records import Row
from pluto.mail.selection import OptOuts, Unit

FORMAT = "pluto-review-1"
ROWS_SHEET, STATE_SHEET = "review", "pluto"
MAX_REVIEW_ROWS = 100_000
MAX_STATE_BYTES = 1 << 30
CELL_LENGTH = 1000  # what the table reader takes
BETWEEN_NAMES = "/"
# The headers of a Japanese workbook. An English one, and any that version 0.1.0 wrote, has the keys.
JAPANESE_HEADERS = {
    "row": "行", "accept": "判定", "status": "状態", "message": "確認すること", "found": "元の値",
    "suggested": "修正後・修正案", "postal_code": "郵便番号", "line1": "住所", "line2": "建物名", "company": "会社名",
    "department": "部署", "title": "役職", "name": "氏名", "honorific": "敬称", "joint_names": "連名",
    "joint_honorifics": "連名の敬称", "check": "照合用", "list": "名簿",
}  # fmt: skip


class Cells(NamedTuple):
    """The columns that a reviewer may edit."""

    postal_code: str
    line1: str
    line2: str
    company: str
    department: str
    title: str
    name: str
    honorific: str
    joint_names: str
    joint_honorifics: str


class Fix(msgspec.Struct, array_like=True):
    """What a reviewer did to a row."""

    cells: Cells | None  # None if untouched
    accepted: bool
    code_typed: bool  # the postal code is the reviewer's own
    declined: bool = False  # the row is not to print


class Carried(msgspec.Struct):
    """`carried` from the last round, `to-carry` for the next: so no fix and no exclusion is lost between them."""

    fingerprint: int = 0
    dedupe: Unit | None = None
    optouts: OptOuts = msgspec.field(default_factory=OptOuts)
    fixes: dict[int, Fix] = {}  # by row id
    lists: list[str] = []  # their names, if there are several


def fingerprint(rows: list[Row]) -> int:
    """A hash of these rows' numbers and cells. Blocks combine by XOR, so their size does not matter."""
    combined = 0
    for row, cells in rows:
        combined ^= xxh3_64_intdigest("\x1f".join(cells).rstrip("\x1f").encode(), row)
    return combined


def seal(row: int, cells: Sequence[str]) -> str:
    """The hidden `check` cell. It shows whether the row number, the code or any other cell was changed."""
    text = "\x1f".join(" ".join(cell.split()) for cell in cells)  # a spreadsheet may rewrite white space
    return f"r{row}:{cells[0]}:{xxh3_64_intdigest(text.encode()):x}"


def pack(carried: Carried) -> list[str]:
    text = base64.b64encode(zlib.compress(msgspec.msgpack.encode(carried), 1)).decode()
    return [FORMAT, *(text[start : start + CELL_LENGTH] for start in range(0, len(text), CELL_LENGTH))]


def unpack(cells: Iterable[str]) -> Carried:
    """Raises `ValueError` unless `pack` made the cells."""
    version, *parts = cells
    if version != FORMAT:
        raise ValueError(version)
    try:
        data = zlib.decompressobj().decompress(base64.b64decode("".join(parts)), MAX_STATE_BYTES)
        return msgspec.msgpack.decode(data, type=Carried)
    except (zlib.error, msgspec.DecodeError) as error:
        raise ValueError(error) from None
