"""Turns an image file into a PDF image. A JPEG goes in as it is."""

import warnings
from functools import partial
from io import BytesIO

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from pluto.findings import Refusal
from pluto.layout.parts.picture import PictureSize
from pluto.pdf.file import File, stream
from pluto.pdf.pictures.artwork import Artwork
from pluto.pdf.srgb import srgb_profile

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP")
_MOST_PIXELS = 80_000_000
_SPACES = {"L": "/DeviceGray", "RGB": "/DeviceRGB", "CMYK": "/DeviceCMYK"}


def read_image(data: bytes, name: str, *, pdfx: bool = False, pixels: int | None = None) -> Artwork:
    """With `pixels`, for a screen, a larger image keeps its measures but only so many along its shorter side."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=_FORMATS) as source:
            if source.width * source.height > _MOST_PIXELS:
                raise Refusal("artwork_too_large", name=name)
            if pixels and min(source.size) > pixels:
                return _reduced(source, pixels)
            source.load()
            as_it_is = (
                source.format in ("JPEG", "MPO") and source.getexif().get(ExifTags.Base.Orientation, 1) == 1
            )
            image = source if as_it_is else _plain(ImageOps.exif_transpose(source))
            picture, mask = (_jpeg(image, data), None) if as_it_is else _lossless(image)
            profile = _profile(source) if pdfx and image.mode.startswith("RGB") else None
    except Image.DecompressionBombError:
        raise Refusal("artwork_too_large", name=name) from None
    except UnidentifiedImageError:
        raise Refusal("artwork_unsupported", name=name) from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise Refusal("artwork_unreadable", name=name, reason=error) from None
    return Artwork(
        partial(_add, picture, mask, profile), (0, 0, 1, 1), PictureSize(*image.size, to_scale=False)
    )


def _reduced(source: Image.Image, pixels: int) -> Artwork:
    """It is not compressed, since it is unpacked for each picture of a page."""
    whole, scale = source.size, pixels / min(source.size)
    source.draft(None, (pixels, pixels))  # a JPEG is then decoded at a fraction of its size
    image = _plain(ImageOps.exif_transpose(source))
    width, height = sorted(whole, reverse=image.width > image.height)  # as it stands after any turn
    image = image.resize((round(width * scale), round(height * scale)))
    picture, mask = _lossless(image, compress=False)
    return Artwork(
        partial(_add, picture, mask, None), (0, 0, 1, 1), PictureSize(width, height, to_scale=False)
    )


def _profile(image: Image.Image) -> bytes:
    """The stream of an RGB image's own profile, or else of sRGB."""
    own = image.info.get("icc_profile") or b""
    usable = own[16:20] == b"RGB " and own[36:40] == b"acsp" and int.from_bytes(own[:4]) <= len(own)
    return stream("/N 3", own if usable else srgb_profile(), compress=True)


def _add(picture: bytes, mask: bytes | None, profile: bytes | None, file: File) -> int:
    if profile:
        picture = picture.replace(b"/DeviceRGB", b"[/ICCBased %d 0 R]" % file.add_once(profile), 1)
    return file.add(
        picture if mask is None else b"<</SMask %d 0 R%b" % (file.add(mask), picture.removeprefix(b"<<"))
    )


def _plain(image: Image.Image) -> Image.Image:
    """Eight bits a channel: grey, RGB or CMYK, with or without alpha."""
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda value: value / 257).convert("L")  # convert() alone would clip
    if image.mode == "CMYK":
        return image
    colours = "L" if image.mode in ("1", "L", "LA", "F") else "RGB"
    return image.convert(f"{colours}A" if image.has_transparency_data else colours)


def _jpeg(image: Image.Image, data: bytes) -> bytes:
    inverted = "/Decode[1 0 1 0 1 0 1 0]" if image.mode == "CMYK" and "adobe" in image.info else ""
    return stream(f"{_entries(image)}/Filter/DCTDecode{inverted}", data)


def _lossless(image: Image.Image, *, compress: bool = True) -> tuple[bytes, bytes | None]:
    def packed(channels: Image.Image) -> bytes:
        return stream(_entries(channels), channels.tobytes(), compress=compress)

    if not image.mode.endswith("A"):
        return packed(image), None
    alpha = image.getchannel("A")
    return packed(image.convert(image.mode[:-1])), None if alpha.getextrema() == (255, 255) else packed(alpha)


def _entries(image: Image.Image) -> str:
    return (
        f"/Type/XObject/Subtype/Image/Width {image.width}/Height {image.height}"
        f"/ColorSpace{_SPACES[image.mode]}/BitsPerComponent 8"
    )
