"""Copies a page of another PDF into ours, as a form."""

from functools import partial
from io import BytesIO
from typing import Any

import pikepdf

from pluto.findings import Problem, Refusal, UsageError
from pluto.layout.geometry import PT
from pluto.layout.parts.picture import PictureSize
from pluto.pdf.file import File
from pluto.pdf.pictures.artwork import Artwork
from pluto.pdf.pictures.preflight import barred_from_pdfx, fonts_not_embedded, tag_rgb

# Each object as pieces of its text, with the index of another object where it refers to one.
_Objects = list[list[bytes | int]]
# What leads from a page's resources back into its document, or to the drawing program's private data.
_LEFT_BEHIND = {"/Parent", "/PieceInfo", "/Metadata", "/StructParent", "/StructParents"}


def read_page(data: bytes, name: str, number: int, *, pdfx: bool = False) -> Artwork:
    try:
        with pikepdf.open(BytesIO(data)) as pdf:
            if number > len(pdf.pages):
                raise UsageError("artwork_page_missing", name=name, page=number, pages=len(pdf.pages))
            if _hides_layers(pdf):
                raise Refusal("artwork_hidden_layers", name=name)
            pdf.flatten_annotations("print")
            page = pdf.pages[number - 1]
            trim = pikepdf.Rectangle(page.trimbox)
            form = page.as_form_xobject()
            form.BBox = page.mediabox if "/TrimBox" in page.obj else page.cropbox
            shown = pikepdf.Matrix(form.get("/Matrix", pikepdf.Matrix().as_array())).transform(trim)
            if min(shown.width, shown.height) <= 0:
                raise ValueError("the page has no size")
            faults = {"artwork_font_not_embedded": fonts_not_embedded(form)}
            if pdfx:
                faults["artwork_not_pdfx"] = barred_from_pdfx(form)
                tag_rgb(pdf, form)
            outer = pikepdf.Rectangle(page.bleedbox)
            bleed = min(
                trim.llx - outer.llx, trim.lly - outer.lly, outer.urx - trim.urx, outer.ury - trim.ury
            )
            objects = _copy(form)
    except Problem:
        raise
    except pikepdf.PasswordError:
        raise Refusal("artwork_locked", name=name) from None
    except (pikepdf.PdfError, ValueError, TypeError, RuntimeError) as error:
        raise Refusal("artwork_unreadable", name=name, reason=str(error).rpartition(": ")[2]) from None
    frame = shown.llx, shown.lly, shown.width, shown.height
    found = tuple((code, ", ".join(names[:5])) for code, names in faults.items() if names)
    size = PictureSize(shown.width * PT, shown.height * PT, True, max(bleed, 0) * PT, found)
    return Artwork(partial(_add, objects), frame, size)


def _hides_layers(pdf: pikepdf.Pdf) -> bool:
    """Which layers are off is a setting of the document: a copied page would print them all."""
    layers = pdf.Root.get("/OCProperties", pikepdf.Dictionary()).get("/D", pikepdf.Dictionary())
    return len(layers.get("/OFF", pikepdf.Array())) > 0 or layers.get("/BaseState") == pikepdf.Name.OFF


def _add(objects: _Objects, file: File) -> int:
    numbers = [file.reserve() for _ in objects]
    for number, parts in zip(numbers, objects, strict=True):
        file.put(
            number, b"".join(b"%d 0 R" % numbers[part] if isinstance(part, int) else part for part in parts)
        )
    return numbers[0]


def _copy(form: pikepdf.Object) -> _Objects:
    """The form and all that it refers to. Streams stay encoded as they are."""
    queue, indexes = [form], {form.objgen: 0}

    def written(value: Any, top: bool = False) -> list[bytes | int]:
        if isinstance(value, pikepdf.Object) and value.is_indirect and not top:
            if value.objgen not in indexes:
                indexes[value.objgen] = len(queue)
                queue.append(value)
            return [indexes[value.objgen]]
        if isinstance(value, pikepdf.Array):
            return [b"[", *(part for each in value.as_list() for part in (*written(each), b" ")), b"]"]
        if not isinstance(value, pikepdf.Dictionary | pikepdf.Stream):
            return [value.unparse(resolved=True) if top else pikepdf.Array([value]).unparse()[1:-1]]
        is_stream = isinstance(value, pikepdf.Stream)
        parts: list[bytes | int] = [b"<<"]
        for key, each in sorted(value.items(), key=lambda item: item[0]):
            if key not in _LEFT_BEHIND and not (is_stream and key == "/Length"):
                parts += [_name(key), b" ", *written(each)]
        if is_stream:
            raw = value.read_raw_bytes()
            return [*parts, b"/Length %d>>stream\n" % len(raw), raw, b"\nendstream"]
        return [*parts, b">>"]

    return [written(value, top=True) for value in queue]  # the queue grows as it is read


def _name(key: str) -> bytes:
    """Names in Japanese artwork are often Shift_JIS, which pikepdf hands over as surrogates."""
    raw = key[1:].encode(errors="surrogateescape")
    return b"/" + b"".join(bytes([byte]) if bytes([byte]).isalnum() else b"#%02x" % byte for byte in raw)
