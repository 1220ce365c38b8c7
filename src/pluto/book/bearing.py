"""Picks out the part of a design on which a person's findings depend, so that other changes check nobody again."""

from pluto.book.database import to_json
from pluto.book.engine import Engine
from pluto.book.keys import Keys, sender_keys

# These reach a row only through the room that they leave its address. Any key that is not listed has a bearing.
_AROUND_THE_ADDRESS = frozenset({
    "boxes", "code_offset_x", "code_offset_y", "marks", "mark_color", "postage", "postage_office", "postage_shape",
    "postage_rules", "reply", "return_to", "sender_side", "sender_code_style", "sender_code_offset_x",
    "sender_code_offset_y",
})  # fmt: skip
# So do the keys of these parts, unless the part reads a column.
_KEYS_OF_PARTS = {
    "text": ("text", "text_size", "text_min_size"),
    "logo": ("logo",),
    "background": ("background", "background_page"),
    "back": ("back", "back_page"),
}


def bearing_on_rows(keys: Keys, engine: Engine, digests: dict[str, str]) -> str:
    """The same text for two designs means the same findings for everybody without an adjustment of their own.

    `engine` is that of the `keys`, and `digests` are those of the book's files.
    """
    places, parts = engine.composer.places, engine.composer.row_parts
    idle = {"element", *_AROUND_THE_ADDRESS, *sender_keys()}
    idle.update(key for role, own in _KEYS_OF_PARTS.items() if role not in parts for key in own)
    elements = {f"element {number}": one for number, one in enumerate(keys.get("element", ()), 1)}
    settings = to_json([
        sorted((key, value) for key, value in keys.items() if key not in idle),
        [(role, part.box, elements.get(role)) for role, part in parts.items()],
    ])  # fmt: skip
    room = places.recipient, places.barcode, places.gauge, None if places.code_in_boxes else places.code_line
    cells_name_files = any("{" in str(picture) for picture in engine.composer.design.pictures())
    files = {name: digest for name, digest in digests.items() if cells_name_files or name in settings}
    return f"{settings} {room} {files}"
