"""印刷: the choices on the left; the first card, the counts, the postage and the button on the right."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from pluto.book.audience import Selection, saved_audience, select_audience
from pluto.book.engine import Engine
from pluto.book.jobs import PrintRun, finished_runs, new_run
from pluto.book.running import run_job
from pluto.findings import Problem
from pluto.mail.row import Status
from pluto.studio.printing.audience import audience_fields
from pluto.studio.printing.options import OptionFields
from pluto.studio.printing.printer import label_sheet, printer_fields
from pluto.studio.printing.result import ResultDialog
from pluto.studio.printing.slip import cautions, counts_slip, postage_line
from pluto.studio.session import Progress, Session
from pluto.studio.widgets import CardView, box, button, choice, empty_state, heading, text

# How far along the bar each stage of a job starts and ends.
STAGES = {"split": (0, 5), "check": (5, 75), "write": (75, 98)}
FINE_PIXELS = 1920  # PDFium rounds bars to whole pixels, which shows in a barcode at fewer


class PrintScreen:
    needs_checks = True

    def __init__(self, session: Session) -> None:
        self._session, self._book, self._say = session, session.book, session.say
        self._empty = box("screen grow")
        with box("settings stack scrolls") as self._settings:
            with self._section(1, "who"):
                self._who = box("stack")
            with self._section(2, "paper"):
                self._paper = box("stack")
            with self._section(3, "details"):
                self._options = OptionFields(session, self._summarise)
            self._runs = box("section")
        with box("order-pane desk") as self._order:
            with box("first-piece"):
                self._card = CardView(self._say("printing.first_card"), FINE_PIXELS)
                self._back = CardView(self._say("printing.first_back"))
            self._slip = box("slip stack scrolls")
            self._go = button("", self._print, "primary", "o_print").classes("large")
        self.refresh()

    def refresh(self) -> None:
        session, say, has_people = self._session, self._say, bool(len(self._book.people))
        self._settings.visible = self._order.visible = has_people
        self._empty.visible = not has_people
        if not has_people:
            with self._empty.clear(), empty_state(say("people.empty"), say("printing.empty_advice")):
                button(say("shell.to_people"), lambda: session.go("people"), "primary")
            return
        self._summarise()
        with self._who.clear():
            audience_fields(session, self._selection, self._summarise)
        with self._paper.clear():
            self._paper_fields()
        self._options.refresh()
        with self._runs.clear():
            self._list_runs()

    @contextmanager
    def _section(self, number: int, name: str) -> Iterator[None]:
        with box("section", "section"):
            text(str(number), "numeral")
            heading(self._say(f"printing.{name}"))
            with box("stack"):
                yield

    def _paper_fields(self) -> None:
        session, book, say = self._session, self._book, self._say
        tools = book.checks.tools()
        engine, names = tools.engine, {design.id: design.name for design in book.designs.all()}
        with box("line"):
            choice(
                say("printing.design"), names, book.designs.current().id,
                lambda design: session.change(lambda _: book.designs.choose(design)),
            ).style("width: 250px")  # fmt: skip
            text(engine.composer.places.paper.title.get(session.lang, ""), "soft clipped")
            button(say("printing.change_design"), lambda: session.go("design"), "inline")
        if not (engine.composer.design.has_sender or engine.composer.places.paper.labels or tools.fault):
            text(say("printing.no_sender"), "note soft")
        if engine.composer.places.paper.labels:
            label_sheet(session, engine.composer.imposition, self._summarise)
        printer_fields(session)

    def _summarise(self) -> None:
        """The right side, which follows every choice."""
        session, book, say = self._session, self._book, self._say
        self._selection = selection = select_audience(book, saved_audience(book), date.today())
        self._back.visible = False
        with self._slip.clear():
            counts_slip(session, selection)
            try:
                engine = book.tickets.engine(book.tickets.for_job())
            except Problem as problem:
                text(session.explain(problem), "note warns accent").props("role=alert")
                self._card.show(book.checks.tools().engine, None, say("printing.impossible"))
                ready = False
            else:
                postage_line(session, engine, selection)
                cautions(session, selection)
                self._show_first(engine, selection)
                ready = bool(selection.printed)
        self._go.text, self._go.enabled = say("printing.go", count=len(selection.printed)), ready

    def _show_first(self, engine: Engine, selection: Selection) -> None:
        book = self._book
        entry = book.people.get(selection.printed[0]) if selection.printed else None
        row = entry and engine.check(entry, book.designs.adjustment(book.designs.current().id, entry.id))
        piece = row.piece if row and row.status == Status.PRINTED else None
        self._card.show(engine, piece, "" if entry else self._say("printing.nobody"))
        if piece and engine.composer.design.has_back:
            self._back.visible = True
            self._back.show(engine, piece, back=True)

    def _list_runs(self) -> None:
        if not (runs := finished_runs(self._book)):
            return
        recorded, say = {mailing.id for mailing in self._book.history.mailings()}, self._say
        box()
        heading(say("printing.runs"))
        with box("stack rows"):
            for run in runs:
                self._run_line(run, run.id in recorded)

    def _run_line(self, run: PrintRun, recorded: bool) -> None:
        say, about = self._say, run.about()
        with box("line"):
            text(say("printing.run_at", at=run.started), "soft figure")
            text(about.title, "grow clipped")
            text(say("printing.pieces", count=run.summary().printed), "figure")
            text(say("printing.recorded" if recorded else "printing.unrecorded"), "standing")
            button(say("printing.open_run"), lambda: self._open(run))

    async def _open(self, run: PrintRun) -> None:
        session = self._session
        await session.check()
        overtaken = await session.work(
            self._say("shell.checking"), lambda _: run.overtaken(self._book), stoppable=False
        )
        ResultDialog(session, run, overtaken)

    async def _print(self) -> None:
        session, book = self._session, self._book

        def make(progress: Progress) -> PrintRun:
            def report(stage: str, done: int, total: int) -> None:
                start, end = STAGES.get(stage, (98, 100))
                progress(start + (end - start) * done // max(total, 1), 100)

            book.checks.refresh(progress)
            run = new_run(book, select_audience(book, saved_audience(book), date.today()), progress)
            try:
                run_job(run.job, run.result, report, session.lang)
            except BaseException:
                run.discard()
                raise
            return run

        session.clear_alert()
        run = await session.work(self._say("printing.making"), make)
        await session.refresh()
        ResultDialog(session, run)
