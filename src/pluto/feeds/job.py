"""A feed job: what the advertiser may choose, and what the operator decides."""

import base64
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from pluto.feeds.enrich.dates import JAPAN, read_date
from pluto.findings import UsageError
from pluto.pipeline import Job, JobTicket
from pluto.pipeline.ticket import NO_FLAG

SOURCE_CHARACTERS = 100


class FeedTicket(JobTicket):
    """What an advertiser may choose."""

    partial: bool = Field(False, description="The feed holds only some postings: update them, expire none.")
    allow_shrink: bool = Field(False, description="Go on even if most of the source's postings would expire.")
    column: dict[str, str] = Field(
        default_factory=dict,
        description="A field's column, by header, letter or number: pay=単価, workplace=E+F.",
    )
    sheet: str | None = Field(
        None, description="A workbook's sheet, by name or number; else the first with postings."
    )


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
    after_command: str | None = Field(
        None,
        description="Command to run once the feed is published. {source}, {first} and {last} are filled in.",
    )
    after_webhook: str | None = Field(
        None, repr=False, pattern=r"^https?://", description="URL that is told once the feed is published."
    )
    after_webhook_secret: str = Field(
        "",
        repr=False,
        description="Key that signs the webhook, as whsec_ and base64.",
        json_schema_extra=NO_FLAG,
    )
    after_seconds: float = Field(60, gt=0, le=86_400, description="Time limit of that command or webhook.")

    @property
    def has_after_step(self) -> bool:
        return bool(self.after_command or self.after_webhook)

    @field_validator("after_webhook_secret")
    @classmethod
    def _is_base64(cls, secret: str) -> str:
        try:
            base64.b64decode(secret.removeprefix("whsec_"), validate=True)
        except ValueError:
            raise UsageError(
                "option_invalid", key="after_webhook_secret", value="…", cause="base64"
            ) from None
        return secret

    @field_validator("today", mode="before")
    @classmethod
    def _as_people_write_it(cls, value: object) -> object:
        day = None if value is None else read_date(str(value))
        if value is not None and day is None:
            raise ValueError("write it as 2026-12-25")
        return day


@dataclass(frozen=True)
class FeedsContext:
    """Where a feed is published, and with which settings.

    Of two files of one source, the one with the later `accepted_at` stands, whichever ends first.
    """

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


FeedsJob = Job[FeedTicket, FeedsContext]
