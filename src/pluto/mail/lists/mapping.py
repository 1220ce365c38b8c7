"""Which column holds what. A mapping is stored with the job and read by every worker."""

from collections.abc import Sequence

import msgspec

# fmt: off
CLEANED_COLUMNS = (
    "row", "status", "piece", "file", "page", "postal_code", "line1", "line2", "remarks", "company", "department",
    "title", "name", "honorific", "barcode",
)
# fmt: on


def cell(cells: Sequence[str], column: int | None) -> str:
    """A row's cell, or "" where the list has no such column."""
    return "" if column is None else cells[column]


class NameColumns(msgspec.Struct):
    """The columns of one person."""

    name: int | None = None
    surname: int | None = None
    given_name: int | None = None
    honorific: int | None = None

    def name_columns(self) -> list[int]:
        return [column for column in (self.surname, self.given_name, self.name) if column is not None]

    def columns(self) -> list[int]:
        return self.name_columns() + ([] if self.honorific is None else [self.honorific])


class AddressColumns(msgspec.Struct):
    """The columns of one address. `side` is "home", "company", "other", or "" where the header does not say."""

    side: str
    postal_code: list[int]  # one column, or the two halves
    parts: list[tuple[str, int]]  # (field, column) in reading order
    country: int | None = None
    usual: bool = False  # plain 住所 beside 勤務先住所: it is used where both are filled
    kind: int | None = None  # a column that gives the side row by row
    formatted: int | None = None  # the whole address as on an envelope, for rows that leave the parts empty

    def columns(self) -> list[int]:
        return [column for _, column in self.parts]

    def text_columns(self) -> list[int]:
        """Every column in which a row may have this address."""
        return self.columns() + ([] if self.formatted is None else [self.formatted])


class Flag(msgspec.Struct):
    """A column that says whether to print a row."""

    column: int
    skips: bool  # a mark means "leave out", as under 除外
    blank: str = "print"  # or "skip", or "doubt" where both answers are written out in other rows
    cross_is_no: bool = False  # under 除外, where other rows have a circle
    zero_is_unclear: bool = False  # between crosses it may be typed for a circle


class Mapping(msgspec.Struct):
    """The meaning of a list's columns, which are counted from 0."""

    header: list[str]
    named: int  # columns from this one on have no header and are not expected to hold anything
    places: list[AddressColumns]
    person: NameColumns
    joint: list[NameColumns] = []
    company: list[int] = []
    department: list[int] = []
    title: list[int] = []
    chooser: int | None = None
    flags: list[Flag] = []
    notes: list[int] = []  # unprinted columns, any of which may hold a note such as 喪中
    note_marks: list[
        tuple[int, str]
    ] = []  # columns whose header is such a note, each with its finding's code
    company_may_be_person: bool = False  # under 得意先名, as against 会社名
    order: int | None = None
    damage: int | None = None  # what is wrong with the vCard that the row was made from
    status: int | None = None  # set only for our own cleaned.csv
    remarks: int | None = None  # likewise: what an earlier round took out of the address
    joint_at_home: bool = False  # an address book's joint names are family, and stay off a card to the office
    otherwise: "Mapping | None" = None  # for rows that leave 送付先住所 empty and have a plain 住所
    others: list[int] = []  # the columns that cleaned.csv carries after its own
    other_names: list[str] = []  # and their headers there

    def printed_columns(self) -> list[int]:
        places = [column for place in self.places for column in (*place.postal_code, *place.text_columns())]
        people = [column for person in (self.person, *self.joint) for column in person.columns()]
        return places + people + self.company + self.department + self.title

    def fields(self) -> dict[int, str]:
        """The field that each column in use holds, by the names of `--column`."""
        person = self.person
        fields: dict[int | None, str] = dict(self.otherwise.fields().items() if self.otherwise else ())
        for place in self.places:
            fields |= dict.fromkeys(place.postal_code, "postal_code")
            fields |= {place.country: "country", place.formatted: "address"}
            fields |= {column: field for field, column in place.parts}
        for field in ("company", "department", "title"):
            fields |= dict.fromkeys(getattr(self, field), field)
        fields |= {getattr(person, field): field for field in person.__struct_fields__}
        fields |= {column: "joint" for other in self.joint for column in other.columns()}
        fields |= {flag.column: "skip" if flag.skips else "print" for flag in self.flags}
        fields |= {self.chooser: "chooser", self.order: "order"}
        return {column: field for column, field in fields.items() if column is not None}

    def describe(self) -> list[tuple[str, str]]:
        """Each field in use, with the names of its source columns."""
        fields: list[tuple[str, list[Sequence[int | None]]]] = [
            ("postal_code", [place.postal_code for place in self.places]),
            ("address", [place.columns() for place in self.places]),
            ("country", [[place.country] for place in self.places]),
            ("chooser", [[self.chooser]]),
            ("company", [self.company]),
            ("department", [self.department]),
            ("title", [self.title]),
            ("name", [[self.person.surname, self.person.given_name], [self.person.name]]),
            ("honorific", [[self.person.honorific]]),
            ("joint", [person.columns() for person in self.joint]),
            ("print", [[flag.column] for flag in self.flags if not flag.skips]),
            ("skip", [[flag.column] for flag in self.flags if flag.skips]),
            ("order", [[self.order]]),
            ("status", [[self.status]]),
        ]
        described = ((field, " / ".join(filter(None, map(self._names, groups)))) for field, groups in fields)
        names = {field: names for field, names in described if names}
        for field, other in self.otherwise.describe() if self.otherwise else ():
            if names.setdefault(field, other) != other:
                names[field] += f" / {other}"
        return list(names.items())

    def _names(self, columns: Sequence[int | None]) -> str:
        return " + ".join(self.header[column].splitlines()[0] for column in columns if column is not None)
