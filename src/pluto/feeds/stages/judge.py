"""For each block: recall or reach a verdict on every record. It writes work files only, never to the database."""

from collections.abc import Sequence
from typing import cast

import msgspec

from pluto.feeds.job import FeedsJob
from pluto.feeds.reading import FeedRecord, FieldNames
from pluto.feeds.rules.hidden import HIDDEN
from pluto.feeds.rules.judge import is_usable
from pluto.feeds.stages.files import FindingLines, JudgedCounts, PostingKey, Staged
from pluto.feeds.stages.judging import NEVER, RecordJudge, judge_of
from pluto.feeds.stages.verdicts import PostingVerdict, pack_verdict, recall, unpack_verdict
from pluto.pipeline import load, save

LONGEST_VERDICT = 4096  # bytes; a longer one quotes long values, and is not worth its room


def judge(job: FeedsJob, block: str) -> None:
    judging = judge_of(job)
    records, names = load(job.work, f"records/{block}", list[FeedRecord]), judging.field_names()
    fingerprints = judging.fingerprints(records) if judging.remembers else []
    packed: list[bytes | None] = [None] * len(records)
    if judging.setup.recalls:
        packed = recall(job.work, fingerprints)
    verdicts = _still_valid(records, packed, job.context.today.toordinal())
    _note_unread_names(judging, names, records, verdicts)

    fresh, staged = [index for index, verdict in enumerate(verdicts) if verdict is None], list[Staged]()
    for index, (verdict, posting) in zip(
        fresh, judging.judge([records[one] for one in fresh], names), strict=True
    ):
        verdicts[index] = verdict
        packed[index] = None if verdict.last_day == NEVER else pack_verdict(verdict)
        if posting and verdict.digest is not None:
            staged.append((records[index].row, verdict.digest, posting))
    rows = [record.row for record in records]
    del records
    save(job.work, f"postings/{block}", staged)
    if judging.remembers:
        kept = {
            one: data
            for one, data in zip(fingerprints, packed, strict=True)
            if data and len(data) <= LONGEST_VERDICT
        }
        save(
            job.work,
            f"verdicts/{block}",
            (len(kept), msgspec.msgpack.encode((list(kept), list(kept.values())))),
        )
    _save_results(job, block, judging, rows, cast("list[PostingVerdict]", verdicts), names.ignored)


def _still_valid(
    records: Sequence[FeedRecord], packed: Sequence[bytes | None], today: int
) -> list[PostingVerdict | None]:
    return [
        verdict
        if data and not record.too_large and (verdict := unpack_verdict(data)).last_day >= today
        else None
        for record, data in zip(records, packed, strict=True)
    ]


def _note_unread_names(
    judging: RecordJudge,
    names: FieldNames,
    records: Sequence[FeedRecord],
    verdicts: Sequence[PostingVerdict | None],
) -> None:
    """Parse one remembered record of each kind that has names which are no field."""
    kinds = {
        verdict.unread: record
        for record, verdict in zip(records, verdicts, strict=True)
        if verdict and verdict.unread
    }
    judging.parse(list(kinds.values()), names)


def _save_results(
    job: FeedsJob,
    block: str,
    judging: RecordJudge,
    rows: list[int],
    verdicts: list[PostingVerdict],
    ignored: set[str],
) -> None:
    lines, counts = FindingLines(judging.setup.rules, job.ticket.file_lang), JudgedCounts(ignored=ignored)
    keys, levels = list[PostingKey](), judging.levels
    for row, verdict in zip(rows, verdicts, strict=True):
        reference = verdict.reference
        for finding in verdict.findings:
            lines.add(row, reference, finding, levels[finding.code])
            if finding.code == HIDDEN:
                counts.hidden.append(row)
        if verdict.digest is None:
            counts.rejected += 1
        if verdict.digest is not None or (reference and is_usable(reference)):
            keys.append((row, reference, verdict.digest))
    counts.accepted, counts.tally = len(rows) - counts.rejected, lines.tally
    for folder, value in {"keys": keys, "findings": lines.lines, "outcome": counts}.items():
        save(job.work, f"{folder}/{block}", value)
