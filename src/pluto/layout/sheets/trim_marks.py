"""Japanese trim marks (トンボ): a line at each cut and at its bleed, and a cross at the middle of each side."""

from collections.abc import Sequence

from pluto.layout.geometry import Box
from pluto.layout.piece import Stroke

LENGTH = 10.0  # beyond the bleed
_WEIGHT = 0.1
_CROSS = 20.0


def trim_marks(cells: Sequence[Box], bleed: float) -> list[Stroke]:
    """They lie around all the cells, and nowhere inside the bleed."""
    trim = cells[0].joined(cells[-1])
    upright = _above_and_below({(cell.left, cell.right) for cell in cells}, trim, bleed)
    level = _above_and_below({(cell.top, cell.bottom) for cell in cells}, _turned(trim), bleed)
    return [Stroke(rule, _WEIGHT) for rule in (*upright, *map(_turned, level))]


def _above_and_below(spans: set[tuple[float, float]], trim: Box, bleed: float) -> list[Box]:
    cuts = {round(edge, 3) for span in spans for edge in span}
    between = {round(edge, 3) for left, right in spans for edge in (left - bleed, right + bleed)}
    between -= {min(between), max(between)}
    outer, middle, rules = trim.grown(bleed), trim.centre[0], []
    for start, outer_start in ((outer.top - LENGTH, outer.top - LENGTH), (outer.bottom, trim.bottom)):
        rules += [Box(x, start, 0, LENGTH) for x in sorted(cuts | between | {round(middle, 3)})]
        rules += [Box(x, outer_start, 0, LENGTH + bleed) for x in (outer.left, outer.right)]
        rules.append(Box(middle - _CROSS / 2, start + LENGTH / 2, _CROSS, 0))
    return rules


def _turned(box: Box) -> Box:
    return Box(box.top, box.left, box.height, box.width)
