"""Shares the recipient's box among the lines. A plan depends on which lines there are, not on their text."""

from typing import Literal

from msgspec import Struct

from pluto.layout.barcode import CLEAR_SPACE
from pluto.layout.geometry import PT
from pluto.layout.paper.places import Places
from pluto.layout.piece import Pen
from pluto.layout.text.fit import Slot, Track

Role = Literal["line1", "line2", "care_of", "company", "department", "title", "name"]

_CODE_SIZES = (9.5, 20.0)  # the digits of a postal code without boxes must be 2.4 to 6 mm high
_UNDER_CODE = 2.0
_LOOSEST, _TIGHTEST = 1.5, 1.16  # line pitch in ems
_ADDRESS = ("line1", "line2")
_STEPS = 40
_KEEP_CENTRED = 0.8  # the lines shrink this far before the name leaves the centre line


class Plan(Struct, frozen=True, gc=False):
    """A slot for each line, and the pens of a postal code and a barcode that go with the lines."""

    slots: tuple[Slot, ...]
    code: Slot | None
    bars: Pen | None


class Planner:
    """The address starts at the box's edge, the name lies on the paper's line for it, the rest between."""

    def __init__(self, places: Places, track: Track) -> None:
        self._places, self._track = places, track
        self._sizes = places.orientation.type
        self._has_code = not places.code_in_boxes and not track.vertical
        self._bars = places.gauge.height + CLEAR_SPACE if places.gauge and places.barcode_follows_name else 0
        box, at = track.box, places.name_at
        self._axis = track.depth * 0.6 if at is None else (box.right - at if track.vertical else at - box.top)

    def plan(self, roles: tuple[Role, ...]) -> Plan | None:
        """None if so many lines cannot fit even at the smallest size."""
        for step in range(_STEPS + 1):
            ease = 1 - step / _STEPS
            sizes = [
                max(self._track.floor, self._full_size(role, roles) * (0.25 + 0.75 * ease)) for role in roles
            ]
            leading = _TIGHTEST + (_LOOSEST - _TIGHTEST) * ease**2
            centres, end = self._stacked(roles, sizes, leading)
            spare = self._track.depth - self._bars - end
            names = [centre for role, centre in zip(roles, centres, strict=True) if role == "name"] or [0]
            short = self._axis - (names[0] + names[-1]) / 2
            if spare >= 0 and (short >= 0 or ease <= _KEEP_CENTRED or not self._track.vertical):
                return self._spread(roles, sizes, centres, end, max(0, min(short, spare)))
        return None

    def _full_size(self, role: Role, roles: tuple[Role, ...]) -> float:
        sizes = self._sizes
        return {
            "line1": sizes.address,
            "line2": sizes.address * 0.9,
            "care_of": sizes.address * 1.1,
            "company": sizes.company,
            "department": sizes.company * 0.85,
            "title": sizes.company * 0.78,
            "name": max(sizes.address * 1.15, sizes.name * (1.08 - 0.08 * roles.count("name"))),
        }[role]

    def _code_size(self, sizes: list[float]) -> float:
        return min(max(sizes[0], _CODE_SIZES[0]), _CODE_SIZES[1])

    def _stacked(
        self, roles: tuple[Role, ...], sizes: list[float], leading: float
    ) -> tuple[list[float], float]:
        """The centre of each line when they follow each other closely, and where the last one ends."""
        edge = self._code_size(sizes) * PT + _UNDER_CODE if self._has_code else 0.0
        centres = []
        for number, (role, size) in enumerate(zip(roles, sizes, strict=True)):
            if number:
                share = _share_of_leading(roles[number - 1], role)
                edge += (size + sizes[number - 1]) / 2 * PT * max(share * (leading - 1), _TIGHTEST - 1)
            centres.append(edge + size * PT / 2)
            edge += size * PT
        return centres, edge + sizes[-1] * PT * (_TIGHTEST - 1)  # Latin descenders hang below the square

    def _spread(
        self, roles: tuple[Role, ...], sizes: list[float], centres: list[float], end: float, slack: float
    ) -> Plan:
        """Most of the slack goes after the address; a title stays with its name."""
        track = self._track
        inset = min(slack * 0.15, sizes[0] * PT * 0.6) if track.vertical else 0
        shifts = {"line1": inset, "line2": inset, "title": slack, "name": slack}
        between = slack - min(slack * 0.3, sizes[-1] * PT * 0.3)
        slots: list[Slot] = []
        for role, size, centre in zip(roles, sizes, centres, strict=True):
            indent, align = self._indent(role, roles[: len(slots)].count(role))
            slots.append(
                Slot(centre + shifts.get(role, between), indent, track.length - indent, size, align, role)
            )
        code_size = self._code_size(sizes)
        code = Slot(code_size * PT / 2, 0, track.length, code_size, role="code") if self._has_code else None
        return Plan(tuple(slots), code, self._barcode_pen(end + slack))

    def _indent(self, role: Role, earlier: int) -> tuple[float, float]:
        """Each line starts a little after the one before, and a vertical line 2 ends with the box."""
        if self._places.is_compact:
            return 0, 0
        step = min(self._sizes.address * PT, self._track.length / 22)
        if self._track.vertical:
            if role == "line2" or (role == "line1" and earlier):
                return step, 1
            steps = {"line1": 0, "care_of": 1.5, "company": 1, "department": 2, "title": 1.6, "name": 1.6}[
                role
            ]
            return step * steps, 0
        return step * (role == "line2" or (role == "line1" and earlier > 0)), 0

    def _barcode_pen(self, names_end: float) -> Pen | None:
        places = self._places
        box, gauge = places.barcode, places.gauge
        if box is None or gauge is None:
            return None
        if not places.barcode_follows_name:
            if box.height > box.width:
                return Pen(box.centre[0], box.top, 1, turned=True, role="barcode")
            return Pen(box.left, box.centre[1], 1, role="barcode")
        top = max(self._track.box.top + names_end + CLEAR_SPACE, box.top)
        left = box.left if places.is_compact else box.centre[0] - gauge.length / 2
        return Pen(left, min(top + 0.8, box.bottom - gauge.height) + gauge.height / 2, 1, role="barcode")


def _share_of_leading(before: Role, role: Role) -> float:
    """Lines that belong together stand close: joint names, and a title with its name."""
    if role == "name" and before in ("name", "title"):
        return 0.6 if before == "name" else 0.45
    return 1.6 if (before in _ADDRESS and role not in _ADDRESS) or role == "title" != before else 1
