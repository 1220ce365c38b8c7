"""A feed job: what the advertiser may choose, and what the operator decides."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from pluto.feeds.enrich.dates import JAPAN, read_date
from pluto.findings import UsageError
from pluto.pipeline import Job, JobTicket

SOURCE_CHARACTERS = 100


class Ticket(JobTicket):
    """What an advertiser may choose."""

    partial: bool = Field(False, description="The feed holds only some postings: update them, expire none.")
    allow_shrink: bool = Field(False, description="Go on even if most of the source's postings would expire.")


class FeedSettings(BaseModel):
    """What the operator decides."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    rules: Path | None = Field(None, description="TOML file that switches, grades and extends the rules.")
    today: date | None = Field(
        None, description="The day for expiry and minimum wages, as 2026-12-25. By default, today in Japan."
    )
    max_expired_share: float = Field(
        0.5, ge=0, le=1, description="A feed that would expire a larger share of live postings stops."
    )
    max_record_kb: int = Field(1024, ge=1, le=16_384, description="A larger posting is rejected.")
    max_feed_mb: int = Field(8192, ge=1, description="A feed that is larger, once unpacked, is refused.")
    max_postings: int = Field(20_000_000, ge=1, description="A feed with more postings is refused.")

    @field_validator("today", mode="before")
    @classmethod
    def _as_people_write_it(cls, value: object) -> object:
        day = None if value is None else read_date(str(value))
        if value is not None and day is None:
            raise ValueError("write it as 2026-12-25")
        return day


@dataclass(frozen=True)
class FeedsContext:
    """Of two files of one source, the one with the later `accepted_at` stands, whichever ends first."""

    settings: FeedSettings
    source: str
    database_url: str = field(repr=False)
    accepted_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    def __post_init__(self) -> None:
        check_source(self.source)

    @property
    def today(self) -> date:
        return self.settings.today or self.accepted_at.astimezone(JAPAN).date()


def check_source(name: str) -> None:
    if not (0 < len(name) <= SOURCE_CHARACTERS and name.replace("　", " ").isprintable()):
        raise UsageError("feed_source_name", limit=SOURCE_CHARACTERS)


FeedsJob = Job[Ticket, FeedsContext]
