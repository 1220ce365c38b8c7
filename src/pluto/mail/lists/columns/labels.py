"""What one header says about its column."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from pluto.mail.lists.columns.flag_headers import flag_header
from pluto.mail.lists.columns.vocabulary import header_words, mentions, squeeze
from pluto.mail.lists.fields import ADDRESS_PARTS, NAME_FIELDS, OFFICE_FIELDS, PLACE_FIELDS, REGION
from pluto.text import fold

UNPRINTED = "unprinted"

LONGEST_HEADER = 60
LAST_NUMBER = 20
CONTACT = 2  # the doubt of 担当者
NOTED = 3  # the doubt that a header gains if it is known only without its note
_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|<[^<>]*>|※.*|例\s*[:)].*")
_GOOGLE_GROUP = re.compile(r"(?:address|住所) (\d+) - (.*)")
# The same after a program has respelt it: address_1_postal_code.
_RESPELT_GROUP = re.compile(
    r"address(\d+)(label|type|formatted|street|city|pobox|region|postalcode|country|extendedaddress)"
)
_GROUP_FIELDS = {
    "label": "kind",
    "type": "kind",
    "種別": "kind",
    "formatted": "formatted",
    "全文": "formatted",
}
_CODE_HALVES = {"上3桁": "1", "前3桁": "1", "前半": "1", "下4桁": "2", "後4桁": "2", "後半": "2", "7桁": ""}


class ColumnLabel(NamedTuple):
    """What a header means: 自宅住所2 is ("address", "home", 2). Of two rivals, that with less doubt is used."""

    field: str
    side: str = ""
    number: int = 0
    joint: bool = False
    doubt: int = 0


class _Word(NamedTuple):
    kind: str  # "field", "side", "number" or "filler"
    value: str
    doubt: int = 0


@lru_cache(maxsize=4096)
def label_of(header: str) -> ColumnLabel | None:
    """The header's label, or None if it says nothing known. Lines after the first may be instructions."""
    text = fold(header[: 10 * LONGEST_HEADER])
    if group := _GOOGLE_GROUP.fullmatch(text) or _RESPELT_GROUP.fullmatch(squeeze(text)):
        label = ColumnLabel(_GROUP_FIELDS[group[2]]) if group[2] in _GROUP_FIELDS else label_of(group[2])
        return (label or ColumnLabel(UNPRINTED))._replace(side=f"address {group[1]}")
    first, *rest = text.splitlines() or [""]
    label, flag = _parse(text), flag_header(text)
    if flag and not (label and label.field == "chooser"):
        return ColumnLabel(flag.field)
    if label and label.field != UNPRINTED:
        return label
    # 氏名 above (カナ) is a reading, but a sentence of instructions may mention anything.
    if mentions(first + "".join(line for line in rest[:1] if len(line) <= 8), "unprinted"):
        return ColumnLabel(UNPRINTED)
    if not (label := _parse(first)) and (label := _parse(_NOTE.sub("", first))):
        label = label._replace(doubt=label.doubt + NOTED)
    return None if label and label.field == "print" else label  # its note is not the usual legend


def header_labels(header: list[str]) -> dict[int, ColumnLabel]:
    """The label of each column whose header is known."""
    return {column: label for column, name in enumerate(header) if name and (label := label_of(name))}


def address_sides(labels: dict[int, ColumnLabel]) -> list[str]:
    """The sides that have an address of their own."""
    fields = ("address", "city", "town", "lot", "formatted")
    return list(dict.fromkeys(label.side for label in labels.values() if label.field in fields))


def has_two_sides(labels: dict[int, ColumnLabel]) -> bool:
    """Whether there is a company's address and another, as in an address book."""
    sides = address_sides(labels)
    return "company" in sides and len(sides) > 1


def _parse(text: str) -> ColumnLabel | None:
    text = squeeze(text)
    for half, number in _CODE_HALVES.items():
        text = text.replace(half, number)
    words = _segment(text) if len(text) <= LONGEST_HEADER else None
    if not words:
        return None
    fields = [word.value for word in words if word.kind == "field"]
    sides = list(dict.fromkeys(word.value for word in words if word.kind == "side"))
    numbers = [int(word.value) for word in words if word.kind == "number"]
    doubt = max(word.doubt for word in words)
    if UNPRINTED in fields:
        return ColumnLabel(UNPRINTED)
    if numbers and numbers[0] > LAST_NUMBER:  # 住所2025
        numbers, doubt = [], doubt + NOTED
    if {"home", "company"} <= set(sides):
        return ColumnLabel("chooser")
    fields = _without_owner(fields, text, doubt)
    if "company" in sides and _names_only(text, fields):
        fields, doubt = ["company"], 0
    if "company" in sides and len(sides) > 1:  # お届け先会社名
        sides.remove("company")
    side = sides[0] if sides else ""
    joint = "joint" in fields
    field = _main_field([field for field in fields if field != "joint"]) or ("name" if joint else "")
    if not field:
        if numbers or not side:
            return None
        # The header is only a side, as 送付先 is: the cells will show what it means.
        return ColumnLabel("print") if side == "print" else ColumnLabel("chooser", side)
    return ColumnLabel(field, side, numbers[0] if numbers else 0, joint, doubt)


def _without_owner(fields: list[str], text: str, doubt: int) -> list[str]:
    """The fields without a first that only says whose the rest is, as in 法人住所 and 仕入先担当者."""
    owner, *rest = fields or [""]
    if owner == "partner":
        return [owner] if _names_only(text, rest) else rest
    is_owned = bool(rest) and (rest[0] in PLACE_FIELDS or (rest[0] == "name" and doubt == CONTACT))
    return rest if owner == "company" and is_owned else fields


def _names_only(text: str, fields: list[str]) -> bool:
    """Whether the rest of a header says no more than "name": true of 勤務先名, but not of 勤務先住所."""
    return fields in ([], ["given_name"]) or (fields == ["name"] and text.endswith(("name", "名称")))


def _main_field(fields: list[str]) -> str:
    """The field that a run of words such as 住所 + 建物 + 名 comes to."""
    others = [field for field in fields if field not in NAME_FIELDS]
    if not others:
        halves = set(fields) - {"name"}
        return halves.pop() if len(halves) == 1 else "name" if fields else ""
    if others[0] == "postal_code" and "address" in others:  # both in one cell
        return "address"
    if others[0] in OFFICE_FIELDS and fields[-1] == "name" and others == ["title"] and len(fields) > 1:
        return "name" if fields[0] == "title" else "title"  # 役職・氏名
    specific = [field for field in others if field != "address"] or others
    if len(set(specific)) > 1 and specific[0] in ADDRESS_PARTS:
        if specific[0] == "chome":
            return "lot"
        if specific[0] in REGION and specific[-1] not in REGION:  # 市区町村・番地
            return "town" if specific[0] == "town" else "address"
        if specific[0] == "prefecture":  # 都道府県・市区町村
            return "city"
    return specific[0]


def _segment(text: str) -> list[_Word] | None:
    """The text as known words, preferring long ones."""
    vocabulary = _vocabulary()
    tails: dict[int, list[_Word]] = {len(text): []}
    for start in reversed(range(len(text))):
        for end in tails:  # the furthest first
            piece = text[start:end]
            if word := _Word("number", piece) if piece.isdecimal() else vocabulary.get(piece):
                tails[start] = [word, *tails[end]]
                break
    return tails.get(0)


@cache
def _vocabulary() -> dict[str, _Word]:
    data = header_words()
    words = dict.fromkeys(data["words"]["filler"], _Word("filler", ""))
    tables = (
        ("sides", "side", 0),
        ("fields", "field", 0),
        ("second_choice", "field", 1),
        ("third_choice", "field", CONTACT),
    )
    for table, kind, doubt in tables:
        for value, spellings in data[table].items():
            words |= dict.fromkeys(spellings, _Word(kind, value, doubt))
    return words
