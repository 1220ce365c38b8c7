"""Choosing the first free label, and lining a printer up with a test sheet."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from pluto.book.alignment import LARGEST_OFFSET, TARGET, offsets_from, write_test_sheet
from pluto.book.keys import Keys
from pluto.findings import Problem
from pluto.layout.sheets.impose import Imposition
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, choice, fold_away, link, number_field, text, text_field

NO_PRINTER = ""


def label_sheet(session: Session, imposition: Imposition, on_change: Callable[[], None]) -> None:
    tickets, say, (width, height) = session.book.tickets, session.say, imposition.size

    def choose(number: int) -> None:
        with session.saving():
            tickets.set_first_label(number)
        show()
        on_change()

    def show() -> None:
        first = tickets.first_label()
        advice.text = say("printing.first_label_is", number=first)
        for number, label in enumerate(labels, 1):
            label.props["aria-pressed"] = str(number == first).lower()
            label.classes(add="used" * (number < first), remove="used" * (number >= first))

    labels: list[ui.button] = []
    with box("line").style("gap: 20px"):
        with box("label-sheet").style(f"aspect-ratio: {width / height}"):
            for number, cell in enumerate(imposition.cells, 1):
                labels.append(button(str(number), partial(choose, number), "quiet"))
                labels[-1].props["aria-label"] = say("printing.label", number=number)
                labels[-1].style(
                    f"left: {cell.left / width:.2%}; top: {cell.top / height:.2%};"
                    f" width: {cell.width / width:.2%}; height: {cell.height / height:.2%}"
                )
        with box("stack").style("gap: 4px"):
            text(say("printing.first_label"))
            advice = text("", "soft")
    show()


def printer_fields(session: Session) -> None:
    book, say = session.book, session.say
    printers, chosen = book.printers.all(), book.settings.get("printer")

    def choose(name: str) -> None:
        book.settings.set("printer", name or None, "printers")

    with box("line"):
        names = {NO_PRINTER: say("printing.no_printer")} | {name: name for name in printers}
        choice(
            say("printing.printer"),
            names,
            chosen or NO_PRINTER,
            lambda name: session.change(lambda _: choose(name)),
        ).style("width: 250px")
        button(say("printing.align"), lambda: AlignDialog(session))
        if chosen in printers:
            text(_described(session, printers[chosen]), "soft small")


def _described(session: Session, offsets: Keys) -> str:
    x, y = (float(offsets.get(key, 0)) for key in ("offset_x", "offset_y"))
    moves = [("right" if x > 0 else "left", x), ("down" if y > 0 else "up", y)]
    return " ".join(
        session.say(f"printing.move_{way}", mm=abs(mm)) for way, mm in moves if mm
    ) or session.say("printing.no_move")


class AlignDialog:
    """The test sheet has the printer's present offsets, so measuring again refines them."""

    def __init__(self, session: Session) -> None:
        self._session, self._book, say = session, session.book, session.say
        chosen, printers = self._book.settings.get("printer"), self._book.printers.all()
        self._offsets = printers.get(chosen, {})
        sheet = session.studio.scratch_file(say("printing.test_sheet") + ".pdf")
        write_test_sheet(self._book, sheet, session.lang)
        with session.dialog(say("printing.align"), size="wide") as self._dialog:
            with box("stack scrolls").style("gap: 14px"):
                with self._step(1, say("printing.align_print")):
                    link(
                        say("printing.open_test_sheet"),
                        session.studio.offer(sheet, shown=True),
                        icon="o_print",
                    )
                with self._step(2, say("printing.align_measure", mm=TARGET)):
                    self._front = self._distances()
                with self._step(3, say("printing.align_name")):
                    name = chosen if chosen in printers else say("printing.default_printer")
                    self._name = text_field(say("printing.printer_name"), name).style("width: 368px")
                with fold_away(say("printing.align_back")):
                    text(say("printing.align_back_advice"), "soft small")
                    with box("line"):
                        self._back = self._distances()
            self._fault = text("", "accent").props("role=alert")
            with box("actions"):
                if chosen in printers:
                    button(say("printing.forget_printer"), partial(self._forget, chosen), "quiet")
                box("grow")
                button(say("shell.cancel"), self._dialog.close)
                button(say("printing.align_save"), self._save, "primary")

    def _step(self, number: int, words: str) -> ui.element:
        with box("section"):
            text(str(number), "numeral")
            text(words)
            with box("stack"):
                return box("line")

    def _distances(self) -> list[ui.input]:
        say = self._session.say
        return [
            number_field(say(f"printing.from_{edge}"), None, unit="mm").style("width: 180px")
            for edge in ("left", "top")
        ]

    async def _save(self) -> None:
        book, say, name = self._book, self._session.say, (self._name.value or "").strip()
        try:
            offsets = offsets_from(
                self._offsets, *([field.value or "" for field in side] for side in (self._front, self._back))
            )
        except Problem:
            self._fault.text = say("printing.align_invalid", mm=TARGET, most=LARGEST_OFFSET)
            return

        def save(_: object) -> None:
            with book.journal.change("printers"):
                book.printers.save(name, offsets)
                book.settings.set("printer", name[:80])

        await self._session.change(save)
        self._dialog.close()
        self._session.toast(say("printing.aligned", moves=_described(self._session, offsets)))

    async def _forget(self, name: str) -> None:
        self._dialog.close()
        await self._session.change(lambda _: self._book.printers.delete(name))
