"""What shows a presorted job's bundles on paper: marks, slips and the counts sheet."""

from pluto.findings import Lang, phrase
from pluto.mail.job import MailJob, press
from pluto.mail.records import Bundle, FilePlan, Outcome
from pluto.pdf import Item, write_text_sheet
from pluto.results import write_csv
from pluto.tables import csv_line

FIRST_IN_BUNDLE = " ★"
COUNT_COLUMNS = ("bundle", "lot", "prefix", "pieces", "first_piece", "last_piece")


def in_bundles(job: MailJob, plan: FilePlan, fragments: list[bytes]) -> list[Item]:
    """One file's pieces with their marks, and the slips between them."""
    items, slips = [], set(plan.slips)
    for number, bundle in plan.bundles:
        if number in slips:
            items.append(Item(_slip(job, number, bundle), 0))
        mark = _name(bundle)
        for piece in range(max(bundle.first, plan.first), min(bundle.last + 1, plan.first + len(fragments))):
            items.append(
                Item(fragments[piece - plan.first], piece, mark + FIRST_IN_BUNDLE * (piece == bundle.first))
            )
    return items


def write_counts(job: MailJob, outcome: Outcome) -> None:
    """`bundles.csv`, and `bundles.pdf` with totals to hand in with the mail."""
    lang, bundles = job.ticket.file_lang, outcome.bundles

    def cells(number: int, bundle: Bundle, lot: str) -> list[str]:
        return [str(number), lot, _name(bundle), str(bundle.count), str(bundle.first), str(bundle.last)]

    with job.result.create("bundles.csv") as file:
        lines = (
            cells(number, one, "barcode" if one.barcoded else "plain")
            for number, one in enumerate(bundles, 1)
        )
        write_csv(file, COUNT_COLUMNS, (f"{csv_line(line)}\r\n".encode() for line in lines))
    if not job.ticket.pdf:
        return
    rows = [[phrase(f"presort.{column}", lang) for column in COUNT_COLUMNS]]
    rows += [cells(number, bundle, _lot(bundle.barcoded, lang)) for number, bundle in enumerate(bundles, 1)]
    for barcoded in dict.fromkeys(bundle.barcoded for bundle in bundles):
        pieces = sum(bundle.count for bundle in bundles if bundle.barcoded == barcoded)
        rows.append([phrase("presort.subtotal", lang), _lot(barcoded, lang), "", str(pieces), "", ""])
    rows.append([phrase("presort.total", lang), "", "", str(outcome.counts["printed"]), "", ""])
    with job.result.create("bundles.pdf") as file:
        write_text_sheet(file, phrase("presort.sheet", lang), rows)


def _slip(job: MailJob, number: int, bundle: Bundle) -> bytes:
    lang = job.ticket.file_lang
    lines = [
        phrase("presort.slip_count", lang, count=bundle.count),
        _lot(bundle.barcoded, lang),
        phrase("presort.slip_place", lang, number=number, first=bundle.first, last=bundle.last),
    ]
    return press(job).slip(_name(bundle), lines)


def _name(bundle: Bundle) -> str:
    return bundle.prefix or "雑"  # the post office's word for a mixed bundle


def _lot(barcoded: bool, lang: Lang) -> str:
    return phrase("presort.barcoded" if barcoded else "presort.plain", lang)
