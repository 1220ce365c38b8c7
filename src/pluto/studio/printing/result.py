"""A finished print run: its PDFs and how to print them, recording it as sent, and printing part of it again."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pluto.book.history import Mailing
from pluto.book.jobs import PrintRun
from pluto.findings import catalogue, phrase
from pluto.mail.report.printing import flip_edge
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, fold_away, link, text, text_field
from pluto.studio.wording import has_words

MOST_FOUND = 6


class ResultDialog:
    """`overtaken` are the pieces that the book would no longer print so."""

    def __init__(self, session: Session, run: PrintRun, overtaken: Sequence[tuple[int, str]] = ()) -> None:
        self._session, self._run, self._say = session, run, session.say
        self._summary, self._about = run.summary(), run.about()
        with session.dialog(self._say("printing.ready", count=self._summary.printed), size="wide") as dialog:
            with box("stack scrolls").style("gap: 12px"):
                if overtaken:
                    words = self._say("printing.overtaken", count=len(overtaken))
                    text(words + self._named(overtaken), "note warns accent").props("role=alert")
                self._instructions()
                self._files()
                self._record = box("line")
                self._show_record()
                with box():
                    with fold_away(self._say("printing.jam")):
                        self._reprint_fields()
                    with fold_away(self._say("printing.other_files")):
                        self._other_files()
            with box("actions"):
                button(self._say("shell.close"), dialog.close)

    def _named(self, pieces: Sequence[tuple[int, str]]) -> str:
        named = [self._say("printing.found", number=number, name=who) for number, who in pieces[:MOST_FOUND]]
        return " ／ ".join(named + ["…"] * (len(pieces) > MOST_FOUND))

    def _instructions(self) -> None:
        say, about, summary = self._say, self._about, self._summary
        lines = {
            "paper": say(
                "printing.paper_is",
                paper=about.paper or say("printing.press_sheet"),
                width=about.size[0],
                height=about.size[1],
            ),
            "scale": say("printing.scale_is"),
        }
        if about.has_back:
            edge = phrase(f"mail_report.{flip_edge(about.size)}", self._session.lang)
            lines["sides"] = say(
                "printing.backs_apart" if summary.back_files else "printing.duplex", edge=edge
            )
        with box("instructions stack"):
            for name, line in lines.items():
                with box("line"):
                    text(say(f"printing.{name}_label"), "subheading")
                    text(line)
        if left := summary.rows - summary.printed:
            text(say("printing.not_printed", count=left), "note warns")
        for warning in summary.list_warnings:
            if (
                catalogue()[warning.code].topic != "list" and warning.code != "review_cut"
            ):  # the book has settled those
                text(self._session.explain(warning), "note warns")

    def _files(self) -> None:
        say, summary = self._say, self._summary
        lasts = [*(first - 1 for first in summary.first_pieces[1:]), summary.printed]
        for word, names in (("open", summary.files), ("open_backs", summary.back_files or [])):
            if len(names) > 1:
                text(say(f"printing.{word}"), "subheading")
            with box("line wrap") as line:
                for name, first, last in zip(names, summary.first_pieces, lasts, strict=False):
                    url = self._offer(name, f"{self._about.title} {name}")
                    if len(names) > 1:
                        link(say("printing.part", first=first, last=last), url, icon="o_print").classes(
                            "part"
                        )
                    else:
                        link(say(f"printing.{word}"), url, "primary", "o_print").classes("large")
            line.visible = bool(names)

    def _offer(self, file: str, name: str = "", *, shown: bool = True) -> str:
        return self._session.studio.offer(self._run.result / Path(file).name, name, shown=shown)

    def _offer_other(self, path: Path) -> str:
        if path.suffix == ".html":
            return self._session.studio.offer_page(path)
        return self._offer(path.name, shown=path.suffix != ".csv")

    def _show_record(self) -> None:
        book, say, about, run = self._session.book, self._say, self._about, self._run

        async def record() -> None:
            mailing = Mailing(run.id, about.title, about.year, self._summary.printed)
            await self._session.change(
                lambda _: book.history.record(mailing, [person for _, person, _ in run.pieces()])
            )
            self._show_record()

        with self._record.clear():
            if any(mailing.id == run.id for mailing in book.history.mailings()):
                text(say("printing.is_recorded", year=about.year), "note")
            else:
                button(say("printing.record"), record, icon="o_history")
                text(say("printing.record_advice", year=about.year), "soft small")

    def _reprint_fields(self) -> None:
        session, say = self._session, self._say

        async def reprint() -> None:
            path = session.studio.scratch_file(say("printing.reprint_name") + ".pdf")
            made.clear()
            count = await session.work(
                say("printing.making"), lambda _: self._run.reprint(ranges.value or "", path), stoppable=False
            )
            session.clear_alert()
            with made:
                link(
                    say("printing.open_reprint", count=count),
                    session.studio.offer(path, shown=True),
                    "primary",
                    "o_print",
                )

        async def find(name: str) -> None:
            matches = await session.work(
                say("importing.reading"), lambda _: self._run.find(name, MOST_FOUND), stoppable=False
            )
            found.text = self._named(matches) or say("printing.not_found")

        text(say("printing.jam_advice", last=self._summary.printed), "soft small")
        with box("line"):
            ranges = text_field(say("printing.ranges")).style("width: 250px").on("keydown.enter", reprint, [])
            ranges.props["placeholder"] = "12-30, 45"
            button(say("printing.reprint"), reprint)
            made = box("line")
        with box("line"):
            name = text_field(say("printing.find_number")).style("width: 250px; flex: none")
            name.on("change", lambda: find(name.value or ""), [])
            found = text("", "soft small")

    def _other_files(self) -> None:
        session, say, summary = self._session, self._say, self._summary
        shown = {*summary.files, *(summary.back_files or ())}

        async def save_job() -> None:
            stem = session.studio.scratch_file(self._about.title + ".zip").with_suffix("")
            made = await session.work(
                say("people.exporting"),
                lambda _: shutil.make_archive(str(stem), "zip", self._run.job),
                stoppable=False,
            )
            session.download(Path(made))

        with box("line wrap"):
            for path in sorted(self._run.result.iterdir()):
                if path.name not in shown and has_words(
                    word := f"printing.file_{path.name.replace('.', '_')}"
                ):
                    link(say(word), self._offer_other(path))
            button(say("printing.save_job"), save_job, icon="o_download")
        text(say("printing.job_advice"), "soft small")
        text(str(self._run.job), "small path")
