"""The reply face (返信) of a 往復はがき, which is addressed to the sender."""

import re

from pluto.findings import Finding, Level
from pluto.layout.design import Design
from pluto.layout.paper.places import Places
from pluto.layout.parts.sender import SENDER_KEYS, SenderTexts, sender_of
from pluto.layout.piece import Addressee, Drawing
from pluto.layout.recipient.face import AddressFace
from pluto.layout.template import Cells, Template
from pluto.layout.text.lettering import Typeface
from pluto.layout.text.postal_code import digits_of

_TO_ONESELF = "行"  # which the person who replies strikes out
_LOT = re.compile(r"\d|$")


class ReplyPart:
    """It lies behind the half that is not addressed, which puts it at the address's own place on the back."""

    def __init__(self, design: Design, places: Places, typeface: Typeface) -> None:
        kept = design.model_dump(include={"paper", "direction", "half", "code_style"})
        self._face = AddressFace(design, Places(places.paper, Design(**kept)), typeface)
        self._templates = [Template(getattr(design, key)) for key in SENDER_KEYS]
        self.box = self._face.places.recipient
        self.columns = tuple(dict.fromkeys(column for one in self._templates for column in one.columns))

    def draw(self, cells: Cells) -> Drawing:
        sender, findings = sender_of(self._templates, cells)
        piece = self._face.set(_addressee(sender))
        if any(one.level >= Level.ERROR and one.code != "glyph_missing" for one in piece.findings):
            findings.append(Finding("text_too_long", sender.address))
        elif not sender.address or not (sender.name or sender.company):
            findings.append(Finding("reply_unaddressed"))
        return Drawing(piece.runs, findings=[*findings, *piece.findings])


def _addressee(sender: SenderTexts) -> Addressee:
    digits, lot, names = digits_of(sender.postal_code), _LOT.search(sender.address), sender.name.splitlines()
    return Addressee(
        postal_code=digits and f"{digits[:3]}-{digits[3:]}",
        line1=sender.address,
        line2=" ".join(sender.buildings),
        lot_start=lot.start() if lot else 0,
        company=sender.company,
        name=names[0] if names else "",
        honorific=_TO_ONESELF,
        joint=tuple((name, _TO_ONESELF) for name in names[1:]),
    )
