"""Once: read the list and the opt-out lists, and cut them into blocks."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Raw, msgpack

from pluto.findings import Finding, Refusal, UsageError
from pluto.mail.artwork import convert_artwork
from pluto.mail.job import MailJob, analyzer, composer, press
from pluto.mail.lists import Mapping, open_list, open_optouts
from pluto.mail.records import Setup, Source, block_name
from pluto.mail.review import Carried, read_review
from pluto.pipeline import in_blocks, save
from pluto.text import fold_tight

OPTOUT_PART = "optout"


def split(job: MailJob) -> Iterator[str]:
    ticket = job.ticket
    convert_artwork(job)
    # Loading the tools first refuses a bad design at once, and forked workers inherit them.
    postal_data = analyzer(job).postal_data
    press(job)
    carried = read_review(job.inputs.path(str(ticket.corrections))) if ticket.corrections else Carried()
    save(job.work, "carried", carried)
    save(job.work, "fixes", carried.fixes)

    listing = open_list(job.inputs.path(job.source), ticket)
    fields = [_column_of(field, listing.mapping) for field in composer(job).fields]
    save(job.work, "setup", Setup(listing.mapping, fields, bool(ticket.suppress or carried.optouts.origins)))

    optout_blocks, unread = [], list[Finding]()
    for number, path in enumerate(ticket.suppress):
        for part in _split_optouts(job, number, path, unread):
            optout_blocks.append(part)
            yield part

    blocks, count = list[str](), 0
    for rows in _packed_blocks(listing.rows(), ticket.block_rows):
        count += len(rows)
        if job.context.max_rows is not None and count > job.context.max_rows:
            raise Refusal("rows_over_plan", limit=f"{job.context.max_rows:,}")
        blocks.append(block_name(len(blocks)))
        save(job.work, f"rows/{blocks[-1]}", rows)
        yield blocks[-1]
    save(job.work, "source", Source(blocks, optout_blocks, listing.findings + unread, postal_data))


def _packed_blocks(rows: Iterable[object], size: int) -> Iterator[list[Raw]]:
    """Packed at once, the rows that wait for their block take a quarter of the memory."""
    return in_blocks(map(Raw, map(msgpack.Encoder().encode, rows)), size, len)


def _split_optouts(job: MailJob, number: int, path: Path, unread: list[Finding]) -> Iterator[str]:
    try:
        listings, findings = open_optouts(job.inputs.path(str(path)), path.name)
        unread += findings
        for sheet, (name, listing) in enumerate(listings):
            save(job.work, f"mappings/{number}-{sheet}", (name, listing.mapping))
            for block, rows in enumerate(_packed_blocks(listing.rows(), job.ticket.block_rows), 1):
                part = f"{OPTOUT_PART}-{number}-{sheet}-{block:04}"
                save(job.work, f"rows/{part}", rows)
                yield part
    except Refusal as cause:
        raise cause.within("suppress_unreadable", file=path.name) from None


def _column_of(field: str, mapping: Mapping) -> int:
    for names, wanted in (
        (mapping.header, field),
        (list(map(fold_tight, mapping.header)), fold_tight(field)),
    ):
        if wanted in names:
            return names.index(wanted)
    raise UsageError("field_unknown", field=field, columns=", ".join(mapping.header))
