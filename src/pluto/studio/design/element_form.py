"""The settings of one text, picture or code."""

from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from pluto.book.files import PICTURES
from pluto.layout.elements import KINDS, read_ink
from pluto.studio.design.editor import DesignEditor
from pluto.studio.design.fields import element_fields, file_field
from pluto.studio.design.lettering import font_choices
from pluto.studio.widgets import (
    FilePicker,
    box,
    button,
    choice,
    fold_away,
    icon_button,
    menu,
    segments,
    several_choices,
    text,
    text_field,
)

_BARCODES = ("code128", "code39", "nw7")
_INKS = {
    "black": "#28231e",
    "#b7282e": "#b7282e",
    "#1f4788": "#1f4788",
    "#a8842c": "#a8842c",
    "#2f6b3c": "#2f6b3c",
    "white": "#ffffff",
}
_ANY = "*"
_INSERT = """(event) => {{
  const field = getHtmlElement({field}).closest(".q-field").querySelector("textarea");
  field.setRangeText(event.currentTarget.dataset.field, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", {{ bubbles: true }}));
  setTimeout(() => field.focus(), 150);
}}"""


def kind_of(element: dict[str, Any]) -> str:
    return next((kind for kind in KINDS if kind in element), "text")


class ElementForm:
    def __init__(self, editor: DesignEditor, index: int) -> None:
        self._editor, self._index, self._say = editor, index, editor.session.say
        self._fields = element_fields(editor, index)
        self._element = editor.elements[index]
        self.kind = kind_of(self._element)

    def add_content(self) -> ui.input | None:
        """Returns the field in which the content is typed, if there is one."""
        if self.kind == "image":
            self._picture()
            return None
        field = self._fields.text(self.kind, lines=True, keep_blank=True)
        with menu(self._say("design.insert_column"), "o_data_object", worded=True):
            columns = self._editor.book.settings.columns
            for at in columns.in_form_order():
                if not set("{}") & set(name := columns.names[at]):
                    item = ui.menu_item(name).on("click", js_handler=_INSERT.format(field=field.id))
                    item.props["data-field"] = f"{{{name}}}"
        if self.kind == "text":
            self._lettering()
        elif self.kind in _BARCODES:
            kinds = {kind: self._say(f"design.{kind}") for kind in _BARCODES}
            segments(self._say("design.symbology"), kinds, self.kind, self._change_kind)
        self._colour()
        return field

    def add_details(self) -> None:
        when = self._element.get("when", {})
        with fold_away(self._say("design.when"), opened=bool(when)):
            for column in (*when, None):
                self._condition(when, column)
        rare = {"text": ("anchor", "leading", "min_size"), "qr": ("correction",), "image": ("page",)}
        with fold_away(self._say("design.element_details")):
            self._fields.add(*rare.get(self.kind, ()))
            if self.kind != "image":
                colour = self._element.get("color", "")
                field = text_field(
                    self._say("design.color_numbers"),
                    colour if isinstance(colour, str) else ", ".join(map(str, colour)),
                )
                field.on("change", lambda: self._set_colour(field.value or "black"), [])

    def _set(self, changes: dict[str, Any], *, rebuild: bool = True) -> None:
        self._editor.set(self._editor.with_element(self._index, changes), rebuild=rebuild)

    def _change_kind(self, kind: str) -> None:
        self._set({self.kind: None} | {kind: self._editor.elements[self._index][self.kind]})

    def _lettering(self) -> None:
        say, vertical = self._say, self._element.get("direction") == "vertical"
        fonts: dict[str | None, str] = {None: say("design.same_font")}
        fonts.update(font_choices(self._editor).items())
        with box("line"):
            choice(
                say("design.font"),
                fonts,
                self._element.get("font"),
                lambda font: self._set({"font": font}, rebuild=False),
            ).classes("grow")
            with box("narrow"):
                self._fields.add("size")
        ways = {way: say(f"design.{way}") for way in ("vertical", "horizontal")}
        segments(say("design.direction"), ways, "vertical" if vertical else "horizontal", self._turn)
        ends = ("top", "middle", "bottom") if vertical else ("left", "middle", "right")
        aligns = {
            align: say(f"design.align_{end}")
            for align, end in zip(("start", "center", "end"), ends, strict=True)
        }
        segments(
            say("design.align"),
            aligns,
            self._element.get("align", "start"),
            lambda align: self._set({"align": align}, rebuild=False),
        )

    def _turn(self, direction: str) -> None:
        """The box turns with its text, as far as the page allows."""
        element, page = self._editor.elements[self._index], self._editor.engine.composer.places.page
        if direction != element.get("direction", "horizontal"):
            left, top, width, height = element["box"]
            width, height = min(height, page.width), min(width, page.height)
            turned = [
                max(min(left, page.width - width), 0),
                max(min(top, page.height - height), 0),
                width,
                height,
            ]
            self._set({"direction": direction, "box": turned})

    def _colour(self) -> None:
        chosen = self._element.get("color", "black")
        with box("line swatches").props("role=group") as group:
            group.props["aria-label"] = self._say("design.color")
            for number, (colour, shown) in enumerate(_INKS.items()):
                swatch = button("", partial(self._set_colour, colour), "option").classes("swatch")
                swatch.style["--ink-shown"] = shown
                swatch.props["aria-label"] = swatch.props["title"] = self._say(f"design.ink_{number}")
                swatch.props["aria-pressed"] = str(colour == chosen).lower()
            own = ui.element("input").props("type=color").classes("swatch own")
            own.props["aria-label"] = own.props["title"] = self._say("design.other_color")
            own.props["value"] = (
                chosen if isinstance(chosen, str) and len(chosen) == 7 and chosen[0] == "#" else "#888888"
            )
            own.on(
                "change",
                lambda event: self._set_colour(event.args),
                js_handler="(event) => emit(event.target.value)",
            )

    def _set_colour(self, colour: str) -> None:
        try:
            read_ink(colour)
        except ValueError:
            self._editor.session.alert(self._say("design.color_invalid"))
        else:
            self._set({"color": colour})

    def _picture(self) -> None:
        editor, say, image = self._editor, self._say, self._element["image"]
        columns = list(filter(None, editor.book.settings.columns.names))
        by_column = next((name for name in columns if image == f"{{{name}}}"), None)
        file_field(
            editor,
            say("design.image"),
            None if by_column else image,
            PICTURES,
            lambda name: editor.with_element(self._index, {"image": name}),
            removable=False,
        )
        self._fields.add("fit")
        with fold_away(say("design.own_pictures"), opened=bool(by_column)):
            text(say("design.own_pictures_advice"), "soft small")
            with FilePicker(
                editor.session, say("design.add_pictures"), self._keep, kinds=PICTURES, several=True
            ):
                button(say("design.add_pictures"), None, icon="o_add_photo_alternate")
            choice(
                say("design.picture_column"),
                {name: name for name in columns},
                by_column,
                lambda name: self._set({"image": f"{{{name}}}"}),
            )

    def _keep(self, paths: list[Path]) -> None:
        files = self._editor.book.files
        self._editor.save(
            lambda: [files.add(path.name, path.read_bytes(), replace=True) for path in paths], rebuild=False
        )
        self._editor.session.toast(self._say("design.pictures_added", count=len(paths)))

    def _condition(self, when: dict[str, Any], column: str | None) -> None:
        """One column with its values, or for None a way to add one."""
        book, say = self._editor.book, self._say
        names = book.settings.columns.names
        if column is None:
            unused = {name: name for name in names if name and name not in when}
            choice(
                say("design.add_condition"),
                unused,
                None,
                lambda name: self._set({"when": when | {name: [_ANY]}}),
            )
            return
        chosen = list(when[column]) if isinstance(when[column], list) else [when[column]]
        values = [value for value, _ in book.search.values(names.index(column))] if column in names else []
        options = {value: value[:40] for value in (_ANY, "", *chosen, *values)} | {
            _ANY: say("design.any_value"),
            "": say("design.blank_value"),
        }

        def choose(picked: list[str]) -> None:
            if _ANY in picked and len(picked) > 1:
                picked = [_ANY] if picked[-1] == _ANY else [one for one in picked if one != _ANY]
            rest = {name: one for name, one in when.items() if name != column}
            self._set({"when": (when | {column: picked} if picked else rest) or None})

        with box("line"):
            several_choices(column, options, chosen, choose).classes("grow")
            icon_button("o_close", say("design.remove_condition"), partial(choose, []))
