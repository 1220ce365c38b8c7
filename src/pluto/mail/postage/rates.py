"""A dated table of postage rates: the bundled `rates.toml`, or the user's own."""

import datetime
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from pluto.findings import UsageError
from pluto.mail.postage.options import MailClass
from pluto.pipeline.toml_file import read_toml

BUNDLED = Path(__file__).with_name("rates.toml")

Percent = Annotated[float, Meta(ge=0, le=100)]
Pieces = Annotated[int, Meta(ge=0)]
Step = tuple[Annotated[float, Meta(gt=0, le=100_000)], Annotated[int, Meta(gt=0, le=1_000_000)]]  # grams, yen
Steps = Annotated[tuple[Step, ...], Meta(min_length=1)]
Tiers = tuple[tuple[Pieces, Percent], ...]


class _Entry(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Prices(_Entry, frozen=True):
    steps: Steps
    date: datetime.date | None = None  # if not the table's
    unconfirmed: bool = False


class BarcodeRate(_Entry, frozen=True):
    classes: tuple[MailClass, ...]
    least: Pieces
    percent: Percent
    thickest: Annotated[float, Meta(ge=0)]


class Extra(_Entry, frozen=True):
    """Points that are added to a tier's, and what they ask for."""

    percent: Percent
    least: Pieces = 0
    delay: int = 0
    regional_office: bool = False
    pallets: bool = False


class TieredRate(_Entry, frozen=True):
    classes: tuple[MailClass, ...]
    tiers: Annotated[Tiers, Meta(min_length=1)]
    group_tiers: Tiers = ()
    extras: tuple[Extra, ...] = ()
    unconfirmed: bool = False


class FlatRate(_Entry, frozen=True):
    classes: tuple[MailClass, ...]
    least: Pieces
    steps: Steps
    barcode: bool = False
    delay: int = 0
    unconfirmed: bool = False


class Rates(_Entry, frozen=True):
    format: Literal[1]
    date: datetime.date
    prices: dict[MailClass, Prices]
    barcode: BarcodeRate | None = None
    kubun: tuple[TieredRate, ...] = ()
    koukoku: tuple[TieredRate, ...] = ()
    kunai: tuple[FlatRate, ...] = ()


def load_rates(path: Path | None) -> Rates:
    """Raises `UsageError` for a table that cannot be used."""
    if path is None:
        return _bundled()
    try:
        return msgspec.convert(read_toml(path), Rates, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError("rates_invalid", file=path.name, cause=error) from None
    except UsageError as error:
        if error.code != "ticket_syntax":
            raise
        raise UsageError("rates_invalid", **error.values) from None


def step_for(steps: Sequence[Step], grams: float) -> Step | None:
    """The lightest step that takes this weight."""
    return min((step for step in steps if grams <= step[0]), default=None)


@cache
def _bundled() -> Rates:
    return load_rates(BUNDLED)
