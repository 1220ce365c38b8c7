"""Once: leave out opt-outs and duplicates, put the pieces in order, number them and share them among files."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, compress

from pluto.findings import Finding, Level, Refusal
from pluto.mail import samples
from pluto.mail.exclusions import Exclusions
from pluto.mail.job import MailJob, districts, list_names, press
from pluto.mail.list_totals import ListTotals
from pluto.mail.postage.papers import paper_names
from pluto.mail.postage.presort import Bundle, count_keys, presort
from pluto.mail.records import FilePlan, Keys, Outcome, Sample, Source, Verdicts, file_name
from pluto.mail.review import MAX_REVIEW_ROWS, Carried
from pluto.mail.row import Status
from pluto.mail.stages.hand_in import postage_findings
from pluto.pipeline import load, save
from pluto.results import Tally


def order(job: MailJob) -> Iterator[str]:
    source = load(job.work, "source", Source)
    whole = _WholeList(job, source)
    printed = array(
        "I", compress(range(len(whole.statuses)), map(int(Status.PRINTED).__eq__, whole.statuses))
    )
    bundles: list[Bundle] = []
    if job.ticket.presort:
        printed, bundles = presort(printed, whole.codes, job.ticket, districts(job))
    with_papers = bool(paper_names(job.ticket))
    by_district = count_keys(map(whole.codes.__getitem__, printed), districts(job)) if with_papers else {}
    whole.findings += postage_findings(job, by_district)

    files, first_pieces = [], []
    for number, first in whole.plan_files(printed, bundles):
        if job.ticket.pdf:
            files.append(file_name(number))
            first_pieces.append(first)
            yield f"pdf-{number}"
    counts = {str(status): whole.statuses.count(status) for status in Status}
    to_review, findings = whole.to_review(), source.findings + whole.findings
    tally = Tally()
    for finding in chain(*(one.findings for one in whole.lists), findings):
        tally.add(0, finding.level, *finding)
    tally.merge(whole.tally)
    chosen = whole.samples
    for sample in chosen:
        sample.piece = whole.pieces[bisect_left(whole.rows, sample.row)]
    outcome = Outcome(counts, files, first_pieces, whole.lists, findings, tally, chosen, bundles, to_review)
    outcome.districts = [(*key, count) for key, count in by_district.items()]
    save(job.work, "outcome", outcome)
    for number, block in enumerate(source.blocks):
        save(job.work, f"verdicts/{block}", whole.verdicts(number))
    yield from ("review", "report")
    if job.ticket.proof and chosen:
        yield "proof"
    if with_papers:
        yield "bundles"
    yield from (f"rows-{block}" for block in source.blocks)


class _WholeList:
    """The blocks' keys joined, with the exclusions decided. Arrays go by a row's position."""

    def __init__(self, job: MailJob, source: Source) -> None:
        self.job, self.blocks = job, source.blocks
        self.statuses = bytearray()
        self.rows, self.codes, self.lengths, self.block_of = (array("I") for _ in range(4))
        self.starts = array("Q")
        self.block_starts = [0]
        self.added: list[list[tuple[int, Finding]]] = []  # the findings of this stage, by block and index
        self.doubtful = array("I")
        self.samples: list[Sample] = []
        self.glyphs: set[int] = set()
        self.tally = Tally()
        self.findings: list[Finding] = []
        self._join(source)
        self.pieces, self.files, self.pages = (array("I", bytes(4 * len(self.rows))) for _ in range(3))

    def _join(self, source: Source) -> None:
        carried = load(self.job.work, "carried", Carried)
        exclusions = Exclusions(self.job, source, carried)
        names, earlier_wins = list_names(self.job), "dedupe" not in self.job.ticket.model_fields_set
        totals, fingerprint = (
            ListTotals(names, source.list_findings, earlier_wins=earlier_wins),
            0,
        )
        for number, block in enumerate(self.blocks):
            keys, start = load(self.job.work, f"keys/{block}", Keys), len(self.statuses)
            statuses, added = exclusions.judge(block, keys)
            totals.count(keys, start, statuses, added)
            self.statuses += statuses
            for name in ("rows", "codes", "starts", "lengths"):
                getattr(self, name).frombytes(getattr(keys, name))
            self.block_of += array("I", [number]) * len(statuses)
            self.block_starts.append(len(self.statuses))
            self.added.append(added)
            self.tally.merge(keys.tally)
            self.glyphs.update(keys.glyphs)
            for index, finding in added:
                self.tally.add(self.rows[start + index], finding.level, *finding)
            doubtful = {
                *keys.doubtful,
                *(index for index, finding in added if finding.level >= Level.WARNING),
            }
            self.doubtful.extend(start + index for index in sorted(doubtful))
            self.samples = samples.choose(
                self.samples + [one for one in keys.samples if not statuses[one.index]]
            )
            fingerprint ^= keys.fingerprint

        if self.job.ticket.corrections and fingerprint != carried.fingerprint:
            raise Refusal("corrections_other_list", file=self.job.ticket.corrections.name)
        save(
            self.job.work,
            "to-carry",
            Carried(
                fingerprint, exclusions.dedupe, exclusions.optouts, carried.fixes, [*names] * names.several
            ),
        )
        self.findings += exclusions.doubts()
        self.lists = totals.outcomes(self.rows, self.codes)

    def plan_files(self, printed: "array[int]", bundles: Sequence[Bundle]) -> Iterator[tuple[int, int]]:
        """Store each file's plan, and yield its number and its first piece's. A slip takes a piece's place."""
        ticket, machine = self.job.ticket, press(self.job)
        firsts = [bundle.first for bundle in bundles]
        slip_places = [first - 1 + before for before, first in enumerate(firsts)] if ticket.slips else []
        total, start, number = len(printed) + len(slip_places), 0, 0
        while start < total:
            number += 1
            end = min(total, start + machine.capacity(ticket.pages_per_file, number == 1))
            slips = range(bisect_left(slip_places, start), bisect_left(slip_places, end))
            first, stop = start - slips.start, end - slips.stop
            positions, pages = printed[first:stop], list(machine.pages(end - start, number == 1))
            for slip in reversed(slips):
                del pages[slip_places[slip] - start]
            for piece, (position, page) in enumerate(zip(positions, pages, strict=True), first + 1):
                self.pieces[position], self.files[position], self.pages[position] = piece, number, page
            touched = range(max(bisect_right(firsts, first + 1) - 1, 0), bisect_right(firsts, stop + 1))
            plan = FilePlan(
                first=first + 1,
                blocks=array("I", map(self.block_of.__getitem__, positions)).tobytes(),
                starts=array("Q", map(self.starts.__getitem__, positions)).tobytes(),
                lengths=array("I", map(self.lengths.__getitem__, positions)).tobytes(),
                bundles=[(index + 1, bundles[index]) for index in touched],
                slips=[index + 1 for index in slips],
                # A long file needs most of them anyway. Bundle marks and slips are set later, from others.
                glyphs=sorted(self.glyphs) if len(positions) >= len(self.glyphs) and not bundles else [],
            )
            save(self.job.work, f"plans/{number}", plan)
            yield number, plan.first
            start = end

    def verdicts(self, number: int) -> Verdicts:
        span = slice(*self.block_starts[number : number + 2])
        pieces, files, pages = (column[span].tobytes() for column in (self.pieces, self.files, self.pages))
        return Verdicts(bytes(self.statuses[span]), pieces, files, pages, self.added[number])

    def to_review(self) -> dict[str, list[int]]:
        """The doubtful rows by block. If there are too many, held rows come before those that print."""
        positions: Sequence[int] = self.doubtful
        if len(positions) > MAX_REVIEW_ROWS:
            self.findings.append(Finding("review_cut", f"{MAX_REVIEW_ROWS:,} / {len(positions):,}"))
            positions = sorted(
                sorted(positions, key=lambda at: self.statuses[at] != Status.HELD)[:MAX_REVIEW_ROWS]
            )
        indexes: dict[str, list[int]] = {}
        for position in positions:
            number = self.block_of[position]
            indexes.setdefault(self.blocks[number], []).append(position - self.block_starts[number])
        return indexes
