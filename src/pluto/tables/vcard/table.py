"""Lays the cards of a vCard file out as rows, under the headers of an address book."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pluto.findings import Refusal
from pluto.tables import limits
from pluto.tables.vcard.cards import VCard, VCardLine, read_cards

ADDRESSES = 3  # that have columns; any further ones share a cell
ADDRESS_COLUMNS = ("種別", "郵便番号", "都道府県", "市区町村", "番地", "建物名", "国", "全文")
HEADER = [
    *("姓", "名", "氏名", "敬称", "フリガナ", "会社名", "部署", "役職"),
    *(f"住所 {number} - {name}" for number in range(1, ADDRESSES + 1) for name in ADDRESS_COLUMNS),
    *("ほかの住所", "電話番号", "メールアドレス", "分類", "メモ", "vCardの破損"),
]
PHONETIC = ("X-PHONETIC-LAST-NAME", "X-PHONETIC-FIRST-NAME")
WANTED = {
    *("N", "FN", "ORG", "TITLE", "ADR", "LABEL", "X-ABLABEL", "TEL", "EMAIL", "CATEGORIES", "NOTE"),
    *(*PHONETIC, "SOUND", "SORT-STRING"),
}
KINDS = {
    "home": "自宅",
    "自宅": "自宅",
    "work": "勤務先",
    "勤務先": "勤務先",
    "会社": "勤務先",
    "other": "その他",
}
LAST_PREFERENCE = 101  # PREF goes from 1 to 100

_components = re.compile(r"((?:[^;\\]|\\.?)*+);", re.DOTALL).findall
_ESCAPE = re.compile(r"\\([\\;,:nN])")


class _Adr(NamedTuple):
    """One address of a card, in the order of `ADDRESS_COLUMNS`."""

    kind: str
    postal_code: str = ""
    region: str = ""
    city: str = ""
    street: str = ""
    building: str = ""
    country: str = ""
    label: str = ""


def read_vcards(path: Path) -> Iterator[list[str]]:
    """The header, then a row for each card. The last cell says what is damaged, and is never blank alone."""
    if path.stat().st_size > limits.TEXT_BYTES:
        raise Refusal("table_too_large", limit=f"{limits.TEXT_BYTES >> 30} GB")
    yield HEADER.copy()
    for number, card in enumerate(read_cards(path, WANTED), 1):
        if number > limits.ROWS:
            raise Refusal("table_too_many_rows", limit=f"{limits.ROWS:,}")
        cells = _cells(card)
        yield [*cells, " / ".join(card.damage) or ("" if "".join(cells).strip() else "N, FN, ADR")]


def _cells(card: VCard) -> list[str]:
    lines: dict[str, list[VCardLine]] = {name: [] for name in WANTED}
    for line in card.properties:
        lines[line.name].append(line)

    def every(name: str, between: str) -> str:
        return between.join(filter(None, (_text(line.value).removeprefix("tel:") for line in lines[name])))

    family, given, middle, _, suffix, *_ = _parts(_best(lines["N"]), 5)
    company, *units = _parts(_best(lines["ORG"]), 1)
    whole = _text(_best(lines["FN"]))
    if whole in (company, every("EMAIL", ""), every("TEL", "")):  # what a phone shows for want of a name
        whole = ""
    addresses = _addresses(lines)
    listed = (addresses + [_Adr("")] * ADDRESSES)[:ADDRESSES]
    return [
        *(family, f"{middle} {given}".strip(), "" if middle and family else whole, suffix, _reading(lines)),
        *(company, " ".join(filter(None, units)), _text(_best(lines["TITLE"]))),
        *(cell for address in listed for cell in address),
        " / ".join("".join(address[2:6]) or address.label for address in addresses[ADDRESSES:]),
        *(every("TEL", " / "), every("EMAIL", " / "), every("CATEGORIES", ","), every("NOTE", "\n")),
    ]


def _best(lines: list[VCardLine]) -> str:
    """Version 4.0 may give a value again, as it sounds or in another script."""
    values = [line.value for line in lines if "PHONETIC" not in line.parameters and line.value.strip("; ")]
    in_kanji = (value for value in values if any("\u3400" <= letter <= "\u9fff" for letter in value))
    return next(in_kanji, values[0] if values else "")


def _reading(lines: dict[str, list[VCardLine]]) -> str:
    values = (
        ";".join(_best(lines[name]) for name in PHONETIC),
        *(line.value for line in lines["SOUND"] if "X-IRMC-N" in line.parameters.get("TYPE", "").upper()),
        *(line.value for line in lines["N"] if "PHONETIC" in line.parameters),
        *(line.parameters.get("SORT-AS", "").replace(",", ";") for line in lines["N"]),
        _best(lines["SORT-STRING"]),
    )
    return next(filter(None, (" ".join(filter(None, _parts(value, 1))) for value in values)), "")


def _addresses(lines: dict[str, list[VCardLine]]) -> list[_Adr]:
    """The preferred address first, marked with a star, then the first of each other kind, then the rest."""
    names = {line.group: line.value for line in lines["X-ABLABEL"] if line.group}
    ranked: list[tuple[int, _Adr]] = []
    for line in lines["ADR"]:
        same = line.parameters.get("ALTID")
        twins = [other for other in lines["ADR"] if same and other.parameters.get("ALTID") == same]
        address = _address(line, _kind(line, names))
        if (not twins or line.value == _best(twins)) and any((*address[1:6], address.label)):
            ranked.append((_preference(line), address))
    # A LABEL repeats the ADR of its kind, or of no kind, unless that one lacks its street.
    for line in lines["LABEL"]:
        kind, text = _kind(line, names), _text(line.value)
        own = [
            at
            for at, (_, one) in enumerate(ranked)
            if not one.label and (one.kind == kind or "" in (kind, one.kind))
        ]
        if own:
            rank, address = ranked[own[0]]
            ranked[own[0]] = rank, address._replace(label=text)
        elif text:
            ranked.append((_preference(line), _Adr(kind, label=text)))
    ranked = sorted(dict.fromkeys(ranked), key=lambda pair: pair[0])
    kinds = [address.kind for _, address in ranked]
    addresses = [
        ranked[at][1] for at in sorted(range(len(kinds)), key=lambda at: kinds.index(kinds[at]) != at)
    ]
    if len(ranked) > 1 and ranked[0][0] < ranked[1][0]:
        addresses[0] = addresses[0]._replace(kind=f"* {addresses[0].kind}".strip())
    return addresses


def _address(line: VCardLine, kind: str) -> _Adr:
    box, extended, street, city, region, code, country, *_ = _parts(line.value, 7)
    label = _text(line.parameters.get("LABEL", "").replace("^n", "\n"))
    if not (city or region):  # Android and older phones put the whole address into any one of the first three
        return _Adr(
            kind, code, country=country, label="\n".join(filter(None, (street, extended, box))) or label
        )
    if not street:
        street, extended = extended, ""
    box = f"私書箱{box}号" if box.isdecimal() else box
    return _Adr(kind, code, region, city, street, f"{extended} {box}".strip(), country, label)


def _types(line: VCardLine) -> list[str]:
    return line.parameters.get("TYPE", "").lower().replace(" ", "").split(",")


def _kind(line: VCardLine, group_names: dict[str, str]) -> str:
    """Apple names an address in a line of the same group: _$!<Work>!$_, or the user's own word."""
    words = (*_types(line), group_names.get(line.group, "").strip("_$!<> ").lower())
    return next((KINDS[word] for word in words if word in KINDS), "")


def _preference(line: VCardLine) -> int:
    stated = line.parameters.get("PREF", "")[:3]
    return int(stated) if stated.isdecimal() else 1 if "pref" in _types(line) else LAST_PREFERENCE


def _parts(value: str, least: int) -> list[str]:
    parts = _components(value + " ;") if "\\" in value else value.split(";")
    return list(map(_text, parts)) + [""] * (least - len(parts))


def _text(value: str) -> str:
    if "\\" in value:
        value = _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value)
    return value.replace("\r\n", "\n").strip()
