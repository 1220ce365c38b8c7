"""Gathers the report's parts, and writes the page."""

import base64
import hashlib
import zlib
from pathlib import Path
from typing import NamedTuple

import msgspec

from pluto.findings import Finding, Lang, Level
from pluto.mail.job import MailJob, estimate_of, list_names
from pluto.mail.postage.papers import paper_names
from pluto.mail.records import Outcome, Setup, Source, first_warnings
from pluto.mail.report.effects import Effect, effect_of
from pluto.mail.report.entries import Entries, Group, choose_entries
from pluto.mail.report.pictures import pictures_of
from pluto.mail.report.printing import printing_of
from pluto.mail.row_ids import ROWS_A_LIST, ListNames
from pluto.pipeline import load
from pluto.results import REPORT, render_page

_HERE = Path(__file__).parent
_PLAIN_BYTES = 700_000  # more data than this is compressed
_FOUND, _SUGGESTED = "\x01", "\x02"  # where `finder.js` fills in a message


class RowCause(NamedTuple):
    """One code that rows have. `quotes` is whether its message has what was found in it."""

    code: str
    level: Level
    rows: int
    effect: Effect
    template: str
    quotes: bool


def write_report(job: MailJob, outcome: Outcome) -> None:
    lang, source = job.ticket.file_lang, load(job.work, "source", Source)
    entries = choose_entries(job, outcome, source.blocks)
    causes = _causes(job, outcome, entries, lang)
    lists = list_names(job)
    script = (_HERE / "finder.js").read_text("utf-8")
    data, is_packed = _data(entries, causes, lists)
    page = render_page(
        _HERE / "report.html",
        lang,
        source=", ".join(lists),
        lists=lists,
        warnings=_warnings(outcome),
        estimate=estimate_of(job, outcome.by_district),
        papers=[f"{name}.{'pdf' if job.ticket.pdf else 'csv'}" for name in paper_names(job.ticket)],
        postal_data=source.postal_data,
        outcome=outcome,
        with_pdf=job.ticket.pdf,
        with_proof=job.ticket.proof and bool(outcome.samples),
        printing=printing_of(job, outcome),
        pictures=pictures_of(job, outcome.samples),
        entries=entries,
        causes={cause.code: cause for cause in causes},
        groups={name.lower(): int(group) for name, group in Group.__members__.items()},
        columns=[mapping.describe() for mapping in load(job.work, "setup", Setup).mappings],
        data=data,
        is_packed=is_packed,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with job.result.create(REPORT) as file:
        file.write(page)


def _warnings(outcome: Outcome) -> list[tuple[str, Finding]]:
    """Those about no one row, each with its list's name if there are several."""
    if len(outcome.lists) == 1:
        return [("", finding) for finding in outcome.list_warnings]
    about = [*((one.name, one.findings) for one in outcome.lists), ("", outcome.job_findings)]
    return [(name, finding) for name, findings in about for finding in first_warnings(findings)]


def _causes(job: MailJob, outcome: Outcome, entries: Entries, lang: Lang) -> list[RowCause]:
    """The worst first, without those about the whole list."""
    causes = []
    for cause in outcome.tally.worst_first():
        if rows := entries.by_cause[cause.code]:
            effect = effect_of(cause.code, job.ticket.repair == "apply")
            if effect == "suggested" and not any(example.suggested for example in cause.examples):
                effect = "none"
            template = Finding(cause.code, _FOUND, _SUGGESTED).message(lang)
            causes.append(RowCause(cause.code, cause.level, rows, effect, template, _FOUND in template))
    return causes


def _data(entries: Entries, causes: list[RowCause], lists: ListNames) -> tuple[str, bool]:
    """The rows and their messages as text for a script element, and whether that is compressed."""
    messages = {cause.code: (str(cause.level), cause.template) for cause in causes}
    data = msgspec.json.encode(
        {"rows": entries.rows, "messages": messages, "lists": list(lists), "rowsAList": ROWS_A_LIST}
    )
    if len(data) <= _PLAIN_BYTES:
        return data.decode().replace("<", "\\u003c"), False
    return base64.b64encode(zlib.compress(data, 3)).decode(), True
