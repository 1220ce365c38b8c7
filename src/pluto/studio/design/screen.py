"""デザイン: the paper, the direction and the sender, with a card to try them on."""

from functools import partial

from pluto.findings import Problem
from pluto.layout.paper.stock import bundled_papers
from pluto.studio.session import Session
from pluto.studio.widgets import CardView, box, choice, heading, segments, text, text_field

SENDER = ("sender_postal_code", "sender_address", "sender_company", "sender_name", "sender_contact")


class DesignScreen:
    needs_checks = False

    def __init__(self, session: Session) -> None:
        self._session, self._book = session, session.book
        self._settings = box("settings stack scrolls").style("max-width: 420px; gap: 10px")
        with box("stack grow desk").style("padding: 18px"):
            self._card = CardView(session.say("person.card"))
            self._fault = text("", "accent")
        self.refresh()

    def refresh(self) -> None:
        session, say = self._session, self._session.say
        self._design = self._book.designs.current()
        keys = self._design.keys
        with self._settings.clear():
            heading(self._design.name)
            papers = {name: paper.title[session.lang] for name, paper in bundled_papers().items()}
            choice(say("design.paper"), papers, keys.get("paper", "hagaki"), partial(self._set, "paper"))
            directions = {way: say(f"design.{way or 'usual'}") for way in (None, "vertical", "horizontal")}
            segments(
                say("design.direction"), directions, keys.get("direction"), partial(self._set, "direction")
            )
            for key in SENDER:
                text_field(say(f"design.{key}"), keys.get(key, ""), partial(self._set, key))
        self._draw()

    def _set(self, key: str, value: str | None) -> None:
        designs, (design, _, seen) = self._book.designs, self._design
        with self._session.saving():
            designs.update(design, {key: value or None}, was=seen, run=f"design {design} {key}")
        self._design = designs.get(design)
        self._draw()

    def _draw(self) -> None:
        """An impossible design says why, and leaves the last good picture."""
        book = self._book
        try:
            engine = book.tickets.engine(book.tickets.for_card())
        except Problem as problem:
            self._fault.text = self._session.explain(problem)
            return
        entry = book.people.get(self._session.person or 0)
        piece = (
            engine.check(entry, book.designs.adjustment(self._design.id, entry.id)).piece if entry else None
        )
        self._fault.text = ""
        self._card.show(engine, piece)
