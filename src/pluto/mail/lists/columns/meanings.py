"""Maps the columns of a table that is in memory, and lets a screen show and change their meanings."""

from collections.abc import Iterable, Sequence
from itertools import islice

from pluto.findings import Finding, Refusal
from pluto.mail.lists import marks
from pluto.mail.lists.columns.labels import header_labels
from pluto.mail.lists.columns.mapper import map_sample
from pluto.mail.lists.columns.overrides import field_named, override
from pluto.mail.lists.columns.sample import SAMPLE_ROWS, ListSample, letter
from pluto.mail.lists.fields import FIELDS
from pluto.mail.lists.mapping import Mapping
from pluto.mail.lists.options import ListOptions

Table = Sequence[Sequence[str]]

_MEANINGS = set(FIELDS) - {"ignore"}
_TAKE_SEVERAL_COLUMNS = ("address", "department", "joint", "print", "skip")


def map_columns(
    header: Sequence[str], rows: Table = (), options: ListOptions | None = None
) -> tuple[Mapping, list[Finding]]:
    """The mapping that `recipient_reader` takes, and the findings about the table as a whole.

    Give the rows too, if there are any: they settle what a header leaves open, such as 宛先 or an unknown word.
    Raises `Refusal` if no mapping, or more than one, would do, and `UsageError` for a wrong `options.column`.
    """
    mapping, findings, _ = map_sample(_sample(header, rows), options or ListOptions())
    for flag in mapping.flags:
        marks.settle(flag, (cells[flag.column] for cells in rows if len(cells) > flag.column))
    return mapping, findings + marks.doubts(mapping.flags, mapping.header)


def column_meanings(header: Sequence[str], rows: Table = (), options: ListOptions | None = None) -> list[str]:
    """For each column one of `FIELDS`, or "" if it is not used.

    For a table that `map_columns` refuses, it is what the headers and the options say, so that a user can mend it.
    """
    sample, options = _sample(header, rows), options or ListOptions()
    try:
        fields = map_sample(sample, options).mapping.fields()
    except Refusal:
        labels = header_labels(sample.header)
        override(labels, options.column, sample)
        fields = {column: "joint" if label.joint else label.field for column, label in labels.items()}
    width = max(len(header), sample.width)
    return [fields[column] if fields.get(column) in _MEANINGS else "" for column in range(width)]


def reassign_column(meanings: Sequence[str], options: ListOptions, column: int, field: str) -> ListOptions:
    """The options under which one column has another meaning, or none (""). `meanings` are the present ones."""

    def others(meaning: str) -> list[int]:
        return [at for at, present in enumerate(meanings) if present == meaning and at != column]

    overrides = {field_named(key): value for key, value in options.column.items()}
    if before := meanings[column]:
        overrides[before] = _letters(others(before))
    if field:
        overrides[field] = _letters([*(others(field) if field in _TAKE_SEVERAL_COLUMNS else ()), column])
    # A column of opt-outs is used until it is ignored by name.
    ignored = [
        name for name in overrides.pop("ignore", "").split("+") if name not in ("", _letters([column]))
    ]
    if before in ("print", "skip") and not field:
        ignored.append(_letters([column]))
    if ignored:
        overrides["ignore"] = "+".join(ignored)
    return options.model_copy(update={"column": overrides})


def _letters(columns: Iterable[int]) -> str:
    """C列, since a bare C may be a header."""
    return "+".join(f"{letter(column)}列" for column in sorted(columns))


def _sample(header: Sequence[str], rows: Table) -> ListSample:
    filled = ((number, list(cells)) for number, cells in enumerate(rows, 2) if "".join(cells).strip())
    top = list(islice(filled, SAMPLE_ROWS))
    return ListSample([(1, list(header) or [""]), *top], whole=len(top) < SAMPLE_ROWS, headed=True)
