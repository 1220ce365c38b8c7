"""Opens the lists of a job, each with its own headers, and lines up their other columns for one `cleaned.csv`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pluto.findings import Problem, Refusal, UsageError
from pluto.mail.job import MailJob, composer, list_names, row_setter
from pluto.mail.lists import Listing, ListOptions, Mapping, open_list
from pluto.mail.records import Row
from pluto.mail.row import column_named
from pluto.mail.row_ids import MOST_LISTS, ROWS_A_LIST, ListNames
from pluto.text import fold

LIST_COLUMN = "list"


def open_lists(job: MailJob) -> list[Listing]:
    """All at once, so that a fault in the last stops the job before any work is done."""
    names = list_names(job)
    if len(names) > MOST_LISTS:
        raise UsageError("lists_too_many", limit=MOST_LISTS)
    paths = [job.inputs.path(str(key)) for key in (job.source, *job.ticket.more_lists)]
    listings, used, seen = [], set[str](), set[Path]()
    for name, path in zip(names, paths, strict=True):
        if path.resolve() in seen:
            raise UsageError("list_given_twice", file=path.name)
        seen.add(path.resolve())
        with naming(name, names):
            listing, keys = _open(path, job.ticket, name, names.several)
            row_setter(job, listing.mapping).require_columns()
        listings.append(listing)
        used |= keys
    for key in job.ticket.column.keys() - used:
        raise UsageError("column_in_no_list", key=key, column=job.ticket.column[key], lists=", ".join(names))
    _require_in_all(composer(job).columns, names, listings)
    return listings


@contextmanager
def naming(name: str, names: ListNames) -> Iterator[None]:
    """Says which of several lists a problem is with."""
    try:
        yield
    except (Refusal, UsageError) as cause:
        if not names.several:
            raise
        raise cause.within("one_list_unusable", file=name) from None


def rows_with_ids(listing: Listing, number: int, names: ListNames) -> Iterator[Row]:
    """The rows of the list that has this place among `names`."""
    if not names.several:
        return listing.rows()

    def rows() -> Iterator[Row]:
        before = number * ROWS_A_LIST
        with naming(names[number], names):
            for row, cells in listing.rows():
                if row >= ROWS_A_LIST:
                    raise Refusal("list_too_long_to_join", limit=f"{ROWS_A_LIST:,}")
                yield before + row, cells

    return rows()


def other_columns(mappings: Sequence[Mapping]) -> tuple[list[str], list[list[int | None]]]:
    """The headers that `cleaned.csv` has after its own, and each list's column under each. Equal headers are one."""
    if len(mappings) == 1:
        return mappings[0].other_names, [list(mappings[0].others)]
    headers: dict[str, str] = {}
    own = [dict[str, int]() for _ in mappings]
    for columns, mapping in zip(own, mappings, strict=True):
        for name, column in zip(mapping.other_names, mapping.others, strict=True):
            while fold(name) == LIST_COLUMN or fold(name) in columns:
                name = f"source {name}"
            headers.setdefault(fold(name), name)
            columns[fold(name)] = column
    return list(headers.values()), [[columns.get(key) for key in headers] for columns in own]


def _open(path: Path, options: ListOptions, name: str, several: bool) -> tuple[Listing, set[str]]:
    """The list, and the keys of `--column` that it used.

    `b.csv:name` is for that list alone. Among several, a plain key is for those that have the column.
    """
    plain = {key: key for key in options.column if ":" not in key}
    own = {
        key.rpartition(":")[2]: key for key in options.column if fold(key.rpartition(":")[0]) == fold(name)
    }
    keys = plain | own
    while True:
        chosen = {field: options.column[key] for field, key in keys.items()}
        try:
            return open_list(path, options.model_copy(update={"column": chosen})), {*keys.values(), *own}
        except Problem as problem:
            missing = problem.values["column"] if problem.code == "column_not_found" and several else None
            kept = {
                field: key
                for field, key in keys.items()
                if field in own or not _names(chosen[field], missing)
            }
            if kept == keys:
                raise
            keys = kept


def _names(value: str, column: str | None) -> bool:
    return column is not None and column in value


def _require_in_all(columns: Sequence[str], names: ListNames, listings: Sequence[Listing]) -> None:
    """Braces that name no column print as they stand, which must not happen to one list of a mailing."""
    for column in columns:
        lacking = [at for at, one in enumerate(listings) if column_named(column, one.mapping.header) is None]
        if 0 < len(lacking) < len(listings):
            with naming(names[lacking[0]], names):
                raise UsageError(
                    "field_unknown", field=column, columns=", ".join(listings[lacking[0]].mapping.header)
                )
