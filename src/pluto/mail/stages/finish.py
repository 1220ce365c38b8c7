"""Once: join the CSV files, and write the summary."""

from collections.abc import Iterable
from itertools import chain

from pluto.mail.job import MailJob, estimate_of
from pluto.mail.lists.mapping import CLEANED_COLUMNS, Mapping
from pluto.mail.records import ListOutcome, Outcome, Setup, Source, file_name, first_warnings
from pluto.mail.several_lists import LIST_COLUMN
from pluto.pipeline import load
from pluto.results import FINDING_COLUMNS, SUMMARY, ListSummary, MailSummary, finding_line, write_csv


def finish(job: MailJob) -> Iterable[str]:
    source, outcome = load(job.work, "source", Source), load(job.work, "outcome", Outcome)
    setup, several = load(job.work, "setup", Setup), len(outcome.lists) > 1
    before_row = [LIST_COLUMN] * several

    def parts(folder: str) -> Iterable[bytes]:
        return (job.work.read(f"{folder}/{block}") for block in source.blocks)

    with job.result.create("cleaned.csv") as file:
        write_csv(file, [*before_row, *CLEANED_COLUMNS, *setup.other_names], parts("cleaned"))
    with job.result.create("findings.csv") as file:
        about = [*((one.name, one.findings) for one in outcome.lists), ("", outcome.job_findings)]
        whole = (
            finding_line([*[name] * several, ""], finding, job.ticket.file_lang).encode()
            for name, findings in about
            for finding in findings
        )
        write_csv(file, [*before_row, "row", *FINDING_COLUMNS], chain(whole, parts("findings")))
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
        columns=dict(setup.mappings[0].describe()),
        lists=list(map(_summary_of, outcome.lists, setup.mappings)) if several else None,
        findings=outcome.tally.by_level(),
        to_review=outcome.review_rows,
        list_warnings=outcome.list_warnings,
        estimate=estimate_of(job, outcome.by_district),
    )
    with job.result.create(SUMMARY) as file:
        file.write(summary.to_bytes())
    return ()


def _summary_of(one: ListOutcome, mapping: Mapping) -> ListSummary:
    return ListSummary(
        name=one.name,
        rows=sum(one.counts.values()),
        **one.counts,
        overlaps=one.overlaps,
        columns=dict(mapping.describe()),
        warnings=first_warnings(one.findings),
    )
