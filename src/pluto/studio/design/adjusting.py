"""Adjusts one person's card alone: the size and place of the address, company and name, and where lines break."""

from collections.abc import Callable
from functools import partial, reduce

from pluto.book.keys import Keys
from pluto.layout import Piece
from pluto.layout.geometry import Box
from pluto.layout.recipient.adjustment import GROUPS, LEAST_SCALE, MOST_BREAKS, MOST_SCALE
from pluto.layout.text.lines import CLUSTER
from pluto.mail.row import SetRow
from pluto.studio.design.editor import DesignEditor
from pluto.studio.design.parts import Handle
from pluto.studio.widgets import box, button, icon_button, text
from pluto.studio.widgets.key_fields import measure_field

_STEP = 5  # per cent
_FARTHEST = 300


def group_handles(piece: Piece) -> list[Handle]:
    groups: dict[str, list[Box]] = {}
    for role, (_, placed) in piece.placements().items():
        if role in GROUPS:
            groups.setdefault(GROUPS[role], []).append(placed)
    return [Handle(group, "front", reduce(Box.joined, boxes), "scale") for group, boxes in groups.items()]


class Adjuster:
    """`on_change` is told whether the form must be built again."""

    def __init__(self, editor: DesignEditor, person: int, on_change: Callable[[bool], None]) -> None:
        self._editor, self._person, self._on_change = editor, person, on_change
        self._say = editor.session.say

    @property
    def adjustment(self) -> Keys:
        return self._editor.book.designs.adjustment(self._editor.design.id, self._person)

    def move(self, handle: Handle, to: Box, run: str) -> None:
        """Lines grow from the middle of where they start, so that point says how far they have moved."""
        nudge, vertical, was = (
            self._nudge(handle.role),
            self._editor.engine.composer.places.vertical,
            handle.box,
        )
        start, end = (
            (one.centre[0], one.top) if vertical else (one.left, one.centre[1]) for one in (was, to)
        )
        scale = nudge["scale"] * to.height / was.height
        self._set_nudge(
            handle.role, run, scale=scale, x=nudge["x"] + end[0] - start[0], y=nudge["y"] + end[1] - start[1]
        )

    def add_form(self, row: SetRow) -> None:
        say, session = self._say, self._editor.session
        text(say("design.adjust_advice"), "soft small")
        for group, *_ in group_handles(row.piece):
            nudge = self._nudge(group)
            with box("line"):
                text(say(f"parts.{group}"), "subheading grow")
                for icon, by in (("remove", -_STEP), ("add", _STEP)):
                    label = say(f"design.{'larger' if by > 0 else 'smaller'}", part=say(f"parts.{group}"))
                    icon_button(f"o_{icon}", label, partial(self._grow, group, by))
            with box("trio"):
                limits = LEAST_SCALE * 100, MOST_SCALE * 100
                measure_field(
                    session,
                    say("design.scale"),
                    nudge["scale"] * 100,
                    "%",
                    limits,
                    partial(self._typed, group, "scale"),
                )
                for axis in "xy":
                    measure_field(
                        session,
                        say(f"design.shift_{axis}"),
                        nudge[axis],
                        "mm",
                        (-_FARTHEST, _FARTHEST),
                        partial(self._typed, group, axis),
                    )
        text(say("design.breaks"), "subheading")
        text(say("design.breaks_advice"), "soft small")
        who = row.recipient
        for line in filter(None, (row.address.line1, row.address.line2, who.company, who.department)):
            self._breakable(line)
        self._reset = button(say("design.no_adjustment"), partial(self._save, {}))
        self._reset.enabled = bool(self.adjustment)

    def _breakable(self, line: str) -> None:
        """A button for each character; the new line starts with the one that is pressed."""
        breaks = self.adjustment.get("breaks", ())
        with box("breakable"):
            for cluster in CLUSTER.finditer(line[:120]):
                rest = line[cluster.start() :]
                made = button(cluster[0], partial(self._switch_break, rest), "quiet")
                made.props["aria-pressed"] = str(rest in breaks).lower()
                made.props["aria-label"] = self._say("design.break_before", text=rest[:8])
                made.enabled = cluster.start() > 0 and not cluster[0].isspace()

    def _switch_break(self, rest: str) -> None:
        breaks = self.adjustment.get("breaks", ())
        changed = [one for one in breaks if one != rest] if rest in breaks else [*breaks, rest][-MOST_BREAKS:]
        self._save(self.adjustment | {"breaks": changed})

    def _grow(self, group: str, per_cent: int) -> None:
        self._set_nudge(group, scale=self._nudge(group)["scale"] + per_cent / 100)

    def _nudge(self, group: str) -> dict[str, float]:
        return {"scale": 1.0, "x": 0.0, "y": 0.0} | dict(self.adjustment.get(group, {}))

    def _typed(self, group: str, name: str, value: float) -> None:
        self._set_nudge(group, "", rebuild=False, **{name: value / 100 if name == "scale" else value})
        self._reset.enabled = bool(self.adjustment)

    def _set_nudge(self, group: str, run: str = "", *, rebuild: bool = True, **changes: float) -> None:
        nudge = {name: round(value, 2) for name, value in (self._nudge(group) | changes).items()}
        nudge["scale"] = min(max(nudge["scale"], LEAST_SCALE), MOST_SCALE)
        own = {name: value for name, value in nudge.items() if value != (name == "scale")}
        self._save(self.adjustment | {group: own}, run, rebuild=rebuild)

    def _save(self, adjustment: Keys, run: str = "", *, rebuild: bool = True) -> None:
        editor = self._editor
        with editor.session.saving():
            kept = {key: value for key, value in adjustment.items() if value}
            editor.book.designs.adjust(editor.design.id, self._person, kept, run and f"{self._person} {run}")
        self._on_change(rebuild)
        editor.session.client.run_javascript("window.markSaved?.(null)")
