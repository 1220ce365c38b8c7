"""The ticket's keys for presorting and for the postage."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from pluto.findings import UsageError
from pluto.layout import Design

MailClass = Literal["postcard", "reply_card", "teikei", "kikakunai", "kikakugai", "yumail"]
Discount = Literal["kubun", "koukoku", "kunai"]
Payment = Literal["betsunou", "kounou", "meter"]

_LEAST_WITH_DEPTH = 10
_DELAYS = {1: 0, 2: 3, 3: 7}  # the postage mark's rules → days


class PostageOptions(Design):
    """They extend the design, because the postage depends on the paper, the barcode and the marks."""

    presort: bool = Field(
        default=False, description="Order the pieces in bundles by 郵便区番号, and number them."
    )
    districts: Path | None = Field(
        default=None, description="The post office's list of 郵便区番号; unset, they come from the old codes."
    )
    bundle_depth: int | None = Field(
        default=None, ge=2, le=7, description="Bundle by so many digits of the code, and not by district."
    )
    bundle_min: int | None = Field(
        default=None,
        ge=1,
        description="Fewer pieces than this join a wider bundle; unset, 1, or 10 with --bundle-depth.",
    )
    bundle_max: int = Field(
        default=200, ge=1, description="More pieces than this are split into several bundles."
    )
    slips: bool = Field(default=True, description="Print a slip before each bundle.")

    estimate: bool = Field(default=False, description="Estimate the postage.")
    discount: Discount | None = Field(
        default=None, description="Estimate it with 区分 (kubun), 広告 (koukoku) or 郵便区内特別 (kunai)."
    )
    weight: float | None = Field(
        default=None, gt=0, le=4000, description="The weight of one piece, in grams."
    )
    thickness: float | None = Field(default=None, gt=0, le=600, description="Its thickness, in mm.")
    mail_class: MailClass | None = Field(
        default=None, description="What the pieces go as; unset, it follows from the paper and the weight."
    )
    payment: Payment | None = Field(
        default=None, description="How postage is paid if Pluto prints no mark, as on preprinted stock."
    )
    delay: int | None = Field(
        default=None, ge=0, le=7, description="Days of delay accepted: 0, 3 or 7; unset, as the mark says."
    )
    regional_office: bool = Field(default=False, description="The mail is taken to a 地域区分局.")
    pallets: bool = Field(default=False, description="It is taken there on pallets.")
    office_districts: tuple[str, ...] = Field(
        default=(), description="For 郵便区内特別: a 郵便区番号 that the posting office delivers to."
    )
    rates: Path | None = Field(default=None, description="Your own rate table; `pluto rates` prints ours.")

    @model_validator(mode="after")
    def _postage_keys_agree(self) -> Self:
        if self.bundle_min and self.bundle_min > self.bundle_max:
            raise UsageError("bundle_sizes", least=self.bundle_min, most=self.bundle_max)
        if self.delay not in (None, *_DELAYS.values()):
            raise UsageError("option_invalid", key="delay", value=self.delay, cause="0, 3, 7")
        if "postage_rules" in self.model_fields_set and self.delay not in (None, _DELAYS[self.postage_rules]):
            raise UsageError("delay_unlike_mark", delay=self.delay, rules=self.postage_rules)
        return self

    @property
    def wants_estimate(self) -> bool:
        """A discount asks for one too."""
        return self.estimate or (self.discount is not None and "estimate" not in self.model_fields_set)

    @property
    def least_bundle(self) -> int:
        return min(self.bundle_min or (_LEAST_WITH_DEPTH if self.bundle_depth else 1), self.bundle_max)

    @property
    def mixes_districts(self) -> bool:
        """Whether a bundle may hold more than one district."""
        return self.least_bundle > 1 or (self.bundle_depth or 5) < 5

    @property
    def paid_by(self) -> Payment | None:
        """None for stamps, and for Japan Post's own cards."""
        if self.postage:
            return "betsunou" if self.postage in ("betsunou", "料金別納") else "kounou"
        return self.payment

    @property
    def delay_days(self) -> int:
        """広告 is always sent with a delay, so it has one unless the ticket says otherwise."""
        if self.delay is not None:
            return self.delay
        if self.discount == "koukoku" and "postage_rules" not in self.model_fields_set:
            return 3
        return _DELAYS[self.postage_rules]

    @property
    def rules_of_the_mark(self) -> int:
        return next(rules for rules, days in _DELAYS.items() if days == self.delay_days)
