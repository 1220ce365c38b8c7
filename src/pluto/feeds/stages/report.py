"""What the advertiser gets back: `findings.csv`, `report.html` and the summary."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from pathlib import Path

from pluto.feeds.job import FeedsJob
from pluto.feeds.reading.fields import IGNORED_KEPT
from pluto.feeds.rules import Rulebook
from pluto.feeds.stages.files import Block, Line, Notes, Outcome
from pluto.findings import Finding
from pluto.pipeline import load
from pluto.results import FINDING_COLUMNS, FeedsSummary, Tally, render_page, write_csv

REPEATED = "reference_repeated"


def write_findings(
    job: FeedsJob,
    rules: Rulebook,
    blocks: list[Block],
    repeats: Callable[[range], Iterable[tuple[int, str, int]]],
    tally: Tally,
) -> None:
    """Join the blocks' findings with those about repeated references, which are added to `tally`."""
    level = rules.active_levels().get(REPEATED)

    def parts() -> Iterator[bytes]:
        for block in blocks:
            notes = Notes(rules, job.ticket.file_lang)
            if level is not None:
                for row, reference, last in repeats(block.rows):
                    notes.add(row, reference, Finding(REPEATED, "", f"row {last}"), level)
            tally.merge(notes.tally)
            lines = load(job.work, f"findings/{block.name}", list[Line]) + notes.lines
            yield b"".join(line for _, line in sorted(lines, key=itemgetter(0)))

    with job.result.create("findings.csv") as file:
        write_csv(file, ["row", "reference", *FINDING_COLUMNS], parts())


def write_report(job: FeedsJob, rules: Rulebook, outcome: Outcome, figures: dict[str, int]) -> FeedsSummary:
    lang = job.ticket.file_lang
    summary = FeedsSummary.model_validate(
        {
            "rows": outcome.accepted + outcome.rejected,
            "accepted": outcome.accepted,
            "rejected": outcome.rejected,
            **figures,
            "superseded": outcome.accepted - figures["added"] - figures["changed"] - figures["unchanged"],
            "partial": job.ticket.partial,
            "today": job.context.today,
            "findings": outcome.tally.by_level(),
            "ignored_fields": sorted(outcome.ignored)[:IGNORED_KEPT],
        }
    )
    page = render_page(
        Path(__file__).with_name("report.html"),
        lang,
        file=Path(job.source).name,
        source=job.context.source,
        summary=summary,
        tally=outcome.tally,
        explain=lambda code, *_: rules.message(Finding(code), lang),
    )
    with job.result.create("report.html") as file:
        file.write(page)
    return summary
