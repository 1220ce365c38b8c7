"""Writes a small list to a file and reads it as a job would."""

import csv
import io

import msgspec

from pluto.findings import Level
from pluto.mail.lists import ListOptions, Mapping, map_columns, open_list, open_optouts, recipient_reader
from pluto.mail.lists.mapping import CLEANED_COLUMNS
from pluto.tables import csv_line

HEADER = "郵便番号,住所,氏名"
CODE, ADDRESS, NAME = "154-0023", "東京都世田谷区若林1-2-3", "架空 太郎"
OFFICE_CODE, OFFICE = "104-0061", "東京都中央区銀座4-5-6"
ROW = f"{CODE},{ADDRESS},{NAME}"


class Read:
    def __init__(self, path, stopping=None, **options):
        options = ListOptions(**options)
        listing = open_list(path, options) if stopping is None else open_optouts(path, "", stopping)[0][0][1]
        self.mapping = msgspec.msgpack.decode(msgspec.msgpack.encode(listing.mapping), type=Mapping)
        self.rows = list(listing.rows())
        self.numbers = [number for number, _ in self.rows]
        reader = recipient_reader(self.mapping, options)
        self.recipients = [reader(cells) for _, cells in self.rows]
        self.codes = [finding.code for finding in listing.findings]

    @property
    def only(self):
        (recipient,) = self.recipients
        return recipient


def read(folder, *lines, end="\n", encoding="utf-8", **options):
    path = folder / "list.csv"
    path.write_bytes(("\n".join(lines) + end).encode(encoding))
    return Read(path, **options)


class InMemory(Read):
    def __init__(self, header, rows, options):
        self.mapping, self.findings = map_columns(header, rows, options)
        self.recipients = list(map(recipient_reader(self.mapping, options), rows))
        self.codes = [finding.code for finding in self.findings]


def in_memory(*lines, **options):
    """The same without a file. A line is a list of cells, or text with commas between them."""
    header, *rows = (cells.split(",") if isinstance(cells, str) else cells for cells in lines)
    return InMemory(header, rows, ListOptions(**options))


def line(cells):
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().removesuffix("\r\n")


def filled(header, values):
    """A line with the values under their headers, and every other cell empty."""
    names = header.split(",")
    assert set(values) <= set(names)
    return line(values.get(name, "") for name in names)


def card(recipient):
    """What would be printed, as one line."""
    people = [recipient.name + recipient.honorific, *("".join(person) for person in recipient.joint)]
    office = (recipient.company, recipient.department, recipient.title)
    return "|".join(filter(None, (recipient.postal_code, *recipient.address, *office, *people)))


def codes(recipient):
    return [finding.code for finding in recipient.findings]


def go_round(folder, result, edit=str, **options):
    """Writes the recipients as cleaned.csv does, and reads that as a list."""
    lines = [csv_line([*CLEANED_COLUMNS, *result.mapping.other_names])]
    for (number, cells), row in zip(result.rows, result.recipients, strict=True):
        held = any(finding.level >= Level.ERROR for finding in row.findings)
        status = "excluded" if row.excluded else "held" if held else "printed"
        fixed = [str(number), status, "", "", "", row.postal_code, "".join(row.address), "", ""]
        fixed += [row.company, row.department, row.title, row.name, row.honorific, ""]
        lines.append(
            edit(csv_line(fixed + ["".join(cells[column : column + 1]) for column in result.mapping.others]))
        )
    return read(folder, *lines, encoding="utf-8-sig", **options)
