"""Shows a piece: the real PDF page, over a drawing of what the stock has on it."""

import base64
from functools import partial
from io import BytesIO
from typing import Any

from nicegui import ui

from pluto.book.engine import CARD_PIXELS, Engine
from pluto.layout import Piece
from pluto.layout.paper.places import Places
from pluto.layout.piece import Side
from pluto.mail.picture_files import on_disk
from pluto.mail.ticket import load_ticket
from pluto.pdf import Item, Press, jpeg_of, png_of


class CardView(ui.element, component="card.js"):
    """It fills its box, and keeps the paper's proportions."""

    def __init__(self, label: str, pixels: int = CARD_PIXELS) -> None:
        super().__init__()
        self.props["label"], self._pixels = label, pixels

    def show(self, engine: Engine, piece: Piece | None, note: str = "", *, back: bool = False) -> None:
        """Without a piece the stock is blank, and has the `note` on it."""
        places = engine.composer.places
        self.props.update(
            size=[places.page.width, places.page.height],
            stock={} if back else stock_of(places),
            picture=picture_url(engine, piece, "back" if back else "front", self._pixels) if piece else "",
            note=note,
        )


def load_drawing_tools() -> None:
    """Draws a card that nobody sees, which loads the ticket's model, the usual font and PDFium."""
    press, pdf = Press(load_ticket(None, {}).design(), partial(on_disk, None)), BytesIO()
    press.write(pdf, [Item(press.slip("〒", []), 0)])
    png_of(pdf.getvalue(), pixels=16)


def picture_url(engine: Engine, piece: Piece, side: Side, pixels: int = CARD_PIXELS) -> str:
    """One side of the piece, in the quickest format that shows it truly."""
    drawings = [drawing for drawing in piece.drawings if drawing.side == side]
    pdf, page = engine.pdf(piece), int(side == "back")
    if any(drawing.picture for drawing in drawings):
        kind, picture = "jpeg", jpeg_of(pdf, page, pixels=pixels)
    else:
        grey = all(drawing.ink == "black" for drawing in drawings)
        kind, picture = "png", png_of(pdf, page, pixels=pixels, grey=grey)
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


def stock_of(places: Places) -> dict[str, Any]:
    """What is on the paper before it is printed, in boxes of left, top, width and height in mm."""
    front = places.orientation
    code = front.code.boxes() if front.code and places.code_in_boxes else []
    sender = front.sender_code.boxes() if front.sender_code and places.sender_code_in_boxes else []
    return {
        "code": list(map(list, code)),
        "sender": list(map(list, sender)),
        "stamp": list(places.postmark)
        if places.postmark and not ("postage" in places.parts or places.keep_clear)
        else None,
        "printed": list(map(list, places.keep_clear)),
        "window": list(places.window) if places.window else None,
        "folded": places.paper.folded,
    }
