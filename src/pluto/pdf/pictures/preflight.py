"""Looks through an imported page for what a press cannot rely on, and readies its colours for PDF/X."""

import re
from collections.abc import Iterator
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Stream

from pluto.pdf.srgb import srgb_profile

_NOT_DRAWN = frozenset({"/Parent", "/PieceInfo", "/Metadata"})
_PROGRAMS = ("/FontFile", "/FontFile2", "/FontFile3")
_USES_RGB = re.compile(rb"\s(?:rg|RG)\b|/(?:Device)?RGB\b")
_RGB_BLACK = re.compile(rb"(?:(?<![0-9.])[0.]+\s+){3}(?:rg|RG)\b")


def fonts_not_embedded(form: Object) -> list[str]:
    """Those that show text. Some programs name a font on every page, and never use it."""
    objects = list(_reachable(form))
    if not any(map(_lacks_program, objects)):
        return []
    used = (font for content in filter(_is_content, objects) for font in _fonts_shown(content))
    return sorted({_name_of(font) for font in used if _lacks_program(font)})


def barred_from_pdfx(form: Object) -> list[str]:
    """The page's features that PDF/X-4 does not allow, by their names in PDF."""
    found = set[str]()
    for one in _reachable(form):
        if isinstance(one, Stream):
            found.update(key for key in ("/F", "/OPI", "/Ref") if key in one)
            found.update(["PostScript"] if Name.PS in (one.get("/Subtype"), one.get("/Subtype2")) else [])
        elif isinstance(one, Dictionary) and "/G" not in one:  # a soft mask's /TR is no transfer curve
            found.update(["/TR"] if one.get("/TR", Name.Identity) != Name.Identity else [])
    return sorted(found)


def tag_rgb(pdf: pikepdf.Pdf, form: Object) -> None:
    """Says that the page's bare RGB is sRGB, and makes its RGB black the black ink alone."""
    srgb = pdf.make_indirect(Array([Name.ICCBased, pdf.make_stream(srgb_profile(), N=3)]))
    if isinstance(group := form.get("/Group"), Dictionary) and "/CS" in group:
        del group["/CS"]  # so that it blends in the press's inks, and black stays black
    for content in filter(_is_content, _reachable(form, without={"/SMask"})):
        if _RGB_BLACK.search(content.read_bytes()):
            content.write(
                pikepdf.unparse_content_stream(
                    list(map(_in_black_ink, pikepdf.parse_content_stream(content)))
                )
            )
    for one in list(_reachable(form)):
        keys: Any = range(len(one)) if isinstance(one, Array) else one.keys() - {"/Alternate"}
        for key in keys:
            if isinstance(one[key], Name) and one[key] == Name.DeviceRGB:
                one[key] = srgb
        if _is_content(one) and _USES_RGB.search(one.read_bytes()):
            spaces = _entry(_entry(one, "/Resources", form), "/ColorSpace")
            spaces["/DefaultRGB"] = spaces.get("/DefaultRGB", srgb)


def _entry(holder: Object, key: str, inherit_from: Object | None = None) -> Object:
    """A dictionary in `holder`, which is made if it is missing."""
    if not isinstance(holder.get(key), Dictionary):
        if inherit_from is not None and holder.objgen != inherit_from.objgen:
            return _entry(inherit_from, key)
        holder[key] = Dictionary()
    return holder[key]


def _in_black_ink(step: Any) -> Any:
    operator = {"rg": "k", "RG": "K"}.get(str(step.operator))
    if operator and list(step.operands) == [0, 0, 0]:
        return pikepdf.ContentStreamInstruction([0, 0, 0, 1], pikepdf.Operator(operator))
    return step


def _reachable(form: Object, without: set[str] | None = None) -> Iterator[Object]:
    """Every dictionary, stream and array that the form draws with, once."""
    waiting, seen, skipped = [form], {form.objgen}, _NOT_DRAWN | (without or set())
    while waiting:
        yield (one := waiting.pop())
        inside = (
            one.as_list()
            if isinstance(one, Array)
            else [each for key, each in one.items() if key not in skipped]
        )
        for each in inside:
            if isinstance(each, Array | Dictionary | Stream) and not (
                each.is_indirect and each.objgen in seen
            ):
                seen.add(each.objgen)
                waiting.append(each)


def _is_content(one: Object) -> bool:
    return isinstance(one, Stream) and (one.get("/Subtype") == Name.Form or "/PaintType" in one)


def _lacks_program(font: object) -> bool:
    if not isinstance(font, Dictionary):
        return False
    if isinstance(descendants := font.get("/DescendantFonts"), Array):
        return any(isinstance(one, Dictionary) and _is_bare(one) for one in descendants.as_list())
    return _is_bare(font)


def _is_bare(font: Object) -> bool:
    with_programs = (Name.Type1, Name.MMType1, Name.TrueType, Name.CIDFontType0, Name.CIDFontType2)
    return font.get("/Subtype") in with_programs and _inner(font, "/FontDescriptor").keys().isdisjoint(
        _PROGRAMS
    )


def _inner(holder: Object, key: str) -> Object:
    """The dictionary under `key`, or an empty one where a careless file has anything else."""
    found = holder.get(key)
    return found if isinstance(found, Dictionary) else Dictionary()


def _fonts_shown(content: Object) -> Iterator[Object]:
    fonts = _inner(_inner(content, "/Resources"), "/Font")
    current: list[Any] = [None]
    for step in pikepdf.parse_content_stream(content, "q Q Tf Tj TJ ' \""):
        match str(step.operator):
            case "q":
                current.append(current[-1])
            case "Q":
                current = current[:-1] or current
            case "Tf":
                current[-1] = next((fonts.get(one) for one in step.operands if isinstance(one, Name)), None)
            case _ if isinstance(current[-1], Dictionary):
                yield current[-1]


def _name_of(font: Object) -> str:
    """Japanese fonts' names are often in Shift_JIS, and stay escaped."""
    name = font.get("/BaseFont")
    return name.unparse()[1:].decode("ascii", "replace") if isinstance(name, Name) else "?"
