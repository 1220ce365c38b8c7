"""Turns spelt text into measured glyphs, and hangs them on a pen."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pluto.findings import Finding
from pluto.fonts import EM, Chain
from pluto.layout.geometry import PT
from pluto.layout.piece import Pen, Run

Pose = Literal["along", "turned", "across"]  # in a vertical line: upright, on its side, or 縦中横

MARKS = "\u0300-\u036f\u20d0-\u20ff\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef"
CLUSTER = re.compile(f".[{MARKS}]*", re.DOTALL)
_ON_ITS_SIDE = "!-/:-~À-ÖØ-öø-ɏḀ-ỿ"
_POSES = re.compile(f"([0-9]{{2}}(?![{MARKS}]))|([{_ON_ITS_SIDE}](?:[ ’]*[{_ON_ITS_SIDE}{MARKS}])*)")
_IS_MARK = re.compile(f"[{MARKS}]")
_HAS_WORDS = re.compile("[A-Za-z]")
_GLYPH = re.compile(b"....")
_AROUND_WORDS = EM // 6
_UNSETTLED, _UNSEEN = "…", "‥"  # anything but ASCII, so that `str.isascii` finds them at no cost


class Span(Struct, frozen=True, gc=False):
    """Glyphs that one pen can draw. `width` is their own advance, `advance` what they take of the line."""

    glyphs: bytes
    advance: int
    pose: Pose = "along"
    face: int = 0
    text: str = ""
    width: int = 0


class Line(Struct, frozen=True, gc=False):
    """A measured line of text. It has `glyphs` if one pen can draw it all, and otherwise `spans`."""

    text: str = ""
    advance: int = 0
    gaps: int = 0  # the places where it may be spread: none in Latin words
    glyphs: bytes = b""
    spans: tuple[Span, ...] = ()
    findings: tuple[Finding, ...] = ()
    as_typed: bool = False  # `text` is not spelt yet, though the glyphs are


NO_LINE = Line()


class Codebook:
    """Glyphs for `str.translate`, learnt as characters appear.

    It holds only characters that need no thought: a glyph of their own in the first font, nothing to report
    and, in a vertical line, exactly one square or a space. So the result is ASCII only if all the text is of that kind.
    """

    def __init__(self, chain: Chain, vertical: bool, spelt: Callable[[str], str]) -> None:
        self._chain, self._vertical, self._spelt = chain, vertical, spelt
        self.glyphs = [_UNSEEN] * 0x10000  # `translate` reads a list faster than a dict
        self._advances: dict[str, int] = {}

    def encode(self, text: str) -> bytes:
        """The glyphs, or none. It learns all of the text even so: `Chain.given` must not depend on earlier rows."""
        glyphs = text.translate(self.glyphs)
        if glyphs.isascii():
            return glyphs.encode()
        if _UNSEEN in glyphs:
            for character in text:
                if character <= "\uffff" and self.glyphs[ord(character)] is _UNSEEN:
                    self._learn(character)
            glyphs = text.translate(self.glyphs)
        return glyphs.encode() if glyphs.isascii() else b""

    def advance(self, text: str) -> int:
        """The length of text that `encode` took."""
        if self._vertical and " " not in text:
            return len(text) * EM
        return sum(map(self._advances.__getitem__, text))

    def _learn(self, character: str) -> None:
        self.glyphs[ord(character)] = _UNSETTLED
        spelt = self._spelt(character)
        must_be_square = self._vertical and character != " "
        if len(spelt) != 1 or _IS_MARK.match(spelt) or (must_be_square and spelt < "\u2000"):
            return
        glyph = self._chain.glyph(spelt, self._vertical)
        if not glyph.text and not glyph.finding and (glyph.advance == EM or not must_be_square):
            self.glyphs[ord(character)] = f"{glyph.id:04x}"
            self._advances[character] = glyph.advance


class Setter:
    """Sets spelt text in one direction."""

    def __init__(self, chain: Chain, vertical: bool) -> None:
        self._chain, self.vertical = chain, vertical
        self._plain = Codebook(chain, vertical, str)

    def line(self, text: str) -> Line:
        if not text:
            return NO_LINE
        spreads = not _HAS_WORDS.search(text)
        if glyphs := self._plain.encode(text):
            return Line(text, self._plain.advance(text), (len(text) - 1) * spreads, glyphs)
        findings: list[Finding] = []
        spans = self._posed(text, findings) if self.vertical else self._spans(text, "along", findings)
        advance, gaps = sum([span.advance for span in spans]), max(sum(map(_squares, spans)) - 1, 0) * spreads
        if len(spans) == 1 and spans[0].pose == "along" and not spans[0].text:
            return Line(text, advance, gaps, spans[0].glyphs, (), tuple(findings))
        return Line(text, advance, gaps, b"", tuple(spans), tuple(findings))

    def _posed(self, text: str, findings: list[Finding]) -> list[Span]:
        spans: list[Span] = []
        parts = _POSES.split(text)
        for upright, pair, word in zip(parts[::3], [*parts[1::3], None], [*parts[2::3], None], strict=True):
            spans += self._spans(upright, "along", findings)
            if pair:
                digits = self._spans(pair, "across", findings)
                spans += [replace(span, advance=EM, width=span.advance) for span in digits]
            if word:
                pad = Span(b"", _AROUND_WORDS, "turned")
                spans += [pad, *self._spans(word, "turned", findings), pad]
        return spans

    def _spans(self, text: str, pose: Pose, findings: list[Finding]) -> list[Span]:
        upright = self.vertical and pose == "along"
        if upright == self.vertical and (glyphs := self._plain.encode(text)):
            return [Span(glyphs, self._plain.advance(text), pose)]
        spans: list[Span] = []
        for cluster in CLUSTER.findall(text):
            glyph = self._chain.glyph(cluster, upright)
            if glyph.finding:
                findings.append(glyph.finding)
            if not glyph.id:
                continue
            code = b"%04x" % glyph.id
            if spans and not glyph.text and not spans[-1].text:
                spans[-1] = Span(spans[-1].glyphs + code, spans[-1].advance + glyph.advance, pose)
            else:
                spans.append(Span(code, glyph.advance, pose, glyph.face, glyph.text))
        return spans


def joined(typed: str, glyphs: bytes, advance: int, rest: Line) -> Line:
    """The line of a text that starts with these glyphs from a `Codebook`, and goes on with `rest`."""
    if not rest.spans:
        return Line(typed, advance + rest.advance, 0, glyphs + rest.glyphs, (), rest.findings, True)
    first, *others = rest.spans
    if first.pose == "along" and not first.text:
        spans = Span(glyphs + first.glyphs, advance + first.advance), *others
    else:
        spans = Span(glyphs, advance), first, *others
    return Line(typed, advance + rest.advance, 0, b"", spans, rest.findings, True)


def hang(line: Line, pen: Pen) -> list[Run]:
    """The runs of a line that starts at `pen`."""
    if line.glyphs:
        return [(pen, line.glyphs)]
    runs: list[Run] = []
    em = pen.size * PT
    x, y = pen.x, pen.y
    for span in line.spans:
        if span.glyphs:
            runs.append((_span_pen(pen, x, y, span.pose, span.face, span.text, span.width), span.glyphs))
        step = em * (span.advance / EM + pen.spacing * _squares(span))
        x, y = (x, y + step * pen.tall) if pen.vertical else (x + step * pen.wide, y)
    return runs


@lru_cache(8192)
def _span_pen(pen: Pen, x: float, y: float, pose: Pose, face: int, text: str, width: int) -> Pen:
    """The same object each time, since pens that are shared are written faster."""
    own, em = replace(pen, x=x, y=y, face=face, text=text), pen.size * PT
    if pose == "turned":
        own.vertical, own.turned, own.wide, own.tall, own.spacing = False, True, pen.tall, 1, 0
    elif pose == "across":
        own.vertical, own.wide, own.spacing = False, min(1, EM / max(width, 1)), 0
        own.x, own.y = x - em * own.wide * width / EM / 2, y + em * pen.tall / 2
    return own


def one_pen(words: Sequence[tuple[Pen, int, int]]) -> Pen:
    """A pen with gaps that does the work of several on one line: PDFium may extract separate runs apart.

    Each word is its pen, its advance and the number of its glyphs.
    """
    first = words[0][0]
    spacing, vertical = (
        max(pen.spacing for pen, _, count in words if count > 1 or pen is first),
        first.vertical,
    )
    unit = first.size * PT * (first.tall if vertical else first.wide) / EM
    gaps: list[int] = []
    reached = 0.0
    for pen, advance, count in words:
        before = round((pen.y - first.y if vertical else pen.x - first.x) / unit - reached)
        between = round((pen.spacing - spacing) * EM)
        gaps += [before] + [between] * (count - 1)
        reached += before + advance + between * (count - 1) + spacing * EM * count
    return replace(first, spacing=spacing, gaps=tuple(gaps[1:]))


def apart(glyphs: bytes) -> tuple[bytes, ...]:
    """Joined glyphs one by one, for a pen with gaps."""
    return tuple(_GLYPH.findall(glyphs))


def _squares(span: Span) -> int:
    return len(span.glyphs) // 4 if span.pose == "along" else span.pose == "across"
