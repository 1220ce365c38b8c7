"""A picture: a logo, a background, a whole back, or an element whose file a cell may name."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from pluto.findings import Fault, Finding, Problem
from pluto.layout.geometry import Box
from pluto.layout.piece import Drawing, Picture
from pluto.layout.template import Cells, Template

Fit = Literal["contain", "cover", "page"]

LEAST_DPI = 200
_MOST_BLEED = 30.0  # with room for crop marks
_MOST_CROPPED = 0.06
_USUAL_BLEEDS, _ROUNDING = (3.0, 5.0), 0.3
_ROW_CODES = {"picture_outside": "picture_not_allowed", "artwork_missing": "picture_missing"}


class PictureSize(NamedTuple):
    """A page's trimmed size in millimetres, which is `to_scale`, or an image's in pixels.

    `bleed` is how far a page goes on beyond that size. `faults` has the code and the detail of what a press would mind.
    """

    width: float
    height: float
    to_scale: bool
    bleed: float = 0
    faults: tuple[tuple[str, str], ...] = ()


class Limit(NamedTuple):
    """Nothing of a picture shows outside `box`. Its outer `bleed` is what a picture that reaches the cut must fill."""

    box: Box
    bleed: float = 0


# Takes a file's name, the template that it was made from, and a page. Raises a `Problem` if it cannot be used.
MeasurePicture = Callable[[str, str, int], PictureSize]


class PicturePart:
    def __init__(
        self, path: Path, page: int, box: Box, fit: Fit, limit: Limit, measure: MeasurePicture
    ) -> None:
        self._template = Template(path.as_posix())
        self.box, self.columns = box, self._template.columns
        self._page, self._fit, self._measure = page, fit, measure
        self._limit, self._clip = limit, box.within(limit.box) if fit == "cover" else limit.box

    def draw(self, cells: Cells) -> Drawing:
        if blank := self._template.blank_columns(cells):
            return Drawing(findings=[Finding("field_needed", blank[0])])
        name = self._template.fill(cells, lambda cell, _: cell.replace("\\", "/"))
        shown = name.removeprefix(self._template.text.partition("{")[0].rpartition("/")[0] + "/")
        try:
            size = self._measure(name, self._template.text, self._page)
        except Problem as problem:
            if not self.columns or isinstance(problem, Fault):
                raise
            return Drawing(findings=[Finding(_ROW_CODES.get(problem.code, "picture_unusable"), shown)])
        scale, (x, y) = self._scale(size), self.box.centre
        width, height = size.width * scale, size.height * scale
        picture = Picture(
            name,
            self._template.text,
            self._page,
            Box(x - width / 2, y - height / 2, width, height),
            self._clip,
        )
        dpi = round(25.4 / scale)
        coarse = not size.to_scale and dpi < LEAST_DPI
        findings = [Finding("picture_coarse", f"{shown} ({dpi} dpi)")] * coarse
        findings += [Finding(code, f"{shown} ({detail})") for code, detail in size.faults]
        if self._limit.bleed and self._lacks_bleed(picture.box.grown(size.bleed * scale).within(self._clip)):
            findings.append(Finding("artwork_no_bleed", shown))
        return Drawing(picture=picture, findings=findings)

    def _lacks_bleed(self, shown: Box) -> bool:
        limit, bleed = self._limit
        gaps = (
            shown.left - limit.left,
            shown.top - limit.top,
            limit.right - shown.right,
            limit.bottom - shown.bottom,
        )
        return any(_ROUNDING < gap < bleed + _ROUNDING for gap in gaps)

    def _scale(self, size: PictureSize) -> float:
        """On a page: its own size if that is the page's, with or without bleed; else covering it, if little is lost."""
        least, most = sorted((self.box.width / size.width, self.box.height / size.height))
        if self._fit != "page":
            return most if self._fit == "cover" else least
        spare = size.width - self.box.width, size.height - self.box.height
        if size.to_scale and abs(spare[0] - spare[1]) < 1.5 and -1 < spare[0] < _MOST_BLEED:
            return 1
        for bleed in (self._limit.bleed, *_USUAL_BLEEDS) if self._limit.bleed and not size.to_scale else ():
            made_for = self.box.grown(
                bleed
            )  # an image has no size, but its shape shows that it was made with a bleed
            if abs(made_for.width * size.height / size.width - made_for.height) < _ROUNDING:
                return max(made_for.width / size.width, made_for.height / size.height)
        return most if least / most > 1 - _MOST_CROPPED else least
