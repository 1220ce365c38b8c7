"""Estimates a mailing's postage: its class, the discounts that it earns, and the total of each lot."""

from collections import Counter

from pluto.layout.template import FIELD
from pluto.mail.postage.classes import tariff_of
from pluto.mail.postage.discounts import PostalFacts, barcode_percent, kunai_prices, sorted_percent
from pluto.mail.postage.districts import Counts
from pluto.mail.postage.options import PostageOptions
from pluto.mail.postage.rates import load_rates
from pluto.mail.postage.wording import Notes
from pluto.results import Estimate, EstimateLot

_UNKNOWN_DISTRICT = "—"


def estimate_postage(options: PostageOptions, counts: Counts | int) -> Estimate:
    """`counts` is from `count_pieces`, or a mere number of pieces that all have a code and any barcode asked for.

    Raises `UsageError` if the rate table cannot be used, or if no class takes such a piece.
    """
    rates, notes = load_rates(options.rates), Notes()
    if isinstance(counts, int):
        counts = {(_UNKNOWN_DISTRICT, options.barcode): counts}
        options = options.model_copy(update={"office_districts": ()})
    tariff = tariff_of(options, rates, notes)
    mailing = PostalFacts(options, rates, tariff, counts, notes)
    lots = _lots(mailing)
    if any(lot.discount_percent for lot in lots):
        notes.add("assumption", "rounded_down")
    if tariff.mail_class == "yumail":
        texts = [options.text, *(element.text or "" for element in options.element)]
        notes.add(
            "assumption", "yumail_personalised" if any(map(FIELD.search, texts)) else "yumail_no_letters"
        )
    if tariff.insert and (tariff.mail_class == "yumail" or any("kunai" in lot.discounts for lot in lots)):
        notes.add("assumption", "mark_on_envelope")
    notes.add("assumption", "rates_may_change")
    largest = max(lots, key=lambda lot: lot.pieces, default=None)
    return Estimate(
        mail_class=tariff.mail_class,
        pieces=mailing.pieces(),
        unit=largest.unit if largest else tariff.price,
        discount_percent=largest.discount_percent if largest else 0,
        total=sum(lot.total for lot in lots),
        rates=str(rates.prices[tariff.mail_class].date or rates.date),
        grams=tariff.grams,
        full_price=mailing.pieces() * tariff.price,
        discount=options.discount if any(options.discount in lot.discounts for lot in lots) else None,
        lots=lots,
        notes=notes.in_order(),
    )


def _lots(mailing: PostalFacts) -> list[EstimateLot]:
    """The pieces that cost the same. Those with a barcode are always apart from those without."""
    scheme = mailing.options.discount
    flat = kunai_prices(mailing) if scheme == "kunai" else {}
    for_sorting = sorted_percent(mailing) if scheme in ("kubun", "koukoku") else 0
    for_barcode = 0 if flat else barcode_percent(mailing)
    sizes = Counter[tuple[bool, bool]]()
    for (district, barcoded), count in mailing.counts.items():
        sizes[barcoded, bool(flat or (district and for_sorting))] += count
    lots = []
    for (barcoded, earns), pieces in sorted((+sizes).items(), reverse=True):
        unit = flat.get(barcoded, mailing.tariff.price)
        percent = min(for_sorting * earns + for_barcode * barcoded, 100)
        lots.append(
            EstimateLot(
                barcoded=barcoded,
                pieces=pieces,
                unit=unit,
                discount_percent=percent,
                discounts=[str(scheme)] * earns + ["barcode"] * bool(barcoded and for_barcode),
                total=pieces * unit * round((100 - percent) * 10_000) // 1_000_000,
            )
        )
    return lots
