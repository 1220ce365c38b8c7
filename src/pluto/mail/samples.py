"""Picks the pieces worth a look before printing: the first, and the most extreme of each kind."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from pluto.findings import Finding, Level, catalogue
from pluto.layout import Addressee
from pluto.mail.job import MailJob, composer, press
from pluto.mail.records import Sample

CANDIDATES = 4  # of each kind from a block, because the ordering stage may still leave some out
IN_REPORT = ("first", "smallest", "repairs", "glyphs")
GLYPH_CODES = {"glyph_rare", "font_fallback", "variant_unsupported"}
LENGTHS: dict[str, Callable[[Addressee], int]] = {
    "line1": lambda addressee: len(addressee.line1),
    "line2": lambda addressee: len(addressee.line2),
    "company": lambda addressee: len(addressee.company + addressee.department + addressee.title),
    "name": lambda addressee: len(addressee.name),
    "joint": lambda addressee: len(addressee.joint),
}


def extremes(
    job: MailJob,
    rows: Sequence[int],
    statuses: Sequence[int],
    addressees: Sequence[Addressee],
    sizes: Sequence[float],
    findings: Iterable[tuple[int, Finding]],
) -> list[Sample]:
    """One block's candidates."""
    printable = [index for index, status in enumerate(statuses) if not status]
    repairs, glyphs = Counter[int](), Counter[int]()
    for index, finding in findings:
        entry = catalogue()[finding.code]
        if statuses[index]:
            continue
        if entry.topic == "address" and finding.suggested:
            repairs[index] += 2 if entry.level >= Level.WARNING else 1
        elif finding.code in GLYPH_CODES:
            glyphs[index] += 1 + entry.level

    ranked: dict[str, list[tuple[int, float]]] = {
        "first": [(index, 0) for index in printable[:CANDIDATES]],
        "smallest": [(at, -sizes[at]) for at in heapq.nsmallest(CANDIDATES, printable, sizes.__getitem__)],
        "repairs": list(repairs.most_common(CANDIDATES)),
        "glyphs": list(glyphs.most_common(CANDIDATES)),
    }
    if job.ticket.proof:
        for kind, length in LENGTHS.items():
            lengths = Counter({index: length(addressees[index]) for index in printable})
            ranked[kind] = [(index, score) for index, score in lengths.most_common(CANDIDATES) if score]
    return [
        Sample(kind, score, index, rows[index], press(job).fragment(composer(job).compose(addressees[index])))
        for kind, best in ranked.items()
        for index, score in best
    ]


def choose(candidates: Iterable[Sample]) -> list[Sample]:
    """The best of each kind."""
    kinds = [*IN_REPORT, *LENGTHS]
    best: dict[str, Sample] = {}
    for sample in sorted(
        candidates, key=lambda sample: (kinds.index(sample.kind), -sample.score, sample.row)
    ):
        best.setdefault(sample.kind, sample)
    return list(best.values())
