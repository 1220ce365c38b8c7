"""Once: read the lists and the opt-out lists, and cut them into blocks. A block has rows of one list."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Raw, msgpack

from pluto.findings import Finding, Refusal
from pluto.mail.artwork import convert_artwork
from pluto.mail.job import MailJob, analyzer, list_names, press
from pluto.mail.lists import open_optouts
from pluto.mail.records import Setup, Source, block_name
from pluto.mail.review import Carried, read_review
from pluto.mail.selection.stop_lists import StopSheet
from pluto.mail.several_lists import open_lists, other_columns, rows_with_ids
from pluto.mail.stages.hand_in import check_postage
from pluto.pipeline import in_blocks, save

OPTOUT_PART = "optout"


def split(job: MailJob) -> Iterator[str]:
    ticket = job.ticket
    convert_artwork(job)
    # Loading the tools first refuses a bad design at once, and forked workers inherit them.
    postal_data = analyzer(job).postal_data
    press(job)
    check_postage(job)
    carried = read_review(job.inputs.path(str(ticket.corrections))) if ticket.corrections else Carried()
    save(job.work, "carried", carried)
    save(job.work, "fixes", carried.fixes)

    listings = open_lists(job)
    mappings = [listing.mapping for listing in listings]
    headers = mappings[0].header + [
        name for one in mappings[1:] for name in one.header if name not in mappings[0].header
    ]

    optout_blocks, sheets, unread = [], list[StopSheet](), list[Finding]()
    for number, path in enumerate(ticket.suppress):
        for part in _split_optouts(job, number, path, headers, sheets, unread):
            optout_blocks.append(part)
            yield part
    suppressing = bool(ticket.suppress or carried.optouts.origins)
    stop_columns = [sheet.columns for sheet in sheets] + carried.optouts.columns
    save(job.work, "setup", Setup(mappings, *other_columns(mappings), suppressing, stop_columns))

    blocks, count, list_findings = list[str](), 0, list[list[Finding]]()
    for number in range(len(listings)):
        listing = listings.pop(0)  # a workbook that has been read gives its memory back
        for rows in _packed_blocks(rows_with_ids(listing, number, list_names(job)), ticket.block_rows):
            count += len(rows)
            if job.context.max_rows is not None and count > job.context.max_rows:
                raise Refusal("rows_over_plan", limit=f"{job.context.max_rows:,}")
            blocks.append(block_name(len(blocks)))
            save(job.work, f"rows/{blocks[-1]}", rows)
            yield blocks[-1]
        list_findings.append(listing.findings)
    findings = unread + press(job).artwork_findings()
    save(job.work, "source", Source(blocks, optout_blocks, sheets, list_findings, findings, postal_data))


def _packed_blocks(rows: Iterable[object], size: int) -> Iterator[list[Raw]]:
    """Packed at once, the rows that wait for their block take a quarter of the memory."""
    return in_blocks(map(Raw, map(msgpack.Encoder().encode, rows)), size, len)


def _split_optouts(
    job: MailJob, number: int, path: Path, header: list[str], sheets: list[StopSheet], unread: list[Finding]
) -> Iterator[str]:
    """Stores the blocks of one stop list and yields their names. Adds to `sheets` and `unread`."""
    try:
        listings, findings = open_optouts(job.inputs.path(str(path)), path.name, header)
        unread += findings
        for sheet, (name, listing) in enumerate(listings):
            sheets.append(StopSheet.of(name, listing))
            save(job.work, f"stop-sheets/{number}-{sheet}", sheets[-1])
            for block, rows in enumerate(_packed_blocks(listing.rows(), job.ticket.block_rows), 1):
                part = f"{OPTOUT_PART}-{number}-{sheet}-{block:04}"
                save(job.work, f"rows/{part}", rows)
                yield part
    except Refusal as cause:
        raise cause.within("suppress_unreadable", file=path.name) from None
