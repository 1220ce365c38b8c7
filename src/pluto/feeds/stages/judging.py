"""Takes records through every step: parse, rewrite, the operator's function, and the rules."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from pluto.feeds.job import FeedsJob
from pluto.feeds.posting import REFERENCE_CHARACTERS, Posting
from pluto.feeds.processing.function import apply_function, load_function
from pluto.feeds.processing.rewrites import apply_rewrites
from pluto.feeds.reading import FeedRecord, FieldNames, MalformedRecord, default_names, malformed
from pluto.feeds.reading.values import NamedTexts, in_columns
from pluto.feeds.rules import Batch, Judge
from pluto.feeds.stages.files import JudgingSetup
from pluto.feeds.stages.verdicts import FOR_EVER, PostingVerdict, basis_of
from pluto.findings import Finding, Level
from pluto.pipeline import load

BATCH = 400  # postings; their text fits in the processor's cache
JOBS_KEPT = 4  # a service's worker takes turns between jobs
MAX_TAGS = 10_000  # an HTML parser's time grows with the square of the nesting
NEVER = 0  # as a verdict's last day: it is not to be remembered


class ParsedRecords(NamedTuple):
    """Some records, each known by its index."""

    columns: dict[str, list[str]]  # each field's values
    unread: list[int]  # for each, a hash of its names that are no field
    faults: dict[int, list[Finding]]  # what is wrong with those that are malformed


class RecordJudge:
    """Judges the records of one job."""

    def __init__(self, job: FeedsJob, setup: JudgingSetup) -> None:
        rules, lang = setup.rules, job.ticket.file_lang
        self.setup, self._today = setup, job.context.today
        self._rules = Judge(rules, self._today, lang)
        self.levels = self._rules.levels
        self._errors = {code for code, level in self.levels.items() if level == Level.ERROR}
        self._function = load_function(rules.function) if rules.function else None
        wage = self._rules.wage
        self.basis = basis_of(setup, (wage.rates, sorted(map(str, wage.outdated))), lang)
        # A function may answer otherwise tomorrow, and a partial feed is too short to gain.
        self.remembers = not (rules.function or job.ticket.partial)
        date_counts = rules.reads("posted") or "posted" in setup.format.chosen
        self._stamp = None if date_counts else setup.format.stamp(self.field_names())

    def field_names(self) -> FieldNames:
        return FieldNames(self.setup.rules.fields, self.setup.format.chosen)

    def fingerprints(self, records: Sequence[FeedRecord]) -> list[int]:
        """The date of posting is left out, because many feeds fill it with the time of export."""
        datas, basis = [record.data for record in records], self.basis
        if self._stamp:
            stamps = zip(datas, map(self._stamp.match, datas), strict=True)
            datas = [
                data[: found.start("stamp")] + data[found.end() :] if found else data
                for data, found in stamps
            ]
        return [xxh3_64_intdigest(data, basis) for data in datas]

    def judge(
        self, records: Sequence[FeedRecord], names: FieldNames
    ) -> list[tuple[PostingVerdict, msgspec.Raw | None]]:
        """Each record's verdict, and its packed posting unless it is rejected."""
        judged: list[tuple[PostingVerdict, msgspec.Raw | None]] = []
        today, errors = self._today.toordinal(), self._errors
        for start in range(0, len(records), BATCH):
            batch = records[start : start + BATCH]
            columns, unread, faults = self.parse(batch, names)
            postings, findings = self._judge_batch(columns, len(batch), faults)
            for index, posting in enumerate(postings):
                found, day = findings.get(index, ()), posting.expires_on
                last_day = day.toordinal() if day else FOR_EVER
                # A fault's finding quotes a line's number, which is no part of the record.
                if index in faults or last_day < today:
                    last_day = NEVER
                if found and not errors.isdisjoint([finding.code for finding in found]):
                    digest, packed = None, None
                else:
                    digest, packed = posting.pack()
                judged.append(
                    (PostingVerdict(posting.reference, digest, last_day, unread[index], found), packed)
                )
        return judged

    def parse(self, records: Sequence[FeedRecord], names: FieldNames) -> ParsedRecords:
        datas = [b"" if one.too_large or len(one.data) > MAX_TAGS else one.data for one in records]
        usual, others = self.setup.format.parse_usual(datas)
        parsed, faults = dict[int, NamedTexts](), {}
        for index in others:
            try:
                parsed[index] = self._parse_one(records[index])
            except MalformedRecord as error:
                # Only the reference is wanted of it, and the rest may be costly to read.
                parsed[index] = {
                    name: text for name, text in error.values.items() if len(text) <= REFERENCE_CHARACTERS
                }
                faults[index] = [error.finding]
        columns = names.columns(in_columns(parsed, len(records), usual))
        unread = [_hash_of(names.unread(tuple(usual)))] * len(records)
        for index, values in parsed.items() if names.ignored else ():
            unread[index] = _hash_of(names.unread(tuple(values)))
        return ParsedRecords(columns, unread, faults)

    def _parse_one(self, record: FeedRecord) -> NamedTexts:
        values = self.setup.format.parse(record)
        if record.too_large or (len(record.data) > MAX_TAGS and _count_tags(values) > MAX_TAGS):
            raise malformed(msgspec.structs.replace(record, too_large=True), "", values)
        return values

    def _judge_batch(
        self, columns: dict[str, list[str]], size: int, faults: dict[int, list[Finding]]
    ) -> tuple[list[Posting], dict[int, list[Finding]]]:
        rules = self.setup.rules
        apply_rewrites(rules.rewrite, columns, size)
        failed = {}
        if self._function:
            whole = [index for index in range(size) if index not in faults]
            failed = dict(
                apply_function(self._function, [*default_names(), *rules.fields], columns, size, whole)
            )
        batch = Batch(columns, size)
        postings = self._rules.judge(batch)
        for index, cause in failed.items():
            batch.note(index, "function_failed", cause)
        return postings, batch.findings | faults


@lru_cache(JOBS_KEPT)
def judge_of(job: FeedsJob) -> RecordJudge:
    return RecordJudge(job, load(job.work, "setup", JudgingSetup))


def _count_tags(values: NamedTexts) -> int:
    return sum(value.count("<") + value.count("&lt;") for value in values.values())


@lru_cache(64)
def _hash_of(names: tuple[str, ...]) -> int:
    return xxh32_intdigest("\n".join(names).encode(errors="replace")) if names else 0
