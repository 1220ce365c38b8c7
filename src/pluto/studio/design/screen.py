"""デザイン: the settings, the card with its parts to drag, and the chosen part."""

from functools import partial
from pathlib import Path
from typing import Any

from pluto.book.designs import SavedDesign
from pluto.book.files import PICTURES
from pluto.findings import Finding, Level
from pluto.layout.geometry import Box
from pluto.layout.piece import Side
from pluto.studio.design.adjusting import Adjuster, group_handles
from pluto.studio.design.chooser import design_chooser
from pluto.studio.design.editor import DesignEditor, element_index, is_removable
from pluto.studio.design.extras import marks_panel, other_panel
from pluto.studio.design.handles import HandleLayer
from pluto.studio.design.inspector import PartForm, part_list, part_name
from pluto.studio.design.lettering import lettering_panel
from pluto.studio.design.papers import paper_panel
from pluto.studio.design.parts import Handle, box_text, design_handles, faulty_parts, free_box, moved
from pluto.studio.design.sender import sender_panel
from pluto.studio.design.trial import Trial
from pluto.studio.placeholders import PLACEHOLDERS
from pluto.studio.session import Session
from pluto.studio.widgets import CardView, FilePicker, box, button, heading, icon_button, text

PANELS = {
    "paper": paper_panel,
    "lettering": lettering_panel,
    "sender": sender_panel,
    "marks": marks_panel,
    "other": other_panel,
}
# A new element's width and height in mm.
_NEW = {"text": (60, 20), "image": (40, 40), "qr": (20, 20), "code128": (50, 10)}


class DesignScreen:
    needs_checks = False

    def __init__(self, session: Session) -> None:
        self._session, self._say = session, session.say
        self._editor, self._trial = DesignEditor(session, self._changed), Trial(session)
        self._design_shown = self._editor.design
        self._panel = "paper"
        self._side: Side = "front"
        self._selected: str | None = None
        self._adjusting = False
        self._designs: list[object] = []  # what the chooser shows
        self._form: PartForm | None = None
        with box("design-settings"):
            with box("stack design-head"):
                self._chooser = box()
                with box("design-tabs").props("role=tablist"):
                    self._tabs = {
                        name: button(self._say(f"design.panel_{name}"), partial(self._open, name), "tab")
                        for name in PANELS
                    }
            self._settings = box("stack scrolls saves design-panel")
        with box("design-desk desk"):
            self._tools = box("line design-tools")
            self._banner = box("design-banner").props("role=alert")
            self._card = CardView(session.say("person.card"))
            with self._card:
                self._layer = HandleLayer(self._select, self._move, self._remove)
            self._stepper = box("line design-stepper")
        with box("design-part"):
            self._inspector = box("stack scrolls saves design-panel")
            self._notes = box("stack scrolls design-notes").props("aria-live=polite")
        self._changed(True)

    def refresh(self) -> None:
        before = self._editor.design
        self._editor.reload()
        self._keep_selection(before)
        self._trial.reload()
        self._changed(True)
        self._session.client.run_javascript("window.markSaved?.(null)")  # no field holds typing any more

    def _keep_selection(self, before: SavedDesign) -> None:
        """Elements are known by their number, which changes when another comes, goes or is rearranged."""
        if (index := element_index(self._selected)) is not None:
            index = self._editor.index_now(before, index)
            self._selected = None if index is None else f"element {index + 1}"
            if index is None:
                self._session.toast(self._say("design.part_gone"))

    def _changed(self, rebuild: bool) -> None:
        self._follow_sides()
        self._draw()
        if rebuild:
            self._build_settings()
            self._build_tools()
        if rebuild or (self._form is None and not self._adjusting):
            self._build_inspector()
        elif self._form:
            self._form.update()

    def _follow_sides(self) -> None:
        """Turn to the side on which the sender or a whole picture has just been put."""
        editor, before, now = self._editor, self._design_shown, self._editor.design
        self._design_shown = now
        sides: dict[str, Side] = {"sender_side": editor.value("sender_side"), "back": "back"}
        for key in ("sender_side", "back", "background", "logo") if before.id == now.id else ():
            if before.keys.get(key) != now.keys.get(key) and editor.value(key):
                self._side, self._selected = sides.get(key, "front"), None

    def _draw(self) -> None:
        editor, engine, entry = self._editor, self._editor.engine, self._trial.entry()
        self._adjusting &= entry.id > 0
        self._row = engine.check(entry, editor.book.designs.adjustment(editor.design.id, entry.id))
        piece = self._row.piece
        self._handles = group_handles(piece) if self._adjusting else design_handles(editor, piece)
        if self._handle(self._selected) is None:
            self._selected, self._form = None, None
        self._side = "front" if self._adjusting else self._side
        if self._side == "back" and not engine.composer.design.has_back:
            self._card.show(engine, None, "" if editor.fault else self._say("design.no_back"), back=True)
        else:
            self._card.show(engine, piece, back=self._side == "back")
        self._show_handles()
        self._build_stepper()

    def _show_handles(self) -> None:
        """What is wrong is said at its part, or over the card if that part is not in view."""
        editor, session = self._editor, self._session
        shown = [handle for handle in self._handles if handle.side == self._side]
        labels = {handle.role: part_name(editor, handle.role) for handle in shown}
        blamed = sorted(faulty_parts(editor.fault), key=lambda role: role != self._selected)
        faults = {role: "" for role in blamed if role in labels}
        self._banner.clear()
        if editor.fault and faults:
            faults[next(iter(faults))] = session.explain(editor.fault)
        elif editor.fault:
            with self._banner:
                text(session.explain(editor.fault), "grow")
                self._remedy(next(iter(blamed), ""))
        with self._notes.clear():
            for role, finding in self._findings() if not editor.fault else ():
                faults.setdefault(role, "")
                words = session.explain(finding)
                text(f"{part_name(editor, role)}: {words}" if role else words, "note warns")
            if editor.value("barcode") and not self._row.address.barcode:
                text(self._say("design.no_barcode"), "note")
        self._layer.show(editor.engine.composer.places, shown, labels, faults, self._selected)

    def _findings(self) -> list[tuple[str, Finding]]:
        """The warnings and errors of layout, each with the role of its part, if it has one."""
        piece = self._row.piece
        roles = {finding: one.role for one in piece.drawings for finding in one.findings}
        found = dict.fromkeys((*self._editor.engine.composer.findings, *piece.findings))
        return [
            (one.found if one.code.startswith("element_over") else roles.get(one, ""), one)
            for one in found
            if one.level >= Level.WARNING
        ]

    def _remedy(self, role: str) -> None:
        editor, places = self._editor, self._editor.engine.composer.places
        if editor.fault and editor.fault.code == "part_no_place":
            place = box_text(free_box(places, self._taken("front"), "front", 25, 25))
            button(
                self._say("design.give_a_place"),
                partial(editor.set, editor.with_box(role, place), rebuild=True),
            )
        if editor.fault and editor.fault.code == "labels_imposed":
            button(self._say("design.take_off_back"), self._remove_back)
        if self._handle(role) and not self._adjusting:
            button(self._say("design.show_part"), partial(self._select, role))
        elif is_removable(role):
            button(self._say("design.take_off", part=part_name(editor, role)), partial(self._remove, role))

    def _build_settings(self) -> None:
        editor = self._editor
        if (designs := [editor.design.id, *(one[:2] for one in editor.book.designs.all())]) != self._designs:
            self._designs = designs
            with self._chooser.clear():
                design_chooser(editor)
        for name, tab in self._tabs.items():
            tab.props.update({"role": "tab", "aria-selected": str(name == self._panel).lower()})
        with self._settings.clear():
            PANELS[self._panel](self._editor)

    def _build_tools(self) -> None:
        say, has_back = self._say, not self._editor.engine.composer.places.paper.labels
        with self._tools.clear():
            if self._adjusting:
                text(say("design.adjusting"), "accent grow")
                return
            with box("segments").props("role=group"):
                for side in ("front", "back") if has_back or self._side == "back" else ():
                    made = button(say(f"design.{side}_side"), partial(self._turn, side), "option")
                    made.props["aria-pressed"] = str(side == self._side).lower()
            box("grow")
            text(say("design.add"), "soft small")
            button(
                say("design.kind_text"),
                partial(self._add, "text", say("design.new_text")),
                "quiet",
                "o_text_fields",
            )
            with FilePicker(self._session, say("design.add_image"), self._add_picture, kinds=PICTURES):
                button(say("design.kind_image"), None, "quiet", "o_image")
            button(
                say("design.kind_qr"),
                partial(self._add, "qr", PLACEHOLDERS["qr"]),
                "quiet",
                "o_qr_code_2",
            )
            button(
                say("design.kind_code128"),
                partial(self._add, "code128", PLACEHOLDERS["code128"]),
                "quiet",
                "o_view_week",
            )

    def _build_stepper(self) -> None:
        say, trial, who = self._say, self._trial, self._row.recipient
        with self._stepper.clear():
            if trial.entry().id == 0:
                text(say("design.made_up"), "soft small grow")
            if not trial.ids:
                return
            icon_button("o_chevron_left", say("design.previous"), partial(self._step, -1))
            icon_button("o_chevron_right", say("design.next"), partial(self._step, 1))
            words = say(
                "design.hardest" if trial.hardest_only else "design.everybody",
                at=trial.position + 1,
                count=len(trial.ids),
            )
            button(words, self._switch_trial, "quiet", "o_swap_horiz").props["title"] = say(
                "design.switch_trial"
            )
            text(who.name or who.company, "grow clipped")
            made = button(say("design.adjust"), self._switch_adjusting, "option", "o_tune")
            made.props["aria-pressed"] = str(self._adjusting).lower()
            made.enabled = trial.entry().id > 0

    def _build_inspector(self) -> None:
        role, self._form = self._selected, None
        with self._inspector.clear():
            if self._adjusting:
                heading(self._say("design.adjust"))
                self._adjuster().add_form(self._row)
            elif first := self._handle(role):
                self._form = PartForm(self._editor, lambda: self._handle(role) or first, self._select)
            else:
                heading(self._say("design.parts"))
                part_list(self._editor, self._handles, self._select)

    def _handle(self, role: str | None) -> Handle | None:
        return next((handle for handle in self._handles if handle.role == role), None)

    def _taken(self, side: Side) -> list[Box]:
        return [handle.box for handle in self._handles if handle.side == side]

    def _adjuster(self) -> Adjuster:
        return Adjuster(self._editor, self._trial.entry().id, self._changed)

    def _open(self, panel: str) -> None:
        self._panel = panel
        self._build_settings()

    def _turn(self, side: Side) -> None:
        self._side, self._selected = side, None
        self._draw()
        self._build_tools()
        self._build_inspector()

    def _select(self, role: str | None) -> None:
        handle = self._handle(role)
        if handle and handle.side != self._side:
            self._turn(handle.side)
        self._selected = role
        self._show_handles()
        if not self._adjusting:
            self._build_inspector()

    def _move(self, role: str, to: Box, by_key: bool) -> None:
        run = f"nudge {role}" if by_key else ""
        if (handle := self._handle(role)) and self._adjusting:
            self._adjuster().move(handle, to, run)
        elif handle:
            self._editor.set(moved(self._editor, handle, to), run=run)

    def _remove(self, role: str) -> None:
        if is_removable(role) and not self._adjusting:
            self._selected = None
            self._editor.set(self._editor.without(role), rebuild=True)

    def _remove_back(self) -> None:
        self._side, self._selected = "front", None
        self._editor.set(self._editor.without_back(), rebuild=True)

    def _add(self, kind: str, content: str) -> None:
        self._editor.set(self._with_new(kind, content), rebuild=True)
        if self._form and self._form.content:
            self._form.content.props("autofocus").run_method("select")

    def _add_picture(self, paths: list[Path]) -> None:
        editor, path = self._editor, paths[0]
        editor.save(
            lambda: editor.write(self._with_new("image", editor.book.files.add(path.name, path.read_bytes())))
        )

    def _with_new(self, kind: str, content: str) -> dict[str, Any]:
        """The change that adds an element at a free place, and makes it the chosen part."""
        places, elements, (width, height) = (
            self._editor.engine.composer.places,
            self._editor.elements,
            _NEW[kind],
        )
        element: dict[str, Any] = {kind: content, "side": self._side}
        if kind == "text" and places.vertical:
            element["direction"], width, height = "vertical", height, width
        element["box"] = list(free_box(places, self._taken(self._side), self._side, width, height))
        self._selected = f"element {len(elements) + 1}"
        return {"element": [*elements, element]}

    def _step(self, by: int) -> None:
        self._trial.step(by)
        self._changed(self._adjusting)

    def _switch_trial(self) -> None:
        self._trial.hardest_only = not self._trial.hardest_only
        self._trial.reload()
        self._build_stepper()

    def _switch_adjusting(self) -> None:
        self._adjusting, self._selected = not self._adjusting, None
        self._changed(True)
