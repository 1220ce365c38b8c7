"""Makes a PDF of a picture, upright and in sRGB, with a page for each frame of a TIFF. A tall one is cut into pages."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pikepdf
from PIL import ExifTags, Image, ImageChops, ImageCms, ImageOps, PngImagePlugin

from pluto.documents.converter import Converted
from pluto.documents.formats.refusals import MALFORMED, damaged, too_large
from pluto.documents.inside.pdfs import ELONGATED
from pluto.documents.programs.heif import decode_heic

READERS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
PHOTOS = ("JPEG", "MPO")
SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations
DEFAULT_DPI = 96
MIN_PAGE_POINTS, MAX_PAGE_POINTS = 3, 14_400  # PDF's limits
PAGE_PIXELS, PAGE_SHAPE = 1600, 2**0.5  # a part of a tall picture is so high, or else has this shape
CUT_RANGE = 0.15  # of a page's height, in which to look for a row without text

Image.MAX_IMAGE_PIXELS = None  # the operator's limit is checked for each frame instead
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # Photoshop writes megabytes of metadata


def picture_to_pdf(source: Path, target: Path, max_pages: int, max_pixels: int) -> Converted:
    is_heic, sizes, moving = source.suffix == ".heic", [], False
    files = decode_heic(source, max_pixels) if is_heic else [source]
    try:
        with warnings.catch_warnings(), pikepdf.new() as pdf:
            for file in files:
                with Image.open(file, formats=READERS) as picture:
                    for _ in _frames(picture, max_pages, max_pixels):
                        sizes += _add_pages(pdf, picture, upright=is_heic)
                        if len(sizes) > max_pages:
                            raise too_large("max_pages", max_pages)
                    moving = picture.format not in ("TIFF", "MPO") and getattr(picture, "is_animated", False)
            pdf.save(target, deterministic_id=True)
    except (*MALFORMED, SyntaxError, TypeError, UserWarning):
        raise damaged(source) from None
    return Converted(
        len(sizes),
        is_scan=True,
        pixels=max(map(max, sizes)),
        omissions=(("animation_not_shown", ""),) * moving,
        elongated=tuple((page, x / y) for page, (x, y) in enumerate(sizes, 1) if x > ELONGATED * y),
    )


def _frames(picture: Image.Image, max_pages: int, max_pixels: int) -> Iterator[None]:
    """Turn the picture to each frame that is a page."""
    frames = 1
    if picture.format == "TIFF":
        # Pillow only warns of a TIFF that ends before its last frame.
        warnings.filterwarnings("error", "(?i).*(corrupt exif|truncated file)")
        frames = getattr(picture, "n_frames", 1)
    if frames > max_pages:
        raise too_large("max_pages", max_pages)
    for frame in range(frames):
        picture.seek(frame)
        if picture.width * picture.height > max_pixels:
            raise too_large("max_pixels", max_pixels)
        yield


def _add_pages(pdf: pikepdf.Pdf, picture: Image.Image, upright: bool) -> list[tuple[int, int]]:
    """Add the current frame. Gives the size of each new page in pixels."""
    # A fax has twice as many dots across as down.
    across, down = (float(dpi) if dpi > 1 else DEFAULT_DPI for dpi in picture.info.get("dpi", (0, 0)))
    orientation = 1
    with suppress(SyntaxError, struct.error):  # broken metadata is no reason to refuse the picture
        orientation = 1 if upright else picture.getexif().get(ExifTags.Base.Orientation, 1)
    if orientation in SIDEWAYS:
        across, down = down, across
    image = _plain(picture if orientation == 1 else ImageOps.exif_transpose(picture))  # which makes a copy
    sizes = []
    for part in _parts(image):
        _add_page(pdf, part, across, down, is_photo=picture.format in PHOTOS)
        sizes.append(part.size)
    return sizes


def _parts(image: Image.Image) -> Iterator[Image.Image]:
    """The picture itself or, if it is tall, parts of one size that are cut between its lines of text."""
    height, top = max(PAGE_PIXELS, round(image.width * PAGE_SHAPE)), 0
    if image.height <= max(height, ELONGATED * image.width):
        yield image
        return
    while top < image.height:
        bottom = min(top + height, image.height)
        if bottom < image.height:
            band = image.crop((0, bottom - round(height * CUT_RANGE), image.width, bottom)).convert("L")
            edges = ImageChops.difference(band, ImageChops.offset(band, 1, 0)).convert("F")
            rows = memoryview(edges.resize((1, band.height), Image.Resampling.BOX).tobytes()).cast("f")
            bottom -= min(range(band.height), key=lambda up: rows[-1 - up])
        part = Image.new(image.mode, (image.width, height), "white")
        part.paste(image.crop((0, top, image.width, bottom)))
        yield part
        top = bottom


def _add_page(pdf: pikepdf.Pdf, image: Image.Image, across: float, down: float, is_photo: bool) -> None:
    width, height = image.width * 72 / across, image.height * 72 / down
    scale = min(max(1, MIN_PAGE_POINTS / min(width, height)), MAX_PAGE_POINTS / max(width, height))
    width, height = max(MIN_PAGE_POINTS, width * scale), max(MIN_PAGE_POINTS, height * scale)
    if is_photo:  # encoded anew, which also drops where the photo was taken
        photo = io.BytesIO()
        image.save(photo, "JPEG", quality=92, subsampling=0)
        data, encoding = photo.getvalue(), "/DCTDecode"
    else:
        data, encoding = zlib.compress(image.tobytes(), 3), "/FlateDecode"
    stream = pdf.make_stream(
        data,
        Subtype=pikepdf.Name.Image,
        Width=image.width,
        Height=image.height,
        BitsPerComponent=1 if image.mode == "1" else 8,
        ColorSpace=pikepdf.Name.DeviceRGB if image.mode == "RGB" else pikepdf.Name.DeviceGray,
        Filter=pikepdf.Name(encoding),
    )
    page = pdf.add_blank_page(page_size=(width, height))
    page.obj.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(Picture=stream))
    page.obj.Contents = pdf.make_stream(f"{width:.4f} 0 0 {height:.4f} 0 0 cm /Picture Do".encode())


def _plain(image: Image.Image) -> Image.Image:
    """Black and white, grey or sRGB, as it looks on white paper."""
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):  # convert() would clip these greys, not scale them
        scale = 255 if image.mode == "F" else 1 / 257
        return image.convert("F" if image.mode == "F" else "I").point(lambda grey: grey * scale).convert("L")
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.new("RGB", image.size, "white")
        image.paste(layer, mask=layer)
    if image.mode in ("1", "L"):
        return image
    if image.mode not in ("RGB", "CMYK"):
        image = image.convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):  # a broken profile is no reason to refuse the picture
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    return image if image.mode == "RGB" else image.convert("RGB")
