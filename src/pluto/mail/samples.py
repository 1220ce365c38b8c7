"""Picks the pieces worth a look before printing: the first, and the most extreme of each kind."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import inf

from pluto.findings import Finding, Level, entry_of
from pluto.layout import Addressee, Piece
from pluto.mail.job import MailJob, press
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


class Extremes:
    """Collects one block's candidates."""

    def __init__(self, job: MailJob) -> None:
        self._job = job
        self._best: dict[str, list[tuple[float, int, Piece]]] = {}  # minus the score, the index, the piece

    def offer(
        self,
        start: int,
        statuses: Sequence[int],
        addressees: Sequence[Addressee],
        pieces: Sequence[Piece],
        findings: Iterable[tuple[int, Finding]],
    ) -> None:
        """Some rows from index `start` on. Only those that print count."""
        printable = [at for at, status in enumerate(statuses) if not status]
        kept = self._best.get("smallest", [])
        to_beat = kept[-1][0] if len(kept) == CANDIDATES else inf
        scores: dict[str, dict[int, float]] = {
            "first": dict.fromkeys(printable[: CANDIDATES - len(self._best.get("first", []))], 1),
            "smallest": {at: -pieces[at].smallest for at in printable if pieces[at].smallest < to_beat},
            "repairs": defaultdict(float),
            "glyphs": defaultdict(float),
        }
        for index, finding in findings:
            topic, level, _ = entry_of(finding.code)
            if statuses[index - start]:
                continue
            if topic == "address" and finding.suggested:
                scores["repairs"][index - start] += 2 if level >= Level.WARNING else 1
            elif finding.code in GLYPH_CODES:
                scores["glyphs"][index - start] += 1 + level
        for kind, length in LENGTHS.items() if self._job.ticket.proof else ():
            scores[kind] = {at: score for at in printable if (score := length(addressees[at]))}
        for kind, score_of in scores.items():
            if not score_of:
                continue
            best = sorted(score_of, key=score_of.__getitem__, reverse=True)[:CANDIDATES]
            offered = [(-score_of[at], start + at, pieces[at]) for at in best]
            self._best[kind] = sorted(self._best.get(kind, []) + offered)[:CANDIDATES]

    def samples(self, rows: Sequence[int]) -> list[Sample]:
        return [
            Sample(kind, -rank, index, rows[index], press(self._job).fragment(piece))
            for kind, best in self._best.items()
            for rank, index, piece in best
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
