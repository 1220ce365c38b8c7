"""What the advertiser gets back: `findings.csv`, `report.html` and the summary."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from pathlib import Path

from pluto.feeds.job import FeedsJob
from pluto.feeds.reading.fields import IGNORED_KEPT
from pluto.feeds.rules import Rulebook
from pluto.feeds.stages.files import FindingLines, JudgedCounts, Line, RecordBlock
from pluto.findings import Fault, Finding, Level, Refusal
from pluto.pipeline import load
from pluto.results import FINDING_COLUMNS, FeedsSummary, Tally, render_page, write_csv

REPEATED = "reference_repeated"


def write_findings(
    job: FeedsJob,
    rules: Rulebook,
    blocks: list[RecordBlock],
    repeats: Callable[[range], Iterable[tuple[int, str, int]]],
    tally: Tally,
) -> None:
    """Join the blocks' findings with those about repeated references, which are added to `tally`."""
    level = rules.active_levels().get(REPEATED)

    def parts() -> Iterator[bytes]:
        for block in blocks:
            notes = FindingLines(rules, job.ticket.file_lang)
            if level is not None:
                for row, reference, last in repeats(block.rows):
                    notes.add(row, reference, Finding(REPEATED, "", f"row {last}"), level)
            tally.merge(notes.tally)
            lines = load(job.work, f"findings/{block.name}", list[Line]) + notes.lines
            yield b"".join(line for _, line in sorted(lines, key=itemgetter(0)))

    with job.result.create("findings.csv") as file:
        write_csv(file, ["row", "reference", *FINDING_COLUMNS], parts())


def summarise(job: FeedsJob, counts: JudgedCounts, figures: dict[str, int]) -> FeedsSummary:
    return FeedsSummary.model_validate(
        {
            "rows": counts.accepted + counts.rejected,
            "accepted": counts.accepted,
            "rejected": counts.rejected,
            **figures,
            "superseded": counts.accepted - figures["added"] - figures["changed"] - figures["unchanged"],
            "partial": job.ticket.partial,
            "today": job.context.today,
            "findings": counts.tally.by_level(),
            "ignored_fields": sorted(counts.ignored)[:IGNORED_KEPT],
        }
    )


def stopped_for_shrinking(
    job: FeedsJob, summary: FeedsSummary, tally: Tally, expiring: int, live: int
) -> FeedsSummary:
    """The summary of a feed that was judged, but is not published."""
    causes = {one.code: one.count for one in tally.worst_first() if one.level == Level.ERROR}
    nothing = dict.fromkeys(("added", "changed", "unchanged", "superseded", "expired"), 0)
    summary = summary.model_copy(
        update=nothing | {"would_expire": expiring, "live": live, "rejected_for": causes}
    )
    refusal = shrink_refusal(summary)
    ending = {
        "status": refusal.status,
        "code": refusal.code,
        "message": refusal.message(job.ticket.file_lang),
    }
    return summary.model_copy(update=ending)


def shrink_refusal(summary: FeedsSummary) -> Refusal:
    causes = ", ".join(f"{code} {count:,}" for code, count in list((summary.rejected_for or {}).items())[:3])
    return Refusal(
        "feed_shrinks",
        expiring=f"{summary.would_expire:,}",
        live=f"{summary.live:,}",
        rows=f"{summary.rows:,}",
        rejected=f"{summary.rejected:,}" + (f" ({causes})" if causes else ""),
    )


def after_step_fault(cause: str) -> Fault:
    return Fault("feed_after_step_failed", cause=cause)


def write_report(job: FeedsJob, rules: Rulebook, summary: FeedsSummary, tally: Tally) -> None:
    lang = job.ticket.file_lang
    page = render_page(
        Path(__file__).with_name("report.html"),
        lang,
        file=Path(job.source).name,
        source=job.context.source,
        summary=summary,
        tally=tally,
        explain=lambda code, *_: rules.message(Finding(code), lang),
    )
    with job.result.create("report.html") as file:
        file.write(page)
