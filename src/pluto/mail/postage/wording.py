"""An estimate in words: the notes that explain it, and its lines for a screen."""

from pluto.findings import Lang, phrase
from pluto.results import Estimate, EstimateNote, NoteKind

_ORDER = ("failed", "next_step", "assumption")


class Notes:
    """Collects an estimate's notes, each once."""

    def __init__(self) -> None:
        self._notes: dict[EstimateNote, None] = {}

    def add(self, kind: NoteKind, code: str, *, scheme: str = "", **values: object) -> None:
        """`scheme` is the discount that the note is about."""

        def said(lang: Lang) -> str:
            text = phrase(f"postage.{code}", lang, **values)
            return f"{phrase(f'postage.scheme_{scheme}', lang)}: {text}" if scheme else text

        self._notes[EstimateNote(kind=kind, code=code, scheme=scheme, ja=said("ja"), en=said("en"))] = None

    def in_order(self) -> list[EstimateNote]:
        return sorted(self._notes, key=lambda note: _ORDER.index(note.kind))


def describe_estimate(estimate: Estimate, lang: Lang) -> list[str]:
    """The total, and then a line for each lot. The notes are in `estimate.notes`."""
    lines = [
        phrase(
            "postage.headline",
            lang,
            total=estimate.total,
            mail_class=phrase(f"postage.class_{estimate.mail_class}", lang),
            pieces=estimate.pieces,
            rates=estimate.rates,
        )
    ]
    for lot in estimate.lots:
        figures = phrase("postage.lot", lang, pieces=lot.pieces, unit=lot.unit)
        if lot.discount_percent:
            figures += f" − {lot.discount_percent:g}%"
        if lot.discounts:
            figures += f" ({discount_names(lot.discounts, lang)})"
        lines.append(
            f"{lot_name(lot.barcoded, lang)}: {figures} = {phrase('postage.yen', lang, yen=lot.total)}"
        )
    return lines


def note_line(note: EstimateNote, lang: Lang) -> str:
    return f"[{phrase(f'postage.kind_{note.kind}', lang)}] {note.message(lang)}"


def discount_names(schemes: list[str], lang: Lang) -> str:
    return " + ".join(phrase(f"postage.scheme_{scheme}", lang) for scheme in schemes)


def lot_name(barcoded: bool, lang: Lang) -> str:
    return phrase("presort.barcoded" if barcoded else "presort.plain", lang)
