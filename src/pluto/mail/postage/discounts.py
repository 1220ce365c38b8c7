"""Decides which discounts a mailing earns, and notes each condition that fails and each step within reach."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pluto.findings import UsageError
from pluto.mail.postage.classes import Tariff
from pluto.mail.postage.districts import Counts, district_number
from pluto.mail.postage.options import PostageOptions
from pluto.mail.postage.rates import Extra, FlatRate, Rates, TieredRate, step_for
from pluto.mail.postage.wording import Notes

KUNAI_MARK = "郵便区内特別"
KUNAI_CLASSES = ("teikei", "kikakunai")
_KUNAI_GRAMS = 250


class PostalFacts(NamedTuple):
    """All that the conditions ask about."""

    options: PostageOptions
    rates: Rates
    tariff: Tariff
    counts: Counts
    notes: Notes

    def pieces(self, *, barcoded: bool = False, coded: bool = False) -> int:
        """All of them, or only those with a barcode, or with a postal code."""
        return sum(
            count
            for (district, has_bars), count in self.counts.items()
            if (has_bars or not barcoded) and (district or not coded)
        )

    def share(self, percent: float) -> float:
        return percent / 2 if self.tariff.mail_class == "reply_card" else percent


class _Conditions:
    """Those of one discount. Each that fails leaves a note."""

    def __init__(self, mailing: PostalFacts, scheme: str) -> None:
        self._notes, self._scheme, self.met = mailing.notes, scheme, True
        self.need(not mailing.tariff.issued, "issued_cards")
        self.need(mailing.tariff.issued or mailing.options.paid_by is not None, "not_paid_in_bulk")

    def need(self, holds: bool, code: str, **values: object) -> None:
        if not holds:
            self.met = False
            self._notes.add("failed", code, scheme=self._scheme, **values)

    def need_pieces(self, pieces: int, least: int) -> None:
        self.need(pieces >= least, "too_few", least=least, pieces=pieces, more=least - pieces)

    def assume(self, code: str, **values: object) -> None:
        self._notes.add("assumption", code, scheme=self._scheme, **values)


def barcode_percent(mailing: PostalFacts) -> float:
    """バーコード付, for the pieces that have one."""
    options, rate, name = mailing.options, mailing.rates.barcode, mailing.tariff.mail_class
    applies = rate is not None and name in rate.classes
    if not options.barcode:
        if rate and applies and not mailing.tariff.issued and mailing.pieces() >= rate.least:
            mailing.notes.add(
                "next_step", "try_barcode", scheme="barcode", percent=mailing.share(rate.percent)
            )
        return 0
    conditions = _Conditions(mailing, "barcode")
    conditions.need(applies, "not_for_class")
    if not (rate and applies):
        return 0
    conditions.need((options.thickness or 0) <= rate.thickest, "too_thick", most=rate.thickest)
    conditions.need_pieces(mailing.pieces(barcoded=True), rate.least)
    if not conditions.met:
        return 0
    if name == "teikei":
        conditions.assume("machinable", most=rate.thickest)
    return mailing.share(rate.percent)


def sorted_percent(mailing: PostalFacts) -> float:
    """区分 or 広告, for the pieces that have a postal code."""
    options, scheme = mailing.options, mailing.options.discount or ""
    table = mailing.rates.kubun if scheme == "kubun" else mailing.rates.koukoku
    rate = next((one for one in table if mailing.tariff.mail_class in one.classes), None)
    conditions, pieces = _Conditions(mailing, scheme), mailing.pieces(coded=True)
    conditions.need(rate is not None, "no_rate")
    conditions.need(options.presort, "not_presorted")
    conditions.need(scheme != "koukoku" or options.delay_days > 0, "no_delay")
    if rate is None:
        return 0
    tiers = sorted((options.mixes_districts and rate.group_tiers) or rate.tiers)
    conditions.need_pieces(pieces, tiers[0][0])
    if not conditions.met:
        return 0

    def percent_at(count: int) -> float:
        base = next(percent for least, percent in reversed(tiers) if count >= least)
        extras = (extra.percent for extra in rate.extras if _earns(extra, options, count))
        return mailing.share(base + max(extras, default=0))

    percent = percent_at(pieces)
    steps = sorted({least for least, _ in tiers} | {extra.least for extra in rate.extras})
    if step := next((one for one in steps if one > pieces and percent_at(one) > percent), None):
        mailing.notes.add(
            "next_step",
            "next_tier",
            scheme=scheme,
            more=step - pieces,
            least=step,
            now=percent,
            percent=percent_at(step),
        )
    _assume_of_sorted(mailing, rate, conditions)
    return percent


def _earns(extra: Extra, options: PostageOptions, pieces: int) -> bool:
    return (
        pieces >= extra.least
        and options.delay_days >= extra.delay
        and options.regional_office >= extra.regional_office
        and options.pallets >= extra.pallets
    )


def _assume_of_sorted(mailing: PostalFacts, rate: TieredRate, conditions: _Conditions) -> None:
    options, pieces = mailing.options, mailing.pieces(coded=True)
    if uncoded := mailing.pieces() - pieces:
        conditions.assume("without_code", pieces=uncoded)
    if 0 < mailing.pieces(barcoded=True) < pieces:
        conditions.assume("lots_count_together")
    if options.mixes_districts:
        conditions.assume("groups_named")
    elif not (options.districts or options.bundle_depth):
        conditions.assume("districts_guessed")
    if rate.unconfirmed:
        conditions.assume("rate_unconfirmed")
    if options.discount == "koukoku":
        conditions.assume("approved")
        if not options.has_sender:
            conditions.assume("sender_on_stock")
    if options.regional_office and not any(
        extra.regional_office and _earns(extra, options, pieces) for extra in rate.extras
    ):
        conditions.assume("regional_office_unused")


def kunai_prices(mailing: PostalFacts) -> dict[bool, int]:
    """郵便区内特別: the price of a piece with a barcode, and of one without. Empty if it is not earned."""
    options, tariff, conditions = mailing.options, mailing.tariff, _Conditions(mailing, "kunai")
    eligible = tariff.mail_class in KUNAI_CLASSES and tariff.grams <= _KUNAI_GRAMS
    rates = [
        (rate, step[1])
        for rate in mailing.rates.kunai
        if tariff.mail_class in rate.classes and (step := step_for(rate.steps, options.weight or 0))
    ]
    plain = [rate for rate, _ in rates if not rate.barcode and options.delay_days >= rate.delay]
    conditions.need(eligible, "kunai_class")
    conditions.need(bool(plain) or not eligible, "no_rate")
    _need_one_office(mailing, conditions)
    if plain:
        conditions.need_pieces(mailing.pieces(), min(rate.least for rate in plain))
    if not conditions.met:
        return {}
    machinable = not mailing.rates.barcode or (options.thickness or 0) <= mailing.rates.barcode.thickest
    usable = [(rate, price) for rate, price in rates if machinable or not rate.barcode]
    prices = {
        barcoded: min(
            price
            for rate, price in usable
            if barcoded >= rate.barcode
            and options.delay_days >= rate.delay
            and mailing.pieces(barcoded=rate.barcode) >= rate.least
        )
        for barcoded in (True, False)
    }
    _note_next_price(mailing, [pair for pair in usable if pair[1] < prices[True]])
    conditions.assume("posted_in_district")
    if any(rate.unconfirmed for rate, _ in rates):
        conditions.assume("rate_unconfirmed")
    return prices


def _need_one_office(mailing: PostalFacts, conditions: _Conditions) -> None:
    """Every piece carries the mark, so every piece must be for the posting office's own area."""
    by_district = Counter[str]()
    for (district, _), count in mailing.counts.items():
        by_district[district] += count
    own = office_districts(mailing.options) or [one for one, _ in by_district.most_common() if one][:1]
    outside = sum(count for district, count in by_district.items() if district not in own)
    conditions.need(not outside, "outside_district", pieces=outside, districts=", ".join(own) or "—")


def office_districts(options: PostageOptions) -> list[str]:
    """Raises `UsageError` for one that is no district's number."""
    numbers = {text: district_number(text) for text in options.office_districts}
    for text, number in numbers.items():
        if number is None:
            raise UsageError("option_invalid", key="office_districts", value=text, cause="154, 509-02")
    return list(filter(None, numbers.values()))


def _note_next_price(mailing: PostalFacts, cheaper: Sequence[tuple[FlatRate, int]]) -> None:
    if not cheaper:
        return
    rate, price = max(cheaper, key=lambda pair: pair[1])
    more = rate.least - mailing.pieces(barcoded=rate.barcode)
    if rate.barcode and not mailing.options.barcode:
        mailing.notes.add("next_step", "price_with_barcode", scheme="kunai", price=price)
    elif more > 0:
        code = "next_price_with_delay" if rate.delay > mailing.options.delay_days else "next_price"
        mailing.notes.add("next_step", code, scheme="kunai", more=more, price=price, days=rate.delay)
    else:
        mailing.notes.add("next_step", "price_with_delay", scheme="kunai", price=price, days=rate.delay)
