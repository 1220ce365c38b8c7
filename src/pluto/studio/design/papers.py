"""用紙: the papers as pictures, and the direction of writing."""

from functools import partial
from typing import get_args

from nicegui import ui

from pluto.book.keys import Keys, only
from pluto.layout.geometry import Box
from pluto.layout.paper.stock import Direction, Paper, bundled_papers
from pluto.studio.design.editor import MOVED_KEYS, DesignEditor
from pluto.studio.design.fields import design_fields, file_field, tile
from pluto.studio.widgets import box, fold_away, text

_FIRST = ("nenga", "hagaki", "oufuku", "naga3", "naga4", "kaku2", "you2", "younaga3")
_VIEW = 340.0  # mm that a picture spans


def paper_panel(editor: DesignEditor) -> None:
    say, lang, fields = editor.session.say, editor.session.lang, design_fields(editor)
    places, papers = editor.engine.composer.places, bundled_papers()
    text(say("design.direction"), "subheading")
    with box("tiles two"):
        for direction in get_args(Direction):
            chosen = places.vertical == (direction == "vertical")
            with tile(say(f"design.{direction}"), chosen, partial(_turn, editor, direction)) as made:
                text(say("design.direction_sample"), f"sample {direction}")
            made.enabled = direction in places.paper.orientations
    for title, labels in (("cards", False), ("labels", True)):
        text(say(f"design.{title}"), "subheading")
        with box("tiles"):
            for name in sorted(papers, key=lambda name: (*_FIRST, name).index(name)):
                if bool(papers[name].labels) == labels:
                    _paper_tile(editor, name, papers[name], papers[name].title[lang])
    with fold_away(say("design.paper_details")):
        fields.add("code_style", "code_offset_x", "code_offset_y")
        fields.add(
            *["half"] * places.paper.folded, *["window_slide_x", "window_slide_y"] * bool(places.window)
        )
        own = editor.value("paper") if editor.value("paper") not in papers else None
        file_field(editor, say("design.own_paper"), own, (".toml",), lambda name: _changes(editor, name))


def _paper_tile(editor: DesignEditor, name: str, paper: Paper, title: str) -> None:
    say, grid = editor.session.say, paper.labels.grid if paper.labels else None
    width, height = paper.orientations[paper.direction].size
    words = say("design.label_sheet", number=name, count=grid[0] * grid[1]) if grid else title
    with tile(words, name == editor.value("paper"), lambda: _change(editor, _changes(editor, name))) as made:
        _picture(paper)
    made.props["title"] = f"{title}  {width:g} × {height:g} mm"


def _picture(paper: Paper) -> None:
    """Small papers are drawn smaller, though not to scale."""
    held, labels = paper.orientations[paper.direction], paper.labels
    width, height = labels.sheet if labels else held.size
    view = (max(width, height) * _VIEW**0.6) ** (1 / 1.6) * 1.03
    with ui.element("svg").classes("paper").props("aria-hidden=true") as picture:
        picture.props["viewBox"] = f"{(width - view) / 2} {(height - view) / 2} {view} {view}"
        shapes = {
            "sheet": [Box(0, 0, width, height)],
            "code": held.code.boxes() if held.code and held.code.printed else [],
        }
        shapes["stamp"] = [*held.keep_clear, *([held.boxes["window"]] if "window" in held.boxes else ())]
        shapes["cut"] = [Box(width / 2, 0, 0, height)] * paper.folded
        if labels:
            cells = [(x, y) for x in range(labels.grid[0]) for y in range(labels.grid[1])]
            first = Box(*labels.first, *held.size)
            shapes["cut"] = [first.moved(x * labels.pitch[0], y * labels.pitch[1]) for x, y in cells]
        for kind, boxes in shapes.items():
            path = "".join(
                f"M{one.left:g} {one.top:g}h{one.width:g}v{one.height:g}h{-one.width:g}z" for one in boxes
            )
            ui.element("path").classes(kind).props["d"] = path


def _turn(editor: DesignEditor, direction: Direction) -> None:
    places = editor.engine.composer.places
    if places.vertical != (direction == "vertical"):
        turned = places.paper.orientations[direction]
        frames = {"code_style": turned.code, "sender_code_style": turned.sender_code}
        changes = dict.fromkeys(("boxes", "name_at", *(key for key, frame in frames.items() if not frame)))
        own = None if direction == places.paper.direction else direction
        _change(editor, changes | _elements_on(editor, turned.size) | {"direction": own})


def _change(editor: DesignEditor, changes: Keys) -> None:
    """Says so if the user's own placing of parts is lost, or single cards' adjustments no longer apply."""
    session, before = editor.session, only((*MOVED_KEYS, "element"), editor.keys)
    adjusted = len(editor.book.designs.adjustments(editor.design.id))
    editor.set(changes, rebuild=True)
    news = [session.say("design.placed_again")] * (only((*MOVED_KEYS, "element"), editor.keys) != before)
    news += [session.say("design.adjustments_rest", count=adjusted)] * bool(adjusted and changes)
    if news:
        session.toast(" ".join(news))


def _changes(editor: DesignEditor, name: str | None) -> Keys:
    """Another paper starts from its own direction and boxes."""
    if name == editor.value("paper"):
        return {}
    unsuited = (*MOVED_KEYS, "code_style", "sender_code_style", "direction", "reply", "half")
    changes = dict.fromkeys(unsuited) | {"paper": name}
    if paper := bundled_papers().get(name or "hagaki"):
        changes |= _elements_on(editor, paper.orientations[paper.direction].size)
    return changes


def _elements_on(editor: DesignEditor, size: tuple[float, float]) -> Keys:
    """The elements, moved as little as keeps them on a page of this size."""

    def inside(element: Keys) -> Keys:
        left, top, width, height = element["box"]
        if Box(0, 0, *size).holds(Box(left, top, width, height)):
            return element
        width, height = min(width, size[0]), min(height, size[1])
        return element | {
            "box": [max(min(left, size[0] - width), 0), max(min(top, size[1] - height), 0), width, height]
        }

    return {"element": list(map(inside, editor.elements)) or None}
