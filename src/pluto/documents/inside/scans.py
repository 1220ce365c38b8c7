"""Prepares a scan or a photograph for OCR: even light, straight lines, and no rules."""

from itertools import pairwise

from PIL import Image, ImageChops, ImageFilter, ImageMath, ImageOps, ImageStat

DARKEST_PAPER = 60  # a darker ground is a picture
GRAIN = 215  # a lighter grey is paper
MAX_SKEW = 6  # degrees
SMALL_PIXELS = 600  # the longer side of the copy on which skew and direction are measured
SMEAR_PIXELS = 20
RULE_REACH = 50  # pixels; a stroke twice as long is no part of a character


def straightened(page: Image.Image) -> tuple[Image.Image, float]:
    """The page ready to read, and the degrees anticlockwise by which it was turned."""
    even = _evenly_lit(page)
    skew = _skew(even)
    return _without_rules(even.rotate(skew, Image.Resampling.BICUBIC, expand=True, fillcolor=255)), skew


def lies_in_columns(page: Image.Image) -> bool:
    """Smeared along its lines, text covers little more paper. Smeared across them, it fills the gaps between."""
    ink = _small_ink(page)
    reach = SMEAR_PIXELS * ink.width // page.width + 1
    along_rows, along_columns = (ink.filter(ImageFilter.BoxBlur(way)) for way in ((reach, 0), (0, reach)))
    return along_columns.histogram()[0] > along_rows.histogram()[0]


def _evenly_lit(page: Image.Image) -> Image.Image:
    """Dark text on white, without the shadows of a photograph."""
    small = page.reduce(8)
    statistics = ImageStat.Stat(small)
    if statistics.median[0] < min(100, statistics.mean[0]):  # light text on a dark ground
        page, small = ImageOps.invert(page), ImageOps.invert(small)
    paper = small.filter(ImageFilter.MaxFilter(7)).filter(ImageFilter.BoxBlur(3))
    paper = paper.point(lambda grey: max(grey, DARKEST_PAPER)).resize(page.size, Image.Resampling.BILINEAR)
    even: Image.Image = ImageMath.lambda_eval(lambda _: _["page"] * 255 / _["paper"], page=page, paper=paper)
    # On a page with little ink, Tesseract would take the grain for text and spend minutes on it.
    return even.convert("L").point(lambda grey: 255 if grey > GRAIN else grey)


def _small_ink(page: Image.Image) -> Image.Image:
    small = page.reduce(max(1, max(page.size) // SMALL_PIXELS))
    return ImageOps.invert(small).point(lambda grey: grey * (grey > 60))


def _skew(page: Image.Image) -> float:
    small, in_columns = _small_ink(page).convert("F"), lies_in_columns(page)

    def sharpness(angle: float) -> float:
        turned = small.rotate(angle, Image.Resampling.BILINEAR)
        stripes = turned.resize((small.width, 1) if in_columns else (1, small.height), Image.Resampling.BOX)
        return sum((one - other) ** 2 for one, other in pairwise(memoryview(stripes.tobytes()).cast("f")))

    rough = max(sorted(range(-MAX_SKEW, MAX_SKEW + 1), key=abs), key=sharpness)
    angle = max((rough + fifths / 5 for fifths in (0, -1, 1, -2, 2, -3, 3)), key=sharpness)
    return angle if abs(angle) > 0.3 else 0


def _without_rules(page: Image.Image) -> Image.Image:
    """Tesseract takes a table whose rules are not perfect for a picture, or its rules for characters."""

    def spread(mask: Image.Image, reach: tuple[int, int], least: int = 1) -> Image.Image:
        return mask.filter(ImageFilter.BoxBlur(reach)).point(lambda share: 255 * (share >= least))

    ink = page.point(lambda grey: 255 * (grey < 205))
    solid = spread(spread(ink, (4, 4), least=250), (12, 12))  # such as a dark band behind a heading
    ink = ImageChops.subtract(ink, solid)
    for along, across in (((RULE_REACH, 0), (0, 1)), ((0, RULE_REACH), (1, 0))):
        middles = spread(spread(ink, across), along, least=250)
        page = ImageChops.lighter(page, spread(spread(middles, along), across))
    return page
