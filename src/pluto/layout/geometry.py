"""Rectangles in millimetres, measured from the top left."""

from typing import NamedTuple

PT = 25.4 / 72  # millimetres in a point
_TOUCH = 1e-6


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def moved(self, right: float, down: float) -> "Box":
        return Box(self.left + right, self.top + down, self.width, self.height)

    def grown(self, sideways: float, upright: float | None = None) -> "Box":
        """Larger by this much on every side; negative values make it smaller."""
        upright = sideways if upright is None else upright
        return Box(
            self.left - sideways, self.top - upright, self.width + 2 * sideways, self.height + 2 * upright
        )

    def within(self, other: "Box") -> "Box":
        """The part that lies in `other`; its width or height is negative if there is none."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right) - left, min(self.bottom, other.bottom) - top)

    def joined(self, other: "Box") -> "Box":
        """The smallest box around both."""
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box(left, top, max(self.right, other.right) - left, max(self.bottom, other.bottom) - top)

    def overlaps(self, other: "Box") -> bool:
        shared = self.within(other)
        return min(shared.width, shared.height) > _TOUCH

    def holds(self, other: "Box") -> bool:
        shared = self.within(other)
        return shared.width > other.width - _TOUCH and shared.height > other.height - _TOUCH

    def without(self, other: "Box") -> "Box":
        """The largest rectangle that is left when `other` is taken out."""
        if not self.overlaps(other):
            return self
        sides = (
            self._replace(width=other.left - self.left),
            self._replace(height=other.top - self.top),
            self._replace(left=other.right, width=self.right - other.right),
            self._replace(top=other.bottom, height=self.bottom - other.bottom),
        )
        return max(sides, key=lambda side: side.width * side.height)
