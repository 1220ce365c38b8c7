"""表示: the barcode, the postage mark, boxed words and pictures. And その他, for every key that has no other place."""

from functools import partial

from pluto.book.database import to_json
from pluto.book.files import PICTURES
from pluto.book.keys import design_keys
from pluto.layout import Design
from pluto.mail.picture_files import spelling
from pluto.studio.design.editor import MOVED_KEYS, DesignEditor
from pluto.studio.design.fields import design_fields, file_field
from pluto.studio.widgets import box, button, fold_away, icon_button, segments, several_choices, text

_USUAL_MARKS = "親展 重要 年賀 請求書在中 見積書在中 資料在中 折曲厳禁".split()
_USUAL_MARKS += "転送不要 郵便はがき 郵便区内特別 ゆうメール 還付先".split()
_POSTAGE = {"betsunou": "料金別納", "kounou": "料金後納"}
# The keys that the other panels, or dragging, set.
PLACED_KEYS = frozenset(
    """paper direction code_style code_offset_x code_offset_y half window_slide_x window_slide_y font font_file
    font_index fallback_fonts numerals dash spell_floors allow_wrap short_title min_size min_condense reply boxes
    name_at element barcode barcode_size postage postage_office postage_shape postage_rules marks mark_color logo
    background background_page back back_page return_to""".split()
)


def marks_panel(editor: DesignEditor) -> None:
    say, fields = editor.session.say, design_fields(editor, rebuild=("barcode",))
    fields.add("barcode", *["barcode_size"] * editor.value("barcode"))
    text(say("design.postage"), "subheading")
    kinds = {None: say("design.stamp")} | {kind: kind for kind in _POSTAGE.values()}
    postage = _POSTAGE.get(editor.value("postage"), editor.value("postage"))
    segments(say("design.postage"), kinds, postage, lambda kind: editor.set({"postage": kind}, rebuild=True))
    if postage:
        fields.add("postage_office", "postage_shape", "postage_rules")
    text(say("design.marks"), "subheading")
    words = {word: word for word in (*_USUAL_MARKS, *editor.value("marks"))}
    several_choices(
        say("design.mark_words"),
        words,
        editor.value("marks"),
        lambda chosen: editor.set({"marks": chosen or None}),
        open_ended=True,
    )
    fields.add("mark_color")
    text(say("design.pictures"), "subheading")
    for key in ("back", "background", "logo"):
        file_field(editor, say(f"design.{key}"), editor.value(key), PICTURES, partial(_picture_as, key))
        if key != "logo" and str(editor.value(key)).lower().endswith(".pdf"):
            fields.add(f"{key}_page")


def _picture_as(key: str, name: str | None) -> dict[str, str | None]:
    return {key: name} | ({} if key == "logo" else {f"{key}_page": None})


def other_panel(editor: DesignEditor) -> None:
    say = editor.session.say
    rest = [
        key
        for key in Design.model_fields
        if key in design_keys() - PLACED_KEYS and not key.startswith("sender_")
    ]
    design_fields(editor).add(*rest)
    with fold_away(say("design.files"), opened=True):
        names = editor.book.files.names()
        text(say("design.files_advice" if names else "design.no_files"), "soft small")
        used = to_json([editor.book.designs.all(), editor.book.tickets.options()])
        personal = _personal_pictures(editor)
        for name in names:
            with box("line"):
                text(name, "grow clipped")
                remove = partial(editor.save, partial(editor.book.files.remove, name))
                icon_button("o_delete", say("design.remove_file", name=name), remove).enabled = (
                    to_json(name) not in used and spelling(name) not in personal
                )
    button(say("design.put_all_back"), partial(editor.set, dict.fromkeys(MOVED_KEYS), rebuild=True))


def _personal_pictures(editor: DesignEditor) -> set[str]:
    """The names in each column from which any design takes each person's picture."""
    book = editor.book
    images = {one.get("image") for design in book.designs.all() for one in design.keys.get("element", ())}
    columns = [at for at, name in enumerate(book.settings.columns.names) if f"{{{name}}}" in images]
    return {spelling(name.strip()) for at in columns for name, _ in book.search.values(at, len(book.people))}
