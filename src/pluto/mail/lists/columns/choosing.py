"""Groups labelled columns into addresses and people, and picks one where several have the same meaning."""

from collections import defaultdict

from pluto.findings import Refusal
from pluto.mail.lists import shapes, words
from pluto.mail.lists.columns.guessing import is_half
from pluto.mail.lists.columns.labels import CONTACT, ColumnLabel, address_sides
from pluto.mail.lists.columns.sample import ListSample
from pluto.mail.lists.columns.vocabulary import squeeze
from pluto.mail.lists.fields import (
    ADDRESS_PARTS,
    LOT,
    NAME_FIELDS,
    OFFICE_FIELDS,
    PLACE_FIELDS,
    PREMISES,
    REGION,
)
from pluto.mail.lists.mapping import AddressColumns, NameColumns
from pluto.mail.lists.shapes import mostly
from pluto.text import fold_tight

_PERSON_FIELDS = (*NAME_FIELDS, "honorific")
_BOOK_SIDES = ("home", "company", "other")


class Chooser:
    """Picks the columns that are printed. It first drops, from its own copy of the labels, the sides that are not."""

    def __init__(self, sample: ListSample, labels: dict[int, ColumnLabel]) -> None:
        self.sample, self.labels = sample, dict(sorted(labels.items()))
        self._keep_printed_sides()
        self._find_company_among_names()
        self._place_branches()

    def places(self) -> list[AddressColumns]:
        sides = address_sides(self.labels)
        places = [self._place(side, lone=len(sides) == 1) for side in sides]
        if "company" in sides and "home" not in sides:  # 住所 beside 住所(会社)
            for place in places:
                place.side, place.usual = place.side or "home", not place.side
        places.sort(key=lambda place: ("", *_BOOK_SIDES).index(place.side))
        return places

    def people(self) -> tuple[NameColumns, list[NameColumns]]:
        """The first person, and the joint names."""
        groups: dict[tuple[bool, int], list[int]] = defaultdict(list)
        for column, label in self.labels.items():
            if label.field in _PERSON_FIELDS:
                groups[label.joint, max(label.number, 1)].append(column)
        first = self._person(groups.pop((False, 1), []))
        joint = {key: self._person(groups[key]) for key in sorted(groups)}
        second = joint.get((False, 2))
        if second and self._is_half(first) and self._is_half(second):  # 氏名1 and 氏名2 may be 姓 and 名
            first = NameColumns(None, first.name, joint.pop((False, 2)).name, first.honorific)
        doubts = {self.labels[column].doubt for column in first.name_columns()}
        return first, [
            person
            for (marked, _), person in joint.items()
            # 担当者2 goes with 担当者1, not with 氏名.
            if any(marked or self.labels[column].doubt in doubts for column in person.name_columns())
        ]

    def series(self, field: str, columns: list[int] | None = None) -> list[int]:
        """The best column for each number, as in 部署名1 and 部署名2."""
        numbered: dict[int, list[int]] = defaultdict(list)
        for column in self.having(field) if columns is None else columns:
            numbered[self.labels[column].number].append(column)
        return [self.best(field, numbered[number]) for number in sorted(numbered)]

    def having(self, field: str) -> list[int]:
        return [column for column, label in self.labels.items() if label.field == field]

    def best_or_none(self, field: str, columns: list[int]) -> int | None:
        return self.best(field, columns) if columns else None

    def best(self, field: str, columns: list[int]) -> int:
        """The one column to use, or a refusal that names those that are equally good."""
        if len(columns) == 1:
            return columns[0]
        filled = self.sample.filled
        columns = (
            [column for column in columns if self.labels[column].doubt < 0]
            or [column for column in columns if filled[column]]
            or columns[:1]
        )
        least = min(self.labels[column].doubt for column in columns)
        columns = [column for column in columns if self.labels[column].doubt == least]
        # Of two such columns, one that is all kana is the other's reading.
        columns = [column for column in columns if not all(map(shapes.is_kana, filled[column]))] or columns
        if len({tuple(map(_gist, self.sample.columns[column])) for column in columns}) > 1:
            raise Refusal("columns_ambiguous", field=field, columns=self.sample.names(columns))
        return columns[0]

    def _is_half(self, person: NameColumns) -> bool:
        columns = person.name_columns()
        return columns == [person.name] and is_half(self.sample.filled[columns[0]])

    def _keep_printed_sides(self) -> None:
        """Drops the addresses and names that are not printed: an order goes to where it is shipped."""
        sides = address_sides(self.labels)
        if "print" in sides and not self._is_filled("print"):
            self._drop(PLACE_FIELDS, "print")
            sides.remove("print")
        if only := next((side for side in ("print", "shipping") if side in sides), ""):
            for side in sides:
                if side != only:
                    self._drop(PLACE_FIELDS, side)
        if set(sides) - {"billing"}:
            self._drop((*PLACE_FIELDS, *OFFICE_FIELDS, *_PERSON_FIELDS), "billing")
        named = {
            label.side for label in self.labels.values() if label.field in NAME_FIELDS and not label.joint
        }
        if "shipping" in named and not (only == "shipping" and self._is_overridden("name")):
            self._drop((*NAME_FIELDS, *(OFFICE_FIELDS if only == "shipping" else ())), "")

    def _is_filled(self, side: str) -> bool:
        return any(
            self.sample.filled[column]
            for column in self.having("address")
            if self.labels[column].side == side
        )

    def _is_overridden(self, field: str) -> bool:
        return any(self.labels[column].doubt < 0 for column in self.having(field))

    def _drop(self, fields: tuple[str, ...], side: str) -> None:
        self.labels = {
            column: label
            for column, label in self.labels.items()
            if label.field not in fields or label.side != side or label.doubt < 0 or label.joint
        }

    def _find_company_among_names(self) -> None:
        """Beside 担当者, a column such as 顧客名 that holds companies is the company."""
        names = [
            c
            for field in NAME_FIELDS
            for c in self.having(field)
            if not self.labels[c].joint and not self.labels[c].number
        ]
        firms = [
            c
            for c in names
            if self.labels[c].doubt >= 0 and mostly(self.sample.filled[c], shapes.is_organisation)
        ]
        if len(firms) == 1 and len(names) > 1 and not self.having("company"):
            self.labels[firms[0]] = ColumnLabel("company")

    def _place_branches(self) -> None:
        """Makes 施設名 the company, or a line under it. 店舗名 beside 氏名 is left: it is likely the sender's."""
        has_customer = any(
            label.field in NAME_FIELDS and label.doubt < CONTACT for label in self.labels.values()
        )
        has_company = any(self.sample.filled[column] for column in self.having("company"))
        for column in self.having("branch"):
            if not (self.labels[column].doubt and has_customer):
                self.labels[column] = ColumnLabel("department" if has_company else "company")

    def _place(self, side: str, *, lone: bool) -> AddressColumns:
        def own(field: str) -> list[int]:
            columns = self.having(field)
            exact = [column for column in columns if self.labels[column].side == side]
            # The only address may have a postal code or a building whose header leaves the side out.
            loose = [column for column in columns if lone and not (side and self.labels[column].side)]
            return [column for column in loose if self.labels[column].doubt < 0] or exact or loose

        lines = self._without_summary(self.series("address", own("address")))
        formatted = next(iter(own("formatted")), None)
        whole = [line for line in lines if mostly(self.sample.filled[line], _is_whole_address)]
        if (
            len(whole) > 1 and self.labels[whole[0]].number
        ):  # 住所1 and 住所2 are two addresses, not two lines
            lines = [self.best("address", whole)]
        parts = {field: self.distinct(field, own(field)) for field in ADDRESS_PARTS if field != "address"}
        lot = [(field, column) for field in LOT for column in parts[field]]
        # 番地 follows the first line. In Outlook it is the first line, and 住所 2 follows it.
        early = [
            line
            for line in lines
            if self.labels[line].number <= 1
            or (lot and self.labels[lines[0]].number <= 1 and line < lot[0][1])
        ]
        ordered = [
            *((field, column) for field in REGION for column in parts[field]),
            *(("address", column) for column in early),
            *lot,
            *(("address", column) for column in lines if column not in early),
            *((field, column) for field in PREMISES for column in parts[field]),
        ]
        return AddressColumns(
            side=side if side in _BOOK_SIDES else "",
            postal_code=self._postal_code(own("postal_code")),
            parts=ordered or [("address", column) for column in own("formatted")[:1]],
            country=next(iter(own("country")), None),
            kind=next(iter(own("kind")), None),
            formatted=formatted,
        )

    def _postal_code(self, columns: list[int]) -> list[int]:
        if len(columns) == 2:
            halves = sorted(columns, key=lambda column: self.labels[column].number)
            cells = [self.sample.filled[column] for column in halves]
            if all(mostly(half, lambda cell: cell.isdecimal() and len(cell) <= 4) for half in cells):
                return halves
        return [self.best("postal_code", columns)] if columns else []

    def _without_summary(self, lines: list[int]) -> list[int]:
        """The address lines without a first one that repeats the others, as Shopify's Street does."""
        if len(lines) > 1 and [self.labels[line].number for line in lines[:2]] == [0, 1]:
            rows = zip(*(self.sample.columns[line] for line in lines), strict=True)
            if all(squeeze("".join(rest)).startswith(squeeze(whole)) for whole, *rest in rows):
                return lines[1:]
        return lines

    def distinct(self, field: str, columns: list[int]) -> list[int]:
        """The best column for each different header: both 市 and 区, but one of two headed 市区町村."""
        if field == "prefecture":
            return [column for column in columns if self.sample.filled[column]][:1] or columns[
                :1
            ]  # its code, or its name
        rivals: dict[str, list[int]] = defaultdict(list)
        for column in sorted(columns, key=lambda column: self.labels[column].number):
            rivals[squeeze(self.sample.name(column))].append(column)
        return [self.best(field, group) for group in rivals.values()]

    def _person(self, columns: list[int]) -> NameColumns:
        def labelled(*fields: str) -> list[int]:
            return [column for column in columns if self.labels[column].field in fields]

        surname, honorific = (self.best_or_none(field, labelled(field)) for field in ("surname", "honorific"))
        if surname is None:  # お届け先名 without お届け先姓 is the whole name
            return NameColumns(self.best_or_none("name", labelled("name", "given_name")), honorific=honorific)
        given = self.best_or_none("given_name", labelled("given_name"))
        if given is not None:
            doubt = self.labels[surname].doubt
            name = self.best_or_none(
                "name", [column for column in labelled("name") if self.labels[column].doubt <= doubt]
            )
            return NameColumns(name, surname, given, honorific)
        name = self.best_or_none("name", labelled("name"))
        if name is None:
            return NameColumns(surname, honorific=honorific)
        pairs = [
            pair
            for pair in zip(self.sample.columns[surname], self.sample.columns[name], strict=True)
            if all(pair)
        ]
        if 2 * sum(half in whole for half, whole in pairs) >= len(pairs):
            return NameColumns(name, honorific=honorific)
        return NameColumns(None, surname, name, honorific)  # 名前 beside 姓 is the given name


def _is_whole_address(cell: str) -> bool:
    return cell.startswith(tuple(words.PREFECTURES)) and bool(shapes.has_lot(cell))


def _gist(cell: str) -> str:
    """A cell for comparing with its rival, such that 架空 太郎 and 架空太郎様 are equal."""
    return fold_tight(cell).removesuffix("様").replace("-", "")
