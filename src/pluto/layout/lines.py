"""Turns text into measured glyphs, and hangs them on a pen."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from pluto.findings import Finding
from pluto.fonts import EM, Chain
from pluto.layout.geometry import PT
from pluto.layout.piece import Pen, Run, kern

Pose = Literal["along", "turned", "across"]

_MARK = "\u0300-\u036f\u20d0-\u20ff\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef"
CLUSTER = re.compile(f".[{_MARK}]*", re.DOTALL)
_ON_ITS_SIDE = "!-/:-~À-ÖØ-öø-ɏḀ-ỿ"
_POSES = re.compile(f"([0-9]{{2}}(?![{_MARK}]))|([{_ON_ITS_SIDE}](?:[ ’]*[{_ON_ITS_SIDE}{_MARK}])*)")
_IS_MARK = re.compile(f"[{_MARK}]")
_HAS_WORDS = re.compile("[A-Za-z]")
_AROUND_WORDS = EM // 6
_UNSETTLED, _UNSEEN = "…", "‥"  # anything but ASCII, so that `str.isascii` finds them at no cost


class Span(NamedTuple):
    """Glyphs that one pen can draw. `width` is their own advance, `advance` what they take of the line."""

    codes: str
    advance: int
    pose: Pose = "along"
    face: int = 0
    text: str = ""
    width: int = 0


class Line(NamedTuple):
    """`gaps` counts the places where it may be spread: none in Latin words."""

    spans: tuple[Span, ...] = ()
    advance: int = 0
    gaps: int = 0
    findings: tuple[Finding, ...] = ()

    @property
    def is_one_run(self) -> bool:
        return len(self.spans) == 1 and self.spans[0].pose == "along" and not self.spans[0].text


NO_LINE = Line()


class Codebook:
    """Glyph codes for `str.translate`, learnt as characters appear.

    It holds only characters that need no thought: a glyph of their own in the first font, nothing to report
    and, in a vertical line, exactly one square. So the result is ASCII only if all the text is of that kind.
    """

    def __init__(self, chain: Chain, vertical: bool, spelt: Callable[[str], str]) -> None:
        self._chain, self._vertical, self._spelt = chain, vertical, spelt
        self.codes = [_UNSEEN] * 0x10000  # `translate` reads a list faster than a dict
        self._advances: dict[str, int] = {}

    def encode(self, text: str) -> str | None:
        """Learns all of the text, even if it cannot take it: `Chain.given` must not depend on what came before."""
        codes = text.translate(self.codes)
        if _UNSEEN in codes:
            for character in text:
                if character <= "\uffff" and self.codes[ord(character)] is _UNSEEN:
                    self._learn(character)
            codes = text.translate(self.codes)
        return codes if codes.isascii() else None

    def advance(self, text: str) -> int:
        """Of text that `encode` took."""
        return len(text) * EM if self._vertical else sum(map(self._advances.__getitem__, text))

    def _learn(self, character: str) -> None:
        self.codes[ord(character)] = _UNSETTLED
        spelt = self._spelt(character)
        if len(spelt) != 1 or _IS_MARK.match(spelt) or (self._vertical and spelt < "\u2000"):
            return
        glyph = self._chain.glyph(spelt, self._vertical)
        if not glyph.text and not glyph.finding and (glyph.advance == EM or not self._vertical):
            self.codes[ord(character)] = f"{glyph.id:04x}"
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
        if codes := self._plain.encode(text):
            advance = self._plain.advance(text)
            return Line((Span(codes, advance),), advance, (len(text) - 1) * spreads)
        findings: list[Finding] = []
        spans = self._posed(text, findings) if self.vertical else self._spans(text, "along", findings)
        gaps = max(sum(map(_squares, spans)) - 1, 0) * spreads
        return Line(tuple(spans), sum([span.advance for span in spans]), gaps, tuple(findings))

    def _posed(self, text: str, findings: list[Finding]) -> list[Span]:
        spans: list[Span] = []
        parts = _POSES.split(text)
        for upright, pair, word in zip(parts[::3], [*parts[1::3], None], [*parts[2::3], None], strict=True):
            spans += self._spans(upright, "along", findings)
            if pair:
                digits = self._spans(pair, "across", findings)
                spans += [span._replace(advance=EM, width=span.advance) for span in digits]
            if word:
                pad = Span("", _AROUND_WORDS, "turned")
                spans += [pad, *self._spans(word, "turned", findings), pad]
        return spans

    def _spans(self, text: str, pose: Pose, findings: list[Finding]) -> list[Span]:
        spans: list[Span] = []
        for cluster in CLUSTER.findall(text):
            glyph = self._chain.glyph(cluster, self.vertical and pose == "along")
            if glyph.finding:
                findings.append(glyph.finding)
            if not glyph.id:
                continue
            code = f"{glyph.id:04x}"
            if spans and not glyph.text and not spans[-1].text:
                spans[-1] = Span(spans[-1].codes + code, spans[-1].advance + glyph.advance, pose)
            else:
                spans.append(Span(code, glyph.advance, pose, glyph.face, glyph.text))
        return spans


def hang(line: Line, pen: Pen) -> list[Run]:
    """The runs of a line that starts at `pen`."""
    if line.is_one_run:
        return [(pen, line.spans[0].codes)]
    runs: list[Run] = []
    em = pen.size * PT
    x, y = pen.x, pen.y
    for span in line.spans:
        own = replace(pen, x=x, y=y, face=span.face, text=span.text, memo="")
        if span.pose == "turned":
            own.vertical, own.turned, own.wide, own.tall, own.spacing = False, True, pen.tall, 1, 0
        elif span.pose == "across":
            own.vertical, own.wide, own.spacing = False, min(1, EM / max(span.width, 1)), 0
            own.x, own.y = x - em * own.wide * span.width / EM / 2, y + em * pen.tall / 2
        if span.codes:
            runs.append((own, span.codes))
        step = em * (span.advance / EM + pen.spacing * _squares(span))
        x, y = (x, y + step * pen.tall) if pen.vertical else (x + step * pen.wide, y)
    return runs


def hang_together(words: Sequence[tuple[Line, Pen]]) -> list[Run]:
    """Words of one size on one line, as one run if they can be: PDFium may extract separate runs apart."""
    if len(words) < 2 or not all(line.is_one_run for line, _ in words):
        return [run for line, pen in words for run in hang(line, pen)]
    first = words[0][1]
    spacing, vertical = max(pen.spacing for _, pen in words), first.vertical
    unit = first.size * PT * (first.tall if vertical else first.wide) / EM
    codes, reached = "", 0.0
    for line, pen in words:
        own = line.spans[0].codes
        glyphs = [own[start : start + 4] for start in range(0, len(own), 4)]
        before = round((pen.y - first.y if vertical else pen.x - first.x) / unit - reached)
        between = round((pen.spacing - spacing) * EM)
        codes += kern(before, vertical) + kern(between, vertical).join(glyphs)
        reached += before + line.advance + between * (len(glyphs) - 1) + spacing * EM * len(glyphs)
    return [(first if first.spacing == spacing else replace(first, spacing=spacing, memo=""), codes)]


def _squares(span: Span) -> int:
    return {"along": len(span.codes) // 4, "across": 1, "turned": 0}[span.pose]
