"""住所録: finding, adding, deleting, importing and exporting people."""

from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pluto.book import Draft, Entry, Query
from pluto.book.columns import ADDRESS
from pluto.book.exporting import export
from pluto.book.files import TABLES
from pluto.book.search import Listed
from pluto.mail.lists.fields import NAME_FIELDS
from pluto.studio.importing import ImportDialog, tell_about_list
from pluto.studio.people.ticked import ticked_menu
from pluto.studio.person import PersonPane
from pluto.studio.session import Session
from pluto.studio.widgets import FilePicker, box, button, empty_state, icon_button, menu, text, text_field
from pluto.studio.widgets.finder import Finder
from pluto.studio.widgets.grid import PeopleGrid

SHOWN_CHARACTERS = 100  # of a cell
PANE_SECONDS = 0.1  # after a search, the rows are painted before a form is built for the first


class PeopleScreen:
    needs_checks = True

    def __init__(self, session: Session) -> None:
        self._session, self._book, say = session, session.book, session.say
        self._further: list[int] = []
        with box("screen grow") as self._root:
            with box("list-pane"):
                with box("toolbar"):
                    self._finder = Finder(session, self._list)
                    button(say("people.add"), self._add, "primary", "o_add")
                    self._picker = FilePicker(
                        session, say("people.merge"), self._merge, kinds=TABLES, anywhere=True
                    )
                    self._menu()
                self._finder.add_filter_line()
                with box("list-body"):
                    self._grid = PeopleGrid(session, self._cells, self._choose, self._count)
                    self._grid.on("key", self._pressed)
                    self._grid.on("listed", self._follow, [], throttle=PANE_SECONDS, leading_events=False)
                    self._empty = box("list-empty")
                with box("list-foot"):
                    self._total = text("", "soft")
                    box("grow")
                    self._ticks = box("line")
                    icon_button("o_width_full", say("people.widen"), self._toggle_width)
            self._pane = PersonPane(session, self._edited, self._delete)
        self.refresh()

    def refresh(self) -> None:
        self._grid.set_columns(self._columns())
        self._list(keep_place=True)

    def _list(self, *, keep_place: bool = False) -> None:
        session, grid = self._session, self._grid
        grid.list(session.query, keep_place=keep_place)
        stays = session.person in grid.ids or (
            keep_place and session.person and self._book.people.get(session.person)
        )
        if not stays:
            session.person = next(iter(grid.ids), None)
        grid.choose(session.person, reveal=keep_place and session.person != self._pane.person)
        if keep_place:
            self._pane.show(session.person)
        self._count()
        self._say_if_empty()

    def _follow(self) -> None:
        if self._pane.person != self._session.person:
            self._pane.show(self._session.person)

    def _columns(self) -> list[dict[str, Any]]:
        columns, say = self._book.settings.columns, self._session.say
        shown_already = set(columns.having(*NAME_FIELDS, "postal_code", *ADDRESS))
        further = [at for at in columns.in_form_order() if at not in shown_already]
        self._further = sorted(further, key=lambda at: columns.all[at].own)
        return [
            {"field": "ticked", "kind": "tick", "width": 34, "minWidth": 34, "pinned": "left"},
            {
                "field": "status",
                "kind": "status",
                "headerName": say("people.status"),
                "width": 50,
                "minWidth": 50,
                "pinned": "left",
            },
            {"field": "name", "headerName": say("people.name"), "width": 128, "pinned": "left"},
            {"field": "postal_code", "headerName": say("columns.postal_code"), "width": 84},
            {"field": "address", "headerName": say("columns.address"), "width": 284},
            *({"field": f"c{at}", "headerName": columns.names[at], "width": 130} for at in self._further),
            {"field": "id", "headerName": say("people.number"), "width": 80},
        ]

    def _cells(self, listed: Listed, entry: Entry) -> dict[str, Any]:
        further = {
            f"c{at}": cell[:SHOWN_CHARACTERS]
            for at in self._further
            if at < len(entry.cells) and (cell := entry.cells[at])
        }
        return {"postal_code": listed.postal_code, "address": listed.address, **further}

    def _menu(self) -> None:
        say = self._session.say
        with menu(say("people.in_and_out"), "o_more_horiz"):
            ui.menu_item(say("people.merge")).on("click", js_handler=self._picker.opener)
            ui.menu_item(say("people.paste"), self._ask_paste)
            ui.separator()
            for suffix in ("xlsx", "csv"):
                ui.menu_item(say(f"people.export_{suffix}"), partial(self._export, suffix))

    def _count(self) -> None:
        session, say, total = self._session, self._session.say, len(self._book.people)
        listed = len(self._grid.ids)
        self._total.text = say("people.all" if listed == total else "people.some", count=listed, total=total)
        with self._ticks.clear():
            ticked_menu(session)

    def _say_if_empty(self) -> None:
        say = self._session.say
        with self._empty.clear():
            if not len(self._book.people):
                with empty_state(say("people.empty"), say("people.empty_advice")):
                    button(say("people.add_first"), self._add, "primary")
                    button(say("people.import_first"), None).on("click", js_handler=self._picker.opener)
            elif not self._grid.ids:
                with empty_state(say("people.none_found"), say("people.none_found_advice")):
                    button(say("people.show_all"), self._finder.clear)

    def _choose(self, person: int) -> None:
        self._session.person = person
        self._pane.show(person)

    def _edited(self, person: int) -> None:
        self._grid.redraw([person])

    async def _pressed(self, event: GenericEventArguments) -> None:
        if event.args["key"] == "Enter":
            self._choose(event.args["id"])
            self._pane.focus()
        elif event.args["key"] == "Delete":
            await self._delete(event.args["id"])

    def _toggle_width(self) -> None:
        self._root.classes(toggle="list-only")

    def _add(self) -> None:
        session = self._session
        with session.saving():
            session.person = self._book.people.add()
        self._root.classes(remove="list-only")
        self._finder.set(Query())
        self._list(keep_place=True)
        self._pane.focus()

    async def _delete(self, person: int) -> None:
        session, ids = self._session, self._grid.ids
        name = next((one.name for one in self._book.search.listed([person]).values()), "")
        at = ids.index(person) if person in ids else 0
        session.person = next(iter(ids[at + 1 : at + 2] or ids[max(at - 1, 0) : at]), None)
        await session.change(lambda _: self._book.people.delete([person]))
        session.toast(session.say("people.deleted_one", name=name or session.say("people.nameless")))

    def _ask_paste(self) -> None:
        session, say = self._session, self._session.say

        async def go() -> None:
            path = session.studio.scratch_file(say("importing.pasted") + ".txt")
            path.write_text(rows.value or "", "utf-8-sig", errors="replace")
            dialog.close()
            await self._merge([path])

        with session.dialog(say("people.paste"), size="wide") as dialog:
            text(say("people.paste_advice"), "soft")
            rows = text_field(say("people.paste_here"), lines=True).props(
                "autofocus rows=10", remove="autogrow"
            )
            with box("actions"):
                button(say("shell.cancel"), dialog.close)
                button(say("shell.next"), go, "primary")

    async def _merge(self, files: list[Path]) -> None:
        await ImportDialog(self._session, Draft(files[0]), self._import).open()

    async def _import(self, draft: Draft, _: str) -> None:
        session, say = self._session, self._session.say
        self._finder.set(Query())
        imported = await session.change(
            lambda progress: self._book.add_list(draft, lambda rows: progress(rows, 0)),
            say("importing.reading"),
            stoppable=True,
        )
        if imported.added:
            self._choose(imported.added[0])
            self._grid.choose(session.person, reveal=True)
        repeated = say("people.repeated", count=imported.repeated) if imported.repeated else ""
        session.toast(say("people.added", count=len(imported.added)) + repeated)
        tell_about_list(session, list(map(session.explain, imported.late_warnings)))

    async def _export(self, suffix: str) -> None:
        session, ids = self._session, self._grid.ids
        path = session.studio.scratch_file(f"{self._book.name}.{suffix}")
        await session.work(
            session.say("people.exporting"), lambda _: export(self._book, ids, path), stoppable=False
        )
        session.download(path)
        session.toast(session.say("people.exported", count=len(ids)))
