"""For each block: parse, enrich and judge its records. It writes work files only, never to the database."""

from functools import lru_cache

import msgspec

from pluto.feeds.job import FeedsJob
from pluto.feeds.posting import Posting
from pluto.feeds.reading import Fields, Format, Malformed, Record, malformed
from pluto.feeds.rules import Judge
from pluto.feeds.rules.judge import is_usable
from pluto.feeds.stages.files import Notes, Outcome, PostingKey, Setup, Staged
from pluto.findings import Finding, Level
from pluto.pipeline import load, save

JOBS_KEPT = 4  # a service's worker takes turns between jobs
MAX_TAGS = 10_000  # an HTML parser's time grows with the square of the nesting


def judge(job: FeedsJob, block: str) -> None:
    setup, rules = _tools(job)
    fields, notes = Fields(setup.rules.fields), Notes(setup.rules, job.ticket.file_lang)
    records = load(job.work, f"records/{block}", list[Record])
    keys, staged = list[PostingKey](), list[Staged]()
    for record in records:
        reference, posting, findings = _judge_record(record, setup.format, fields, rules)
        for finding in findings:
            level = rules.levels[finding.code]
            notes.add(record.row, reference, finding, level)
            posting = None if level == Level.ERROR else posting
        digest = None
        if posting:
            digest = posting.digest()
            staged.append((record.row, digest, msgspec.Raw(msgspec.msgpack.encode(posting))))
        if reference and is_usable(reference):
            keys.append((record.row, reference, digest))
    outcome = Outcome(len(staged), len(records) - len(staged), notes.tally, fields.ignored)
    del records
    for folder, value in {
        "keys": keys,
        "postings": staged,
        "findings": notes.lines,
        "outcome": outcome,
    }.items():
        save(job.work, f"{folder}/{block}", value)


def _judge_record(
    record: Record, form: Format, fields: Fields, rules: Judge
) -> tuple[str, Posting | None, list[Finding]]:
    try:
        values = form.parse(record)
        if record.too_large or _has_too_many_tags(record, values):
            raise malformed(record._replace(too_large=True), "", values)
    except Malformed as error:
        return fields.pick(error.values).get("reference", ""), None, [error.finding]
    posting, findings = rules.judge(fields.pick(values))
    return posting.reference, posting, findings


def _has_too_many_tags(record: Record, values: dict[str, str]) -> bool:
    return len(record.data) > MAX_TAGS and sum(value.count("<") for value in values.values()) > MAX_TAGS


@lru_cache(JOBS_KEPT)
def _tools(job: FeedsJob) -> tuple[Setup, Judge]:
    setup = load(job.work, "setup", Setup)
    return setup, Judge(setup.rules, job.context.today, job.ticket.file_lang)
