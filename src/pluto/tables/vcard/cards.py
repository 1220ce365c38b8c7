"""Streams the cards of a vCard file: unfolds its lines, decodes their values, and notes what is damaged.

Each value may have a charset of its own, and a fold may fall inside a character, so lines are joined as bytes.
They are held as Latin-1 text until then.
"""

import binascii
import codecs
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from pluto.findings import Refusal
from pluto.tables import limits
from pluto.text import ENCODINGS

BEGIN, END = "BEGIN:VCARD", "END:VCARD"
UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
UTF_8_MARK = codecs.BOM_UTF8.decode("latin_1")
SPACE = " \t\r\n\x1a\0"
SHOWN = 80  # characters of a damaged line

GROUP = r"(?:[A-Za-z0-9_-]+\.)?"  # item1.
NAME = r"(?!https?:)[A-Za-z][A-Za-z0-9_-]*"  # ADR
PARAMETERS = r'(?:;(?:[^:"]|"[^"]*")*+)?'  # ;TYPE="home,pref";CHARSET=UTF-8
_head = re.compile(f"({GROUP})({NAME})({PARAMETERS}):").match
_parameters = re.compile(r';\s*(?:([A-Za-z0-9-]+)\s*=)?((?:[^;"]|"[^"]*")*)').findall
_starts_card = re.compile(r"^\s*(?:BEGIN:VCARD|VERSION:[234]\.[01])\s*$", re.IGNORECASE | re.MULTILINE).match
_is_base64 = re.compile(r"[A-Za-z0-9+/=]+").fullmatch
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # UTF-7 can give half a surrogate pair
_LINE_BYTES = [name for name in ENCODINGS if name != "utf_16"]


class VCardLine(NamedTuple):
    """One line of a card: item1.ADR;TYPE=HOME:;;若林1-2-3. The value still has its backslash escapes."""

    group: str
    name: str
    parameters: dict[str, str]  # TYPE has all the types, bare ones too, parted by commas
    value: str


class VCard(NamedTuple):
    properties: list[VCardLine]
    damage: list[str]  # the lines that are missing, or that cannot be read


def is_vcard(head: bytes) -> bool:
    """Whether a file with these first bytes starts a card."""
    text = head.decode("utf_16" if head.startswith(UTF_16_MARKS) else "utf_8_sig", "replace")
    return bool(_starts_card(text.replace("\r", "\n")))


def read_cards(path: Path, wanted: Collection[str]) -> Iterator[VCard]:
    """Every card, with its `wanted` properties. A card that lacks its first or last line is still a card."""
    card: VCard | None = None
    previous, inner = "", 0
    for line in _whole_lines(path, wanted):
        mark = line.value.strip(SPACE).upper() if line.name in ("BEGIN", "END") else ""
        if inner or (mark == "VCARD" and line.name == "BEGIN" and previous == "AGENT"):  # a card in a card
            inner += (mark == "VCARD") * (1 if line.name == "BEGIN" else -1)
        elif mark == "VCARD" and line.name == "BEGIN":
            if card:
                yield _decoded(card, END)
            card = VCard([], [])
        elif mark == "VCARD":
            if card:
                yield _decoded(card)
            card = None
        else:
            card = card or VCard([], [BEGIN])
            if line.name in wanted or not line.name:
                card.properties.append(line)
        previous = "" if line.name == "AGENT" and line.value.strip(SPACE) else line.name
    if card:
        yield _decoded(card, END)


def _whole_lines(path: Path, wanted: Collection[str]) -> Iterator[VCardLine]:
    """Each property with its lines joined. A line that is no property has no name. Photos are never held."""
    name, parameters = "", dict[str, str]()
    parts: list[str] = []
    size, quoted = 0, False
    for line in _lines(path):
        if quoted and parts[-1].endswith("=") and line.upper() not in (BEGIN, END):  # a soft line break
            parts[-1] = parts[-1][:-1]
            more = line.removeprefix(" ") if line.startswith(" =") else line
        elif not line.strip(SPACE):
            continue
        elif parts and line[0] in " \t" and line.strip().upper() not in (BEGIN, END):
            more = line[1:]
        elif parts and name and not _head(line) and _is_loose_text(name, parameters, line):
            more = "\n" + line
        else:
            if parts:
                yield _property("".join(parts))
            parts, size, more = [], 0, line.lstrip(SPACE)
            name = ""
        if name and name not in wanted:
            parts[1:] = [more[-1:]]
            continue
        parts.append(more)
        if (size := size + len(more)) > limits.LINE_CHARACTERS and name:
            raise Refusal("table_line_too_long", limit=f"{limits.LINE_CHARACTERS:,}")
        if not name and size <= limits.CELL_CHARACTERS + len(more):  # the fold may come before the colon
            _, name, parameters, _ = _property("".join(parts))
            quoted = parameters.get("ENCODING", "").upper() == "QUOTED-PRINTABLE"
    if parts:
        yield _property("".join(parts))


def _is_loose_text(name: str, parameters: dict[str, str], line: str) -> bool:
    """Some programs do not indent the further lines of a note or a picture."""
    return name == "NOTE" or (
        parameters.get("ENCODING", "").upper() in ("B", "BASE64") and bool(_is_base64(line))
    )


def _lines(path: Path) -> Iterator[str]:
    """The lines without their ends. A very long one comes in parts, as if it were folded."""
    with path.open("rb") as start:
        is_utf_16 = start.read(2) in UTF_16_MARKS
    with path.open(encoding="utf_16" if is_utf_16 else "latin_1", errors="replace") as file:
        indent = ""
        for line in iter(partial(file.readline, limits.CELL_CHARACTERS), ""):
            text = line.encode().decode("latin_1") if is_utf_16 else line
            text = indent + text.removeprefix(UTF_8_MARK).removesuffix("\n")
            indent = "" if line[-1] == "\n" else " "
            if text.startswith(END) and BEGIN in text:  # files were joined, and one lacked its line end
                yield from (END, BEGIN)
            else:
                yield text


def _property(line: str) -> VCardLine:
    if not (head := _head(line)):
        return VCardLine("", "", {}, line)
    return VCardLine(head[1].lower(), head[2].upper(), _read_parameters(head[3]), line[head.end() :])


@lru_cache(maxsize=256)
def _read_parameters(text: str) -> dict[str, str]:
    """Version 2.1 may leave a parameter's name out: ;HOME;QUOTED-PRINTABLE."""
    parameters: dict[str, str] = {}
    for name, value in _parameters(text):
        is_encoding = value.upper() in ("QUOTED-PRINTABLE", "BASE64")
        key, value = name.upper() or ("ENCODING" if is_encoding else "TYPE"), value.replace('"', "")
        parameters[key] = f"{parameters[key]},{value}" if key == "TYPE" and key in parameters else value
    return parameters


def _decoded(card: VCard, *missing: str) -> VCard:
    values = [_bytes(line) for line in card.properties]
    undeclared = [value for line, value in zip(card.properties, values, strict=True) if not _charset(line)]
    usual = _first_valid(b"\n".join(undeclared))
    resaved = _is_utf_8(b"\n".join(values))  # an editor leaves CHARSET=SHIFT_JIS as it is
    properties, damage = [], [*card.damage, *missing]
    for line, value in zip(card.properties, values, strict=True):
        charset = _charset(line) or usual
        if charset == "cp932" and resaved:
            charset = "utf_8"
        parameters = line.parameters
        if not "".join(parameters.values()).isascii():
            raw = {key: text.encode("latin_1") for key, text in parameters.items()}
            parameters = {key: text.decode(_first_valid(text), "replace") for key, text in raw.items()}
        text = _NOT_TEXT.sub("\ufffd", value.decode(charset, "replace")).rstrip("\x1a")
        if line.name:
            properties.append(VCardLine(line.group, line.name, parameters, text))
        else:
            damage.append(text[:SHOWN])
    return VCard(properties, damage)


def _bytes(line: VCardLine) -> bytes:
    value, encoding = line.value.encode("latin_1"), line.parameters.get("ENCODING", "").upper()
    if encoding == "QUOTED-PRINTABLE":
        return binascii.a2b_qp(value)
    if encoding in ("B", "BASE64"):
        try:
            return binascii.a2b_base64(value)
        except binascii.Error:
            return "\ufffd".encode()
    return value


def _charset(line: VCardLine) -> str:
    """The codec that the line asks for, if any. Phones say SHIFT_JIS, and write 髙 and 﨑, which only cp932 has."""
    name = line.parameters.get("CHARSET", "").lower()
    if not name or re.search("jis|31j|932", name):
        return name and "cp932"
    with suppress(LookupError, ValueError):
        b"\xff".decode(name, "replace")
        return name
    return ""


def _first_valid(data: bytes) -> str:
    for encoding in _LINE_BYTES:
        with suppress(UnicodeDecodeError):
            data.decode(encoding)
            return encoding
    return _LINE_BYTES[0]


def _is_utf_8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data
