"""The fast path: most rows of most lists need nothing done to them, and one pattern shows it."""

import re
from collections.abc import Callable
from operator import itemgetter

from pluto.mail.lists import honorifics
from pluto.mail.lists.damage import DITTO
from pluto.mail.lists.mapping import NONE, Mapping
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.places import PlaceReader
from pluto.mail.lists.recipient import NOTHING, Recipient
from pluto.mail.lists.shapes import PLAIN_NAME, PREFECTURE, SPECIAL_ENDINGS, SPECIAL_LAST_LETTERS
from pluto.mail.lists.words import any_of

Reader = Callable[[list[str]], Recipient]

# Spaces and invisible characters, and what dates, damage and abbreviations are written with.
ODD = r"\x00-\x2f:?a-z\x7f-\xad\u1680\u2000-\u2060\u3000〃〓㈠-㍿月（）？\ufeff\ufffd"
WORD = rf"[^{ODD}]++"
# No date, NULL or ditto mark. The first test lets a cell that starts with a kanji skip the second.
STAND_IN = any_of([*NOTHING, *DITTO])
SOUND_START = rf"(?:(?=[^!-ヿ無同上０-９－])|(?!\d{{4}}|{STAND_IN}(?![^\t])))"
TEXT = rf"(?:{SOUND_START}{WORD}(?:(?: |-(?=[1-9])){WORD})*+)?"  # 若林1-2-3 架空荘
OFFICE = rf"{TEXT}(?<![{honorifics.LAST_LETTERS}A-Z])"
CODE = r"(?:[0-9]{3}-?[0-9]{2,4})?"
_new = tuple.__new__


def with_shortcut(read: Reader, mapping: Mapping, options: ListOptions) -> Reader:
    """A reader that gives the same results as `read`, and calls it for any row that is not plain."""
    if not _is_simple(mapping) or options.honorific == "御中":
        return read
    honorific = "" if options.honorific == honorifics.NONE else options.honorific
    if len(mapping.printed_columns()) == 3 and mapping.person.name != NONE and mapping.places[0].postal_code:
        return _three_columns(read, mapping, honorific)
    keeps_office = mapping.places[0].side != "home" and not options.omit_company
    return _more_columns(read, mapping, honorific) if keeps_office else read


def _is_simple(mapping: Mapping) -> bool:
    if len(mapping.places) != 1 or mapping.flags:
        return False
    place, person = mapping.places[0], mapping.person
    return (
        {place.country, place.kind, mapping.chooser, mapping.order, mapping.status} == {NONE}
        and max(map(len, (place.postal_code, mapping.company, mapping.department, mapping.title))) <= 1
        and (person.name == NONE) != (person.surname == NONE)
        and PlaceReader(place).is_simple
    )


def _three_columns(read: Reader, mapping: Mapping, honorific: str) -> Reader:
    width, place = mapping.named, mapping.places[0]
    pick = itemgetter(place.postal_code[0], place.columns()[0], mapping.person.name)
    is_plain = re.compile(f"{CODE}\t{TEXT}\t{PLAIN_NAME}").fullmatch

    def read_plain(cells: list[str]) -> Recipient:
        if len(cells) == width:
            code, address, name = pick(cells)
            address, name = address.replace("\u3000", " "), name.replace("\u3000", " ")
            if is_plain(f"{code}\t{address}\t{name}") and not (
                name[-1] in SPECIAL_LAST_LETTERS and name.endswith(SPECIAL_ENDINGS)
            ):
                return _new(Recipient, (code, (address,), "", "", "", name, honorific, (), False, ()))
        return read(cells)

    return read_plain


def _more_columns(read: Reader, mapping: Mapping, honorific: str) -> Reader:
    width, place, person = mapping.named, mapping.places[0], mapping.person
    singles = (place.postal_code, mapping.company, mapping.department, mapping.title, [person.honorific])
    names = person.name_columns()
    joint = [column for other in mapping.joint for column in other.name_columns()]
    pick = itemgetter(*(columns[0] if columns else NONE for columns in singles), *place.columns(), *joint)
    start, end = len(singles), len(singles) + len(place.parts)
    parts = [f"{PREFECTURE}?" if field == "prefecture" else TEXT for field, _ in place.parts]
    fields = [CODE, OFFICE, OFFICE, OFFICE, "(?:様|先生|殿)?", *parts, *[""] * len(joint), PLAIN_NAME]
    is_plain, drop_repeats = re.compile("\t".join(fields)).fullmatch, PlaceReader(place).drop_repeats

    def read_plain(cells: list[str]) -> Recipient:
        if len(cells) == width:
            padded = [*cells, ""]
            name = " ".join([cells[column] for column in names])
            line = "\t".join((*pick(padded), name)).replace("\u3000", " ")
            if is_plain(line) and not (name[-1] in SPECIAL_LAST_LETTERS and name.endswith(SPECIAL_ENDINGS)):
                texts = line.split("\t")
                address = texts[start:end]
                drop_repeats(address)
                row = (texts[0], tuple(address), *texts[1:4], texts[-1], texts[4] or honorific, (), False, ())
                return _new(Recipient, row)
        return read(cells)

    return read_plain
