"""Reads e-Stat's list of municipal mergers (廃置分合等情報), and follows it to today's municipalities."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import dropwhile

from pluto.address.postal.rows import MergerRow
from pluto.findings import Refusal
from pluto.text import fold_tight, fold_width

_COLUMNS = (
    "標準地域コード",
    "都道府県",
    "政令市・郡・支庁・振興局等",
    "市区町村",
    "廃置分合等施行年月日",
    "改正事由",
)
_CODE = re.compile("[0-9]{4,5}")  # A spreadsheet drops Hokkaido's zero.
_DATE = re.compile(r"(\d{4})\D(\d\d?)\D(\d\d?)(?!\d)")
_MENTION = r"[(、](\d{5})\)"  # 戸田村(22323), 須玉町(すたまちょう、19403)
_BECOMES = "に編入|を新設|に[市町]制施行|に名称変更|への政令|に再編|に(?:郡の)?区域変更"
_SUCCESSOR = re.compile(rf"{_MENTION}(?=(?:、[^()、]+区\(\d{{5}}\))*(?:{_BECOMES}))")
_SUCCESSOR_BY_NAME = re.compile(r"合併し、([^()、]+)を新設")  # It keeps the code of its namesake.


def is_merger_header(cells: list[str]) -> bool:
    """Whether this is the header of e-Stat's list, even if columns were left out of the download."""
    return not {_COLUMNS[0], _COLUMNS[-1]}.isdisjoint(map(fold_tight, cells))


def read_merger_rows(table: Iterable[list[str]], name: str) -> list[MergerRow]:
    """The rows of the table in the file called `name`."""
    lines = dropwhile(lambda line: not is_merger_header(line[1]), enumerate(table, 1))
    header = list(map(fold_tight, next(lines)[1]))
    if missing := [column for column in _COLUMNS if column not in header]:
        raise Refusal("merger_column_missing", name=name, column=missing[0])
    places = [header.index(column) for column in _COLUMNS]
    rows = []
    for line, cells in lines:
        if not any(map(str.strip, cells)):
            continue
        code, prefecture, county, city, day, reason = (
            fold_width("".join(cells[at : at + 1])).strip() for at in places
        )
        date = _DATE.match(day)
        if not (_CODE.fullmatch(code) and prefecture and (county or city) and date and reason):
            raise Refusal("merger_row_unknown", name=name, line=line)
        day = "-".join(part.zfill(2) for part in date.groups())
        rows.append(MergerRow(code.zfill(5), prefecture, county, city, day, reason))
    if not rows:
        raise Refusal("merger_row_unknown", name=name, line=2)
    return rows


def successors(rows: list[MergerRow]) -> Iterator[tuple[MergerRow, list[MergerRow]]]:
    """Each row, with the rows of the municipalities that hold its land at the end of all later changes."""
    by_code: dict[str, list[MergerRow]] = defaultdict(list)
    heirs: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        by_code[row.code].append(row)
        heirs[row.code] |= _heirs(row) - {row.code}
    for row in rows:
        reached, waiting = set(), [row.code]
        while waiting:
            reached.add(code := waiting.pop())
            waiting += heirs[code] - reached
        yield row, [last for code in sorted(reached) if not heirs[code] for last in by_code[code]]


def _heirs(row: MergerRow) -> set[str]:
    """The codes that this row's municipality passes into. One that only gives up a part (分離) goes on."""
    heirs: set[str] = set()
    for sentence in row.reason.splitlines():
        codes = re.findall(_MENTION, sentence)
        if row.code not in codes or "分離" in sentence or ("区の再編" in sentence and not row.name):
            continue
        after = _SUCCESSOR.findall(sentence)
        if named := _SUCCESSOR_BY_NAME.search(sentence):
            after = re.findall(rf"(?:^|、){re.escape(named[1])}{_MENTION}", sentence)
        elif (
            "区域変更" in sentence
        ):  # 鳳至郡穴水町(17421)、門前町(17422)が鳳珠郡穴水町(17461)、門前町(17462)に…
            after = re.findall(re.escape(row.name) + _MENTION, sentence)[-1:]
        if row.code not in after:
            heirs.update(after)
    return heirs
