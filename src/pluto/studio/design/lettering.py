"""文字: the typeface and the numerals, each choice shown as it prints."""

import json
import re
from functools import partial

from pluto.book.files import FONTS
from pluto.fonts import BUNDLED, installed_families
from pluto.layout import Design
from pluto.layout.text.spelling import Speller
from pluto.studio.design.editor import DesignEditor
from pluto.studio.design.fields import design_fields, file_field, tile
from pluto.studio.widgets import box, fold_away, several_choices, text

_LOT = "2-15"


def font_choices(editor: DesignEditor) -> dict[str, str]:
    """The bundled fonts, the book's own and this computer's, by the value that names each."""
    say, japanese = editor.session.say, editor.session.lang == "ja"
    fonts = {name: say(f"design.{name}") for name in BUNDLED}
    fonts |= {name: name for name in editor.book.files.names() if name.lower().endswith(FONTS)}
    return fonts | {one.name: one.japanese_name if japanese else one.name for one in installed_families()}


def lettering_panel(editor: DesignEditor) -> None:
    say, fields, fonts = editor.session.say, design_fields(editor), font_choices(editor)
    if editor.engine.composer.places.vertical:
        _numerals(editor)
    text(say("design.font"), "subheading")
    with box("fonts scrolls"):
        current = editor.value("font_file") or editor.value("font")
        for font, name in fonts.items():
            with tile(name, font == current, partial(editor.set, _as_font(font), rebuild=True)):
                family = (
                    f'"Pluto {font.capitalize()}"'
                    if font in BUNDLED
                    else json.dumps(font, ensure_ascii=False)
                )
                # The browser does not have the book's own fonts, and would show another.
                sample = "" if font.lower().endswith(FONTS) else say("design.font_sample")
                text(sample, "sample").style["font-family"] = family
    file_field(editor, say("design.font_file"), None, FONTS, _as_font)
    with fold_away(say("design.lettering_details")):
        fields.add("spell_floors", "allow_wrap", "short_title", "min_size", "min_condense", "font_index")
        several_choices(
            say("design.fallback_fonts"),
            fonts,
            editor.value("fallback_fonts"),
            lambda chosen: editor.set({"fallback_fonts": chosen or None}),
        )


def _as_font(font: str | None) -> dict[str, str | None]:
    return {"font": font, "font_file": None, "font_index": None}


def _numerals(editor: DesignEditor) -> None:
    say = editor.session.say
    for key, values in (("numerals", ("digits", "tens", "arabic")), ("dash", ("stroke", "no"))):
        text(say(f"design.{key}"), "subheading")
        with box("tiles beside" if len(values) > 2 else "tiles two beside"):
            for value in values:
                style = {name: editor.value(name) for name in ("numerals", "dash")} | {key: value}
                choose = partial(editor.set, {key: value}, rebuild=True)
                with (
                    tile(say(f"design.{key}-{value}"), value == editor.value(key), choose),
                    box("sample vertical"),
                ):
                    for piece in re.split(
                        "([0-9]+)", Speller(Design.model_validate(style), vertical=True).spell(_LOT, "lot")
                    ):
                        text(piece, "across" if piece.isascii() else "")
