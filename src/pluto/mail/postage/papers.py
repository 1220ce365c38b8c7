"""The papers that go with the mail: slips, the counts by bundle and by district, and the 差出票's figures."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pluto.findings import Lang, phrase
from pluto.mail.postage.districts import Counts
from pluto.mail.postage.options import PostageOptions
from pluto.mail.postage.presort import Bundle
from pluto.mail.postage.wording import discount_names, lot_name, note_line
from pluto.results import Estimate

MIXED = "雑"  # the post office's word for a mixed bundle
FIRST_IN_BUNDLE = " ★"


class HandIn(NamedTuple):
    """One paper: `name`.csv for programs has `columns` and `lines`, and `name`.pdf has the rest."""

    name: str
    columns: Sequence[str]
    lines: list[list[str]]
    title: str
    rows: list[list[str]]
    notes: Sequence[str] = ()


def paper_names(options: PostageOptions) -> list[str]:
    """Those that a job with these options gets."""
    if options.presort:
        return ["declaration", "districts", "bundles"]
    return ["declaration"] if options.wants_estimate else []


def bundle_mark(bundle: Bundle, piece: int) -> str:
    return (bundle.prefix or MIXED) + FIRST_IN_BUNDLE * (piece == bundle.first)


def slip_text(number: int, bundle: Bundle, lang: Lang) -> tuple[str, list[str]]:
    """The heading of a bundle's slip, and its lines."""
    count = phrase("presort.slip_count", lang, count=bundle.count)
    if bundle.shares > 1:
        count += phrase("presort.slip_share", lang, share=bundle.share, shares=bundle.shares)
    place = phrase("presort.slip_place", lang, number=number, first=bundle.first, last=bundle.last)
    return bundle.prefix or MIXED, [count, lot_name(bundle.barcoded, lang), place]


def by_bundle(bundles: Sequence[Bundle], lang: Lang) -> HandIn:
    columns = ("bundle", "lot", "prefix", "pieces", "first_piece", "last_piece")

    def cells(number: int, one: Bundle, lot: str) -> list[str]:
        return [str(number), lot, one.prefix or MIXED, str(one.count), str(one.first), str(one.last)]

    rows = [cells(number, one, lot_name(one.barcoded, lang)) for number, one in enumerate(bundles, 1)]
    for barcoded in dict.fromkeys(bundle.barcoded for bundle in bundles):
        pieces = sum(bundle.count for bundle in bundles if bundle.barcoded == barcoded)
        rows.append([phrase("presort.subtotal", lang), lot_name(barcoded, lang), "", str(pieces), "", ""])
    rows.append([phrase("presort.total", lang), "", "", str(sum(one.count for one in bundles)), "", ""])
    lines = [cells(number, one, _lot(one.barcoded)) for number, one in enumerate(bundles, 1)]
    return HandIn("bundles", columns, lines, phrase("presort.sheet", lang), [_header(columns, lang), *rows])


def by_district(options: PostageOptions, counts: Counts, bundles: Sequence[Bundle], lang: Lang) -> HandIn:
    """The 内訳票. `bundles` counts those that hold the district alone."""
    columns = ("district", "barcoded", "plain", "pieces", "bundles")
    own = Counter(bundle.prefix for bundle in bundles)
    figures = {
        district: (barcoded, plain, barcoded + plain, own[district])
        for district in sorted({district for district, _ in counts}, key=lambda one: one or MIXED)
        for barcoded, plain in [(counts.get((district, True), 0), counts.get((district, False), 0))]
    }
    lines = [[district or MIXED, *map(str, numbers)] for district, numbers in figures.items()]
    totals = [sum(numbers[at] for numbers in figures.values()) for at in range(3)]
    rows = [
        _header(columns, lang),
        *lines,
        [phrase("presort.total", lang), *map(str, totals), str(len(bundles))],
    ]
    notes = [] if options.districts else [phrase("postage.districts_guessed", lang)]
    notes.append(phrase("presort.no_official_layout", lang))
    return HandIn("districts", columns, lines, phrase("presort.districts_sheet", lang), rows, notes)


def declaration(
    options: PostageOptions, counts: Counts, bundles: Sequence[Bundle], estimate: Estimate | None, lang: Lang
) -> HandIn:
    """What goes into the 差出票, a line for each lot. Without an estimate it has only the counts."""
    columns = ("mail_class", "lot", "grams", "pieces", "unit", "discount_percent", "total", "discounts")
    lines, rows = [], [_header(columns, lang)]
    if estimate:
        name = phrase(f"postage.class_{estimate.mail_class}", lang)
        grams = f"{options.weight:g}" if options.weight else ""
        for lot in estimate.lots:
            figures = [grams, str(lot.pieces), str(lot.unit), f"{lot.discount_percent:g}", str(lot.total)]
            lines.append([estimate.mail_class, _lot(lot.barcoded), *figures, " ".join(lot.discounts)])
            rows.append([name, lot_name(lot.barcoded, lang), *figures, discount_names(lot.discounts, lang)])
    else:
        for barcoded in sorted({barcoded for _, barcoded in counts}, reverse=True):
            pieces = str(sum(count for (_, has_bars), count in counts.items() if has_bars == barcoded))
            lines.append(["", _lot(barcoded), "", pieces, "", "", "", ""])
            rows.append(["", lot_name(barcoded, lang), *lines[-1][2:]])
    total = str(estimate.total) if estimate else ""
    rows.append([phrase("presort.total", lang), "", "", str(sum(counts.values())), "", "", total, ""])
    notes = _declared(options, len(bundles), estimate, lang)
    return HandIn("declaration", columns, lines, phrase("presort.declaration_sheet", lang), rows, notes)


def _declared(options: PostageOptions, bundles: int, estimate: Estimate | None, lang: Lang) -> list[str]:
    sender = (options.sender_postal_code, options.sender_address, options.sender_company, options.sender_name)
    facts = {
        "sender": " ".join(" ".join(text for text in sender if "{" not in text).split()),
        "office": "" if "{" in options.postage_office else options.postage_office,
        "payment": options.paid_by and phrase(f"postage.payment_{options.paid_by}", lang),
        "delay": options.delay_days,
        "bundles": bundles,
    }
    notes = [phrase(f"presort.declared_{name}", lang, value=value) for name, value in facts.items() if value]
    notes += ["", phrase("presort.not_the_form", lang)]
    if estimate:
        notes.append(phrase("presort.declared_estimate", lang, rates=estimate.rates))
        notes += [note_line(note, lang) for note in estimate.notes]
    return notes


def _header(columns: Sequence[str], lang: Lang) -> list[str]:
    return [phrase(f"presort.{'amount' if column == 'total' else column}", lang) for column in columns]


def _lot(barcoded: bool) -> str:
    return "barcode" if barcoded else "plain"
