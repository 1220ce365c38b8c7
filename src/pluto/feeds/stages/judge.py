"""For each block: parse, enrich and judge its records. It writes work files only, never to the database."""

from functools import lru_cache

import msgspec

from pluto.feeds.job import FeedsJob
from pluto.feeds.posting import REFERENCE_CHARACTERS
from pluto.feeds.reading import Fields, Format, Malformed, Record, malformed
from pluto.feeds.rules import Batch, Judge
from pluto.feeds.rules.judge import is_usable
from pluto.feeds.stages.files import Notes, Outcome, PostingKey, Setup, Staged
from pluto.findings import Finding, Level
from pluto.pipeline import load, save

BATCH = 200  # postings; their text fits in the processor's cache
JOBS_KEPT = 4  # a service's worker takes turns between jobs
MAX_TAGS = 10_000  # an HTML parser's time grows with the square of the nesting


def judge(job: FeedsJob, block: str) -> None:
    setup, rules = _tools(job)
    fields, notes = Fields(setup.rules.fields), Notes(setup.rules, job.ticket.file_lang)
    records = load(job.work, f"records/{block}", list[Record])
    keys, staged = list[PostingKey](), list[Staged]()
    for start in range(0, len(records), BATCH):
        some = records[start : start + BATCH]
        values, faults = _parse(some, setup.format)
        batch = Batch(fields.columns(values), len(some))
        postings, findings = rules.judge(batch), batch.findings | faults
        for index, (record, posting) in enumerate(zip(some, postings, strict=True)):
            row, reference, digest, accepted = record.row, posting.reference, None, True
            for finding in findings.get(index, ()):
                level = rules.levels[finding.code]
                notes.add(row, reference, finding, level)
                accepted &= level != Level.ERROR
            if accepted:
                digest, packed = posting.pack()
                staged.append((row, digest, packed))
            if accepted or (reference and is_usable(reference)):
                keys.append((row, reference, digest))
    outcome = Outcome(len(staged), len(records) - len(staged), notes.tally, fields.ignored)
    del records
    for folder, value in {
        "keys": keys,
        "postings": staged,
        "findings": notes.lines,
        "outcome": outcome,
    }.items():
        save(job.work, f"{folder}/{block}", value)


def _parse(records: list[Record], form: Format) -> tuple[list[dict[str, str]], dict[int, list[Finding]]]:
    """Each record's values, and by index what is wrong with those that are malformed."""
    parsed, faults = [], {}
    for index, record in enumerate(records):
        try:
            values = form.parse(record)
            if record.too_large or (len(record.data) > MAX_TAGS and _count_tags(values) > MAX_TAGS):
                raise malformed(msgspec.structs.replace(record, too_large=True), "", values)
        except Malformed as error:
            # Only the reference is wanted of it, and the rest may be costly to read.
            values = {name: text for name, text in error.values.items() if len(text) <= REFERENCE_CHARACTERS}
            faults[index] = [error.finding]
        parsed.append(values)
    return parsed, faults


def _count_tags(values: dict[str, str]) -> int:
    return sum(value.count("<") + value.count("&lt;") for value in values.values())


@lru_cache(JOBS_KEPT)
def _tools(job: FeedsJob) -> tuple[Setup, Judge]:
    setup = load(job.work, "setup", Setup)
    return setup, Judge(setup.rules, job.context.today, job.ticket.file_lang)
