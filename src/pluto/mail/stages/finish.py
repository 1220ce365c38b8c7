"""Once: join the CSV files, and write the summary."""

from collections.abc import Iterable
from itertools import chain

from pluto.mail.job import MailJob
from pluto.mail.lists.mapping import CLEANED_COLUMNS
from pluto.mail.records import Outcome, Setup, Source, file_name
from pluto.mail.stages.hand_in import estimate_of
from pluto.pipeline import load
from pluto.results import FINDING_COLUMNS, SUMMARY, MailSummary, finding_line, write_csv


def finish(job: MailJob) -> Iterable[str]:
    source, outcome = load(job.work, "source", Source), load(job.work, "outcome", Outcome)
    mapping = load(job.work, "setup", Setup).mapping

    def parts(folder: str) -> Iterable[bytes]:
        return (job.work.read(f"{folder}/{block}") for block in source.blocks)

    with job.result.create("cleaned.csv") as file:
        write_csv(file, [*CLEANED_COLUMNS, *mapping.other_names], parts("cleaned"))
    with job.result.create("findings.csv") as file:
        whole = (finding_line([""], finding, job.ticket.file_lang).encode() for finding in outcome.findings)
        write_csv(file, ["row", *FINDING_COLUMNS], chain(whole, parts("findings")))
    summary = MailSummary(
        rows=sum(outcome.counts.values()),
        printed=outcome.counts["printed"],
        held=outcome.counts["held"],
        excluded=outcome.counts["excluded"],
        files=outcome.files,
        back_files=[file_name(at, backs=True) for at, _ in enumerate(outcome.files, 1)]
        if job.ticket.has_separate_backs
        else None,
        first_pieces=outcome.first_pieces,
        postal_data=source.postal_data,
        columns=dict(mapping.describe()),
        findings=outcome.tally.by_level(),
        to_review=outcome.review_rows,
        list_warnings=outcome.list_warnings,
        estimate=estimate_of(job, outcome.by_district),
    )
    with job.result.create(SUMMARY) as file:
        file.write(summary.to_bytes())
    return ()
