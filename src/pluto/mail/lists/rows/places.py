"""Reads one of a row's addresses from its columns."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from pluto.findings import Finding
from pluto.mail.lists import shapes, words
from pluto.mail.lists.fields import LOT, PREMISES, REGION
from pluto.mail.lists.mapping import AddressColumns, cell
from pluto.mail.lists.rows import damage
from pluto.mail.lists.rows.cleaning import clean_address_test, clean_code, clean_part, tidy
from pluto.mail.lists.rows.formatted import split_formatted
from pluto.text import fold

_SEVERAL_VALUES = " ::: "  # Google Contacts
_PREFECTURES = {
    spelling: name
    for code, (name, latin) in enumerate(words.PREFECTURES.items(), 1)
    for spelling in (latin, str(code), f"{code:02}", f"jp{code:02}", name[:-1])
}
_LATIN_SUFFIX = re.compile(r"[ -](?:prefecture|ken|fu|to)$|[\u0300-\u036f -]")
_starts_lot = re.compile(r" ?[\d一二三四五六七八九十字]|$").match
_starts_with_prefecture = re.compile(rf"{shapes.PREFECTURE} ?\S{{1,7}}?[市区町村郡]").match


class PlaceReader:
    """Joins the columns of one address into lines, and drops what one column repeats of another."""

    def __init__(self, place: AddressColumns) -> None:
        self.place, self.columns = place, place.columns()
        fields = [field for field, _ in place.parts]
        self._repairs = [(at, _REPAIRS[field]) for at, field in enumerate(fields) if field in _REPAIRS]
        self._fields = fields
        self._telling = [column for field, column in place.parts if field != "prefecture"]
        self._street = [
            column for field, column in place.parts if field not in REGION and column != place.formatted
        ]
        if place.formatted is not None:
            self._telling.append(place.formatted)
        self._main = next((at for at, field in enumerate(fields) if field not in REGION), len(fields) - 1)
        # Each column is an item, but the lot's columns make one, and so do the building's.
        kinds = [
            LOT if field in LOT else PREMISES if field in PREMISES else at for at, field in enumerate(fields)
        ]
        self._items = [(kind is LOT, len(list(run))) for kind, run in groupby(kinds)]
        self._code = place.postal_code[0] if len(place.postal_code) == 1 else None
        self._has_more = place.country is not None or place.formatted is not None
        self._is_clean = clean_address_test(len(fields))
        stay_apart = 1 < len(fields) == len(self._items) and not self._has_more
        self._pick = itemgetter(*self.columns) if stay_apart else None
        self._only = self.columns[0] if len(fields) == 1 and not (self._repairs or self._has_more) else None

    def is_filled(self, cells: list[str]) -> bool:
        """Whether the row has this address. A prefecture alone is a form's default, and does not count."""
        for column in self._telling:  # noqa: SIM110 (`any` takes twice as long)
            if cells[column] and tidy(cells[column]):
                return True
        return False

    def side(self, cells: list[str]) -> str:
        return self.place.side or _side_named(cell(cells, self.place.kind))

    def is_usual(self, cells: list[str]) -> bool:
        """Whether the address goes before the row's others. An address book marks such a one with a star."""
        return self.place.usual or cell(cells, self.place.kind).startswith("*")

    def read(
        self, cells: list[str], findings: list[Finding], damaged: list[Finding]
    ) -> tuple[str, tuple[str, ...]]:
        """The postal code, and the address in reading order. `damaged` takes the findings on their text."""
        code = self._joined_code(cells) if self._code is None else cells[self._code]
        if self._only is not None:
            line = cells[self._only].replace("\u3000", " ")
            if self._is_clean(f"{code}\t{line}"):
                return code, (line,)
        elif self._pick and self._is_clean(
            line := "\t".join((code, *self._pick(cells))).replace("\u3000", " ")
        ):
            return code, tuple(self._items_of(line.split("\t")[1:], findings))
        code, texts = self._texts(code.strip(), cells, findings)
        return clean_code(code), tuple([text and clean_part(text, damaged) for text in texts])

    def _joined_code(self, cells: list[str]) -> str:
        halves = [cells[column].strip() for column in self.place.postal_code]
        return f"{halves[0]:0>3}-{halves[1]:0>4}" if halves and all(halves) else "".join(halves)

    def _texts(self, code: str, cells: list[str], findings: list[Finding]) -> tuple[str, list[str]]:
        texts, country, is_formatted = [tidy(cells[column]) for column in self.columns], "", False
        if self._has_more:
            country, formatted = tidy(cell(cells, self.place.country)), cell(cells, self.place.formatted)
            if is_formatted := not any(tidy(cells[c]) for c in self._street) and bool(tidy(formatted)):
                own_code, texts, own_country = split_formatted(formatted)
                code, country = code or own_code, country or own_country
        whole = f"{code} {' '.join(texts)} "
        if ".0 " in whole:  # pandas writes 12 as 12.0 where a column has gaps
            texts = [text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text for text in texts]
        if _SEVERAL_VALUES in whole:
            findings.append(Finding("address_several", " ".join([code, *texts]).strip()))
            country = ""
        if not is_formatted:
            texts = self._items_of(texts, findings)
        if country and _is_abroad(country, code, "".join(texts)):
            findings.append(Finding("address_abroad", country))
            texts[-1] = f"{texts[-1]} {country}".strip()
        return code, texts

    def _items_of(self, texts: list[str], findings: list[Finding]) -> list[str]:
        for at, repair in self._repairs:
            if texts[at]:
                texts[at] = repair(texts[at])
        if len(texts) > 1:
            self._drop_repeats(texts)
        return self._merge(texts, findings) if len(self._items) < len(texts) else texts

    def _drop_repeats(self, texts: list[str]) -> None:
        """Empties what 住所 repeats: people type everything there although 都道府県 and 建物名 have columns."""
        main = texts[self._main]
        if self._main:
            if texts[0] and self._main > 1 and texts[1].startswith(texts[0]):
                texts[0] = ""
            start = 0 if _starts_with_prefecture(main) else self._first_repeated(texts)
            texts[start : self._main] = [""] * (self._main - start)
        for at in range(self._main + 1, len(texts)):
            text = texts[at]
            if len(text) < 3 or text not in main or text.isdecimal():
                continue
            # A building may be named after its town.
            if (
                main.endswith(text)
                or self._fields[at] != "building"
                or shapes.has_lot(main[: main.index(text)])
            ):
                texts[at] = ""

    def _first_repeated(self, texts: list[str]) -> int:
        main = texts[self._main]
        for at, text in enumerate(texts[: self._main]):
            # The town 芝浦 is repeated in 芝浦1-2, but not in 芝浦ビル.
            if (
                len(text) > 1
                and main.startswith(text)
                and (self._fields[at] != "town" or _starts_lot(main, len(text)))
            ):
                return at
        return self._main

    def _merge(self, texts: list[str], findings: list[Finding]) -> list[str]:
        items, start = [], 0
        for is_lot, count in self._items:
            run = [text for text in texts[start : start + count] if text]
            start += count
            item = run[0] if run else ""
            for text in run[1:]:
                numbers_meet = item[-1].isdecimal() and text[0].isdecimal()
                item += ("-" if numbers_meet else "") + text if is_lot else " " + text
            if len(run) > 1 and is_lot and not damage.suspect(item):
                for text in run:
                    damage.check_lot(text, findings)
            items.append(item)
        return items


def choose_place(
    places: list[PlaceReader], cells: list[str], choice: str, send_to: str | None, findings: list[Finding]
) -> tuple[PlaceReader | None, str]:
    """The address to print, and its side. `choice` is the chooser's cell."""
    if not places:
        return None, ""
    chosen = _side_named(choice)
    if len(places) == 1 and not places[0].place.side:
        return places[0], chosen or places[0].side(cells)
    filled = [(place, place.side(cells)) for place in places if place.is_filled(cells)]
    if not filled:
        return places[0], ""
    for candidate in filled:
        if candidate[1] == (chosen or send_to):
            return candidate
    first = filled[0]
    if chosen:
        findings.append(Finding("chosen_address_empty", choice.strip()))
    elif usual := [candidate for candidate in filled if candidate[0].is_usual(cells)]:
        return usual[0]
    elif len(rivals := [place for place, side in filled if side != "other"]) > 1:
        other = "".join(cells[column] for column in rivals[1].columns) or cell(
            cells, rivals[1].place.formatted
        )
        findings.append(Finding("address_not_chosen", other))
    elif rivals:
        return rivals[0], rivals[0].side(cells)
    return first


@lru_cache(maxsize=256)
def _side_named(cell: str) -> str:
    return words.SIDES.get(fold(cell).lstrip("* "), "")


@lru_cache(maxsize=256)
def _prefecture(text: str) -> str:
    """The prefecture's name for what shops export: JP-13, 13 or Tōkyō."""
    return _PREFECTURES.get(_LATIN_SUFFIX.sub("", unicodedata.normalize("NFD", fold(text))), text)


def _counted(unit: str) -> Callable[[str], str]:
    return lambda text: text + unit if text.isdecimal() and len(text) < 3 else text


def _ending(ending: str) -> Callable[[str], str]:
    return lambda text: text if text.endswith(("方", "気付")) else text.removesuffix("様") + ending


_REPAIRS: dict[str, Callable[[str], str]] = {
    "prefecture": _prefecture,
    "chome": _counted("丁目"),
    "floor": _counted("階"),
    "care_of": _ending("様方"),
    "via": _ending("気付"),
}


def _is_abroad(country: str, code: str, address: str) -> bool:
    """Whether the country counts. Outlook fills in its own, so a plainly Japanese address outweighs it."""
    if fold(country) in words.JAPAN:
        return False
    return not (_starts_with_prefecture(address) or (shapes.is_code(code) and shapes.is_address(address)))
