"""The postage estimate, as `summary.json` has it. Amounts are in yen."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, PlainSerializer

from pluto.findings import Lang

NoteKind = Literal["failed", "next_step", "assumption"]
_Number = Annotated[float, PlainSerializer(lambda value: int(value) if value % 1 == 0 else value)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class EstimateNote(_Frozen):
    """A condition that fails, a step within reach, or something taken for granted. `scheme` names its discount."""

    kind: NoteKind
    code: str
    scheme: str = ""
    ja: str
    en: str

    def message(self, lang: Lang = "en") -> str:
        return self.ja if lang == "ja" else self.en


class EstimateLot(_Frozen):
    """Pieces that cost the same: total = pieces × unit, less the percentage."""

    barcoded: bool
    pieces: int
    unit: int
    discount_percent: _Number
    discounts: list[str]
    total: int


class Estimate(_Frozen):
    """`unit` and `discount_percent` are those of the largest lot, and `total` adds up all lots."""

    mail_class: str
    pieces: int
    unit: int
    discount_percent: _Number
    total: int
    rates: str  # the date of the table
    grams: _Number  # the top of the weight step
    full_price: int  # without any discount
    discount: str | None = None  # the one asked for, if the job earns it
    lots: list[EstimateLot]
    notes: list[EstimateNote]
