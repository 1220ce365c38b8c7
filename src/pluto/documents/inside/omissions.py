"""Finds what a document holds that its PDF from LibreOffice will lack, so that the result can say so."""

import re
import subprocess
import unicodedata
import zipfile
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

Omissions = dict[str, str]  # a finding's code → what was found
OFFICE_PART = re.compile(r"(?:word|xl|ppt)/(?!worksheets/[^/]+$|sharedStrings|styles|theme/).*\.(?:xml|rels)")
OPEN_DOCUMENT_PARTS = ("content.xml", "styles.xml", "META-INF/manifest.xml")
EQUATION = re.compile(
    rb"<m:oMath\b|opendocument\.formula|1998/Math/MathML\"[^>]*>\s*<(?:\w+:)?semantics|\\mmath\b"
)
MARKS = {
    "linked_pictures_not_shown": rb'<a:blip\b(?![^>]*:embed="[^"])[^>]*:link="[^"]'
    rb'|<draw:image\b[^>]*xlink:href="(?:\w+:|/|\.\./)',
    "video_not_shown": rb"<a:videoFile\b|<draw:plugin\b[^>]*mime-type=\"video/",
    "charts_not_shown": rb"<cx:chartSpace\b",  # waterfalls, treemaps and the others that came with Office 2016
    "inserts_not_shown": rb"/aFChunk\"[^>]*\.(?:html?|mht|rtf|txt)\"|<rvData\b",  # and pictures in cells
}
PATTERNS = {code: re.compile(mark) for code, mark in MARKS.items()}
UNKNOWN_FUNCTION = "#NAME?"
FIRST_YEAR = re.compile("[治正和成明大昭平令]0?1年")
MAX_NAMED = 10  # characters


def omitted_parts(source: Path, has_math: bool) -> Omissions:
    patterns = PATTERNS if has_math else PATTERNS | {"equations_not_shown": EQUATION}
    return {code: "" for part in _parts(source) for code, pattern in patterns.items() if pattern.search(part)}


def omitted_characters(text: str, symbols: set[str]) -> Omissions:
    """The characters of a PDF's text that no font here has, and which are therefore empty boxes.

    `symbols` are known to be such.
    """
    rare = [
        one for one in set(text) if not one.encode("cp932", "ignore") or unicodedata.category(one) == "Co"
    ]
    # Office's symbol fonts use U+F0xx, which LibreOffice mostly draws from a font of its own.
    drawn = [one for one in rare if unicodedata.category(one)[0] in "LNPS" or "\ue000" <= one < "\uf000"]
    lacking = sorted(
        one for one in drawn if (edges := _font_edges()) and bisect_right(edges, ord(one)) % 2 == 0
    )
    lacking += sorted(symbols)
    named = " ".join(f"{one} (U+{ord(one):04X})" for one in lacking[:MAX_NAMED])
    return {"characters_not_shown": named} if lacking else {}


def _parts(source: Path) -> Iterator[bytes]:
    if source.suffix in (".rtf", ".fodt", ".fods", ".fodp", ".fodg"):
        yield source.read_bytes()
    elif source.suffix in (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".odg"):
        with zipfile.ZipFile(source) as archive:
            for name in archive.namelist():
                if name in OPEN_DOCUMENT_PARTS or OFFICE_PART.fullmatch(name):
                    yield archive.read(name)


@cache
def _font_edges() -> list[int]:
    """The code points at which the characters that some font has start and end, in turn. Empty without fontconfig."""
    edges: list[int] = []
    with suppress(OSError, subprocess.CalledProcessError):
        listed = subprocess.check_output(["fc-list", "--format", "%{charset} "], text=True).split()
        for first, last in sorted(
            (int(one.split("-")[0], 16), int(one.split("-")[-1], 16)) for one in set(listed)
        ):
            if edges and first <= edges[-1]:
                edges[-1] = max(edges[-1], last + 1)
            else:
                edges += first, last + 1
    return edges
