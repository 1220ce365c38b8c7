"""The design that is being edited: its keys, the engine that draws it, and what is wrong with it."""

from collections.abc import Callable, Mapping
from typing import Any

from pluto.book.designs import SavedDesign, merged
from pluto.book.engine import Engine
from pluto.book.keys import Keys, only
from pluto.findings import Problem
from pluto.layout import Design
from pluto.studio.session import Session

# What taking a part off the card sets its keys to.
_KEYS_OF_PARTS = {
    "sender": (
        "sender_postal_code",
        "sender_address",
        "sender_company",
        "sender_name",
        "sender_contact",
        "return_to",
    ),
    "postage": ("postage",),
    "marks": ("marks",),
    "logo": ("logo",),
    "text": ("text",),
    "barcode": ("barcode",),
    "reply": ("reply",),
    "background": ("background",),
    "back": ("back",),
}


# What dragging sets, apart from the elements' own boxes.
MOVED_KEYS = (
    "boxes",
    "name_at",
    "code_offset_x",
    "code_offset_y",
    "sender_code_offset_x",
    "sender_code_offset_y",
)


def element_index(role: str | None) -> int | None:
    return int(role.split()[1]) - 1 if role and role.startswith("element ") else None


def is_removable(role: str) -> bool:
    return role in _KEYS_OF_PARTS or element_index(role) is not None


class DesignEditor:
    """Every change is saved, even one that cannot work: `fault` then says why, and `engine` is the last good one.

    `on_change` is told whether the controls must be built again, which would take the focus from a field.
    """

    def __init__(self, session: Session, on_change: Callable[[bool], None]) -> None:
        self.session, self.book, self._on_change = session, session.book, on_change
        self.design = self.book.designs.current()
        self.fault: Problem | None = None
        self._engine: Engine | None = None
        self.reload()

    @property
    def keys(self) -> Keys:
        return self.design.keys

    @property
    def elements(self) -> list[Keys]:
        return list(self.keys.get("element", ()))

    @property
    def engine(self) -> Engine:
        """Where there has been no good one yet, that of the bare paper."""
        if self._engine is None:
            try:
                self._engine = self._engine_for(only(("paper", "direction"), self.keys))
            except Problem:
                self._engine = self._engine_for({})
        return self._engine

    def value(self, key: str) -> Any:
        return self.keys.get(key, Design.model_fields[key].default)

    def reload(self) -> None:
        before, self.design = self.design, self.book.designs.current()
        if (before.id, before.keys.get("paper")) != (self.design.id, self.keys.get("paper")):
            self._engine = None
        try:
            self._engine, self.fault = self._engine_for(self.keys), None
        except Problem as problem:
            self.fault = problem

    def index_now(self, before: SavedDesign, index: int) -> int | None:
        """Where an element of the design as it was `before` stands now, if it is still there."""
        old, new = before.keys.get("element", []), self.elements
        if before.id != self.design.id or index >= len(old):
            return None
        if old[index] in new:
            return min(
                (at for at, one in enumerate(new) if one == old[index]), key=lambda at: abs(at - index)
            )
        is_edited = len(old) == len(new) and new[index] not in old
        return index if is_edited else None

    def save(self, change: Callable[[], object], *, rebuild: bool = True) -> None:
        """Any change to the book, as one step of undo."""
        with self.session.saving(), self.book.journal.change("design"):
            change()
        self._saved(rebuild)

    def set(self, changes: Mapping[str, Any], *, run: str = "", rebuild: bool = False) -> None:
        """None takes a key away. Changes in a row with the same `run` are one step of undo."""
        with self.session.saving():
            self.write(changes, run)
        self._saved(rebuild)

    def write(self, changes: Mapping[str, Any], run: str = "") -> None:
        """`set` inside `save`."""
        design = self.design.id
        self.book.designs.update(
            design, changes, was=self.keys, run=run and f"{self.session.client.id} {design} {run}"
        )

    def with_element(self, index: int, changes: Mapping[str, Any]) -> Keys:
        """The change of the design that changes one element."""
        elements = self.elements
        elements[index] = merged(elements[index], changes)
        return {"element": elements}

    def with_box(self, role: str, box: str | None) -> Keys:
        """The change that moves one of the paper's boxes, or with None puts it back."""
        return {"boxes": merged(self.value("boxes"), {role: box}) or None}

    def without(self, role: str) -> Keys:
        """The change that takes a part off the card."""
        if (index := element_index(role)) is None:
            return dict.fromkeys(_KEYS_OF_PARTS[role]) | self.with_box(role, None)
        return {"element": [one for at, one in enumerate(self.elements) if at != index] or None}

    def without_back(self) -> Keys:
        """The change that leaves only the front. A sender on the back comes to the front."""
        changes: Keys = dict.fromkeys(("back", "back_page", "reply", "sender_side"))
        if self.value("sender_side") == "back":
            changes |= self.with_box("sender", None)
        return changes | {"element": [one for one in self.elements if one.get("side") != "back"] or None}

    def _engine_for(self, keys: Keys) -> Engine:
        return self.book.tickets.engine(self.book.tickets.for_card(keys))

    def _saved(self, rebuild: bool) -> None:
        self.reload()
        self._on_change(rebuild)
        self.session.client.run_javascript("window.markSaved?.(null)")
