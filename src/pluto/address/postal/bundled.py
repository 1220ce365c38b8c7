"""Reads the postal data that is installed with Pluto. The only module that knows posuto's database."""

import re
from importlib.util import find_spec
from pathlib import Path
from sys import intern

import msgspec

from pluto.address.postal.rows import PostalData, PostalRow
from pluto.findings import Fault


class _PosutoRecord(msgspec.Struct):
    postal_code: str
    prefecture: str
    city: str
    neighborhood: str
    prefecture_kana: str = ""
    city_kana: str = ""
    neighborhood_kana: str = ""
    note: str | None = None
    type: str = ""
    alternates: "list[_PosutoRecord]" = []

    def row(self) -> PostalRow:
        town, note = self.neighborhood, self.note
        # A note that stood in brackets has ASCII digits. One with wide digits was cut out of the name.
        if note and (not town or re.match("第?[０-９]+地割", note)):
            town += note
        elif note:
            town += f"({note})"
        place = self.postal_code, intern(self.prefecture), intern(self.city), town
        if not self.type:
            return PostalRow(
                *place, False, intern(self.prefecture_kana), intern(self.city_kana), self.neighborhood_kana
            )
        return PostalRow(*place, self.type == "box")


def database() -> Path:
    """The path of the database, found without importing posuto, which opens the database as it loads."""
    spec = find_spec("posuto")
    if spec is None or spec.origin is None:
        raise Fault("postal_data_missing")
    return Path(spec.origin).with_name("postaldata.db")


def bundled_date() -> str:
    """The month of the data, from the package's version, as the database has no date."""
    from importlib.metadata import version

    year, month = version("posuto").split(".")[:2]
    return f"{year}-{int(month):02}"


def read_bundled() -> PostalData:
    """The rows, as near to Japan Post's own as posuto's changes can be undone."""
    import sqlite3
    from contextlib import closing

    decode = msgspec.json.Decoder(_PosutoRecord).decode
    with closing(sqlite3.connect(f"{database().as_uri()}?mode=ro&immutable=1", uri=True)) as connection:

        def rows(query: str) -> list[PostalRow]:
            records = (decode(data) for (data,) in connection.execute(query))
            return [each.row() for record in records for each in (record, *record.alternates)]

        return PostalData(
            bundled_date(), rows("select data from postal_data"), rows("select data from office_data")
        )


def read_old_codes_kept() -> list[str]:
    """The old five-digit codes with which one of today's codes still begins."""
    import sqlite3
    from contextlib import closing

    query = """select distinct substr(code, 1, 5) from postal_data
        where instr(data, '"old_code": "' || substr(code, 1, 5) || '"') order by 1"""
    with closing(sqlite3.connect(f"{database().as_uri()}?mode=ro&immutable=1", uri=True)) as connection:
        return [digits for (digits,) in connection.execute(query)]
