"""`summary.json`: how a job ended, and each pipeline's figures. A job that stopped counts nothing."""

from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from pluto.findings import Finding, Lang, Problem
from pluto.results.estimate import Estimate

SUMMARY, REPORT = "summary.json", "report.html"


class Summary(BaseModel):
    """The content of `summary.json`. Unless `status` is `done`, `code` and `message` give the cause."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    format: int = 1
    kind: str
    status: Literal["done", "degraded", "refused", "failed"] = "done"
    code: str | None = None
    message: str | None = None

    @staticmethod
    def of_problem(kind: str, problem: Problem, lang: Lang, **known: Any) -> "Summary":
        """The summary of a job of this kind that stopped."""
        return SUMMARIES.get(kind, Summary)(
            kind=kind, status=problem.status, code=problem.code, message=problem.message(lang), **known
        )

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=2, exclude_none=True).encode() + b"\n"


class ListSummary(BaseModel):
    """One of the several lists of a mail job."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    rows: int
    printed: int
    held: int
    excluded: int
    overlaps: dict[str, int]  # rows whose recipient an earlier list has too, by its name
    columns: dict[str, str]
    warnings: list[Finding]


class MailSummary(Summary):
    """The summary of a mail job: rows = printed + held + excluded."""

    kind: str = "mail"
    rows: int = 0
    printed: int = 0
    held: int = 0
    excluded: int = 0
    files: list[str] = []
    back_files: list[str] | None = None  # where the backs are separate: one for each of `files`
    first_pieces: list[int] = []  # the running number with which each file starts
    postal_data: str | None = None
    columns: dict[str, str] = {}  # field → the columns that it was read from
    findings: dict[str, int] = {}  # by level
    to_review: int = 0  # rows in review.xlsx
    list_warnings: list[Finding] = []  # about the list as a whole, each as [code, found, suggested]
    lists: list[ListSummary] | None = None  # if there are several; `columns` is then the first one's
    estimate: Estimate | None = None


class DocumentsSummary(Summary):
    """The summary of one document. That of a folder adds up its documents' pages."""

    kind: str = "documents"
    name: str | None = None
    type: str | None = None
    pages: int = 0
    scanned: bool = False  # for viruses
    not_shown: list[str] | None = None  # a code for each kind of thing that a degraded result lacks
    ocr: str | None = None  # if a page has no text of its own: done, failed, off or not_installed
    ocr_message: str | None = None


class FeedsSummary(Summary):
    """The summary of a feed: rows = accepted + rejected, and accepted = added + changed + unchanged + superseded."""

    kind: str = "feeds"
    rows: int = 0
    accepted: int = 0
    rejected: int = 0
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    superseded: int = 0  # accepted, but a later row has the same reference
    expired: int = 0
    partial: bool | None = None
    today: date | None = None
    findings: dict[str, int] = {}  # by level
    ignored_fields: list[str] = []
    after_step: str | None = None  # why the step after publishing failed
    # Of a feed that is stopped for shrinking:
    live: int | None = None
    would_expire: int | None = None
    rejected_for: dict[str, int] | None = None


SUMMARIES: dict[str, type[Summary]] = {
    "mail": MailSummary,
    "documents": DocumentsSummary,
    "feeds": FeedsSummary,
}
