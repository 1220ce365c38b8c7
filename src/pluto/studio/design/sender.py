"""差出人: who the pieces are from. Senders can be saved, for use in other designs."""

from functools import partial

from pluto.address import lookup
from pluto.book.keys import only, sender_keys
from pluto.studio.design.editor import DesignEditor
from pluto.studio.design.fields import design_fields
from pluto.studio.widgets import box, button, fold_away, icon_button, segments, text


def sender_panel(editor: DesignEditor) -> None:
    say, fields, places = editor.session.say, design_fields(editor), editor.engine.composer.places
    _saved_senders(editor)
    with box("line"):
        fields.text("sender_postal_code").classes("grow").props("inputmode=numeric")
        button(say("person.to_address"), partial(_fill_address, editor), "inline")
    fields.text("sender_address", lines=True)
    fields.text("sender_company")
    fields.text("sender_name", lines=True).props["placeholder"] = say("design.sender_name_hint")
    fields.text("sender_contact")
    with box("line"):
        button(say("design.save_sender"), partial(_save, editor), icon="o_bookmark_add")
        button(say("design.no_sender"), lambda: editor.set(editor.without("sender"), rebuild=True), "quiet")
    if not places.paper.labels:
        text(say("design.sender_side"), "subheading")
        sides = {side: say(f"design.sender_side-{side}") for side in ("front", "back")}
        segments(say("design.sender_side"), sides, editor.value("sender_side"), partial(_move_to, editor))
    if places.paper.folded:
        fields.add("reply")
    with fold_away(say("design.sender_details")):
        text(say("design.fields_advice"), "soft small")
        fields.add("return_to", "sender_code_style", "sender_code_offset_x", "sender_code_offset_y")


def _saved_senders(editor: DesignEditor) -> None:
    say, senders = editor.session.say, editor.book.senders
    if saved := senders.all():
        text(say("design.saved_senders"), "subheading")
    for name, keys in saved.items():
        with box("line saved"):
            made = button(
                name, partial(editor.set, dict.fromkeys(sender_keys()) | keys, rebuild=True), "option"
            )
            made.classes("grow").props["aria-pressed"] = str(keys == only(sender_keys(), editor.keys)).lower()
            icon_button(
                "o_close",
                say("design.forget_sender", name=name),
                partial(editor.save, partial(senders.delete, name)),
            )


def _save(editor: DesignEditor) -> None:
    """Under the sender's own name, with a number if another sender has that name."""
    session, senders, keys = editor.session, editor.book.senders, only(sender_keys(), editor.keys)
    name = " ".join(f"{editor.value('sender_company')} {editor.value('sender_name')}".split())[:70]
    if not name:
        session.alert(session.say("design.sender_unnamed"))
        return
    saved = senders.all()
    names = [name, *(f"{name} ({number})" for number in range(2, len(saved) + 2))]
    editor.save(partial(senders.save, next(one for one in names if saved.get(one, keys) == keys), keys))
    session.toast(session.say("design.sender_saved"))


def _fill_address(editor: DesignEditor) -> None:
    places = lookup(editor.value("sender_postal_code"))
    if not places:
        editor.session.alert(editor.session.say("person.no_place"))
        return
    town = places[0].town if len({place.town for place in places}) == 1 else ""
    address = places[0].prefecture + places[0].city + town
    if not editor.value("sender_address").startswith(address):
        editor.set({"sender_address": address, "sender_postal_code": places[0].postal_code}, rebuild=True)


def _move_to(editor: DesignEditor, side: str) -> None:
    editor.set({"sender_side": side} | editor.with_box("sender", None), rebuild=True)
