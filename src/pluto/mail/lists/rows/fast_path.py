"""The fast path: most rows of most lists need nothing done to them, and one pattern shows it."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from operator import itemgetter

from msgspec.structs import replace

from pluto.findings import Finding
from pluto.mail.lists import marks
from pluto.mail.lists.mapping import NONE, AddressColumns, Mapping
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.rows import honorifics
from pluto.mail.lists.rows.damage import DITTO
from pluto.mail.lists.rows.places import PlaceReader, choose_place
from pluto.mail.lists.rows.recipient import NOTHING, Recipient
from pluto.mail.lists.shapes import PLAIN_NAME, PREFECTURE, SPECIAL_ENDINGS, SPECIAL_LAST_LETTERS
from pluto.mail.lists.words import JAPAN, any_of
from pluto.text import fold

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


def with_fast_path(read: Reader, mapping: Mapping, options: ListOptions) -> Reader:
    """A reader that gives the same results as `read`, and calls it for any row that is not plain."""
    if options.honorific == "御中" or mapping.status != NONE or not mapping.places:
        return read
    first = mapping.places[0]
    if len(mapping.places) == 1 and {mapping.chooser, first.kind} == {NONE}:
        reader = _for_place(read, mapping, first, first.side == "home", options)
    else:
        reader = _for_chosen_place(read, mapping, options)
    countries = [place.country for place in mapping.places if place.country != NONE]
    return _if_unmarked(reader, read, mapping, countries) if mapping.flags or countries else reader


def _if_unmarked(reader: Reader, read: Reader, mapping: Mapping, countries: list[int]) -> Reader:
    """Uses `reader` unless a flag or a country has something to say. Such columns hold few different values."""
    width, count = mapping.named, len(mapping.flags)
    pick = itemgetter(*(flag.column for flag in mapping.flags), *countries)

    @lru_cache(maxsize=1024)
    def choose(picked: str | tuple[str, ...]) -> Reader:
        cells = (picked,) if isinstance(picked, str) else picked
        flagged = any(marks.judge(flag, "", mark) for flag, mark in zip(mapping.flags, cells, strict=False))
        return read if flagged or any(mark and fold(mark) not in JAPAN for mark in cells[count:]) else reader

    return lambda cells: (choose(pick(cells)) if len(cells) == width else read)(cells)


def _for_chosen_place(read: Reader, mapping: Mapping, options: ListOptions) -> Reader:
    places = [PlaceReader(place) for place in mapping.places]

    @cache
    def reader_for(place: PlaceReader, at_home: bool) -> Reader:
        return _for_place(read, mapping, place.place, at_home, options)

    def read_chosen(cells: list[str]) -> Recipient:
        if len(cells) == mapping.named:
            padded, findings = [*cells, ""], list[Finding]()
            place, side = choose_place(places, padded, padded[mapping.chooser], options.send_to, findings)
            if place and not findings:
                return reader_for(place, side == "home")(cells)
        return read(cells)

    return read_chosen


def _for_place(
    read: Reader, mapping: Mapping, place: AddressColumns, at_home: bool, options: ListOptions
) -> Reader:
    mapping = replace(mapping, places=[place])
    if at_home:
        mapping = replace(mapping, company=[], department=[], title=[])
    office, person = (mapping.company, mapping.department, mapping.title), mapping.person
    if (
        max(map(len, (place.postal_code, *office))) > 1
        or (person.name == NONE) == (person.surname == NONE)
        or (options.omit_company and any(office))
        or not PlaceReader(place).is_simple
    ):
        return read
    honorific = "" if options.honorific == honorifics.NONE else options.honorific
    if len(mapping.printed_columns()) == 3 and person.name != NONE and place.postal_code:
        return _three_columns(read, mapping, honorific)
    return _more_columns(read, mapping, honorific)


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
                return Recipient(code, (address,), "", "", "", name, honorific, (), False, ())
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
                code, company, department, title, asked = texts[:start]
                return Recipient(
                    code, tuple(address), company, department, title, texts[-1], asked or honorific, (), False, ()
                )  # fmt: skip
        return read(cells)

    return read_plain
