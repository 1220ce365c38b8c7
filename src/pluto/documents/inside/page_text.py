"""Reads a PDF page's text in reading order, with the place of each part.

PDFium gives the characters and the line ends. Its order is mended where it parts words that stand together:
around ruby, and where a mark such as ☑ comes from another font.
"""

import ctypes
import re
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, pairwise

import pypdfium2
from pypdfium2 import raw

from pluto.documents.converter import PAGE_UNITS, PageText, TextSpan

Box = tuple[float, float, float, float]  # left, top, right, bottom, in PDF space: y points up
DIRECTION_SAMPLES = 40
# A form feed would end the page in text.txt. U+FFFE stands for a hyphen at the end of a line.
NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
READING = re.compile(r"[\u3041-\u30ff\uff66-\uff9f\s•●○◦﹅﹆]+")  # kana, and the dots of emphasis
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# The viewer spreads a span's characters evenly, so a span is short, and all wide or all narrow.
SPAN = re.compile("[\u2e80-\uff60]{1,20}|[^\u2e80-\uff60]{1,20}")
RUBY_SIZE = 0.7  # at most, of the size of its base
RUN_GAP = 0.3  # of the type size; a wider gap may hold a character from another font
SPACE = 0.15  # of the type size
STACKED = 4  # so many lines of one character each are vertical text that was placed glyph by glyph
TEXT_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
PASSWORD_FIELD = 1 << 13
RECT = struct.Struct("4f")


@dataclass(slots=True)
class _Run:
    """Characters that touch one another. Its measures are taken as if the text ran from left to right."""

    before: str  # a line end, a space or nothing
    text: str
    boxes: list[Box]  # one for each character, or one for all
    turns: int | None = None  # as in `TextSpan`, on the unrotated page; one character alone does not tell
    start: float = 0
    end: float = 0
    foot: float = 0
    head: float = 0

    @property
    def size(self) -> float:
        return self.head - self.foot

    def is_level_with(self, other: "_Run") -> bool:
        shift = abs(self.foot + self.head - other.foot - other.head) / 2
        return self.turns == other.turns and shift < 0.5 * max(self.size, other.size)


def page_text(page: pypdfium2.PdfPage) -> PageText:
    """The page's own text, then its ruby, then what its form fields and comments hold."""
    body, ruby = _take_out_ruby(_runs_in_order(page))
    runs = [run for line in _join_stacked(_lines(body)) for run in _in_place_order(line)]
    text, spans, frame, rotation = [], [], page.get_bbox(), page.get_rotation() // 90
    length = 0
    for run in (*runs, *ruby, *_annotations(page)):
        before = run.before if length else ""
        length += len(before)
        parts = [part.span() for part in SPAN.finditer(run.text)] if run.boxes[1:] else [(0, len(run.text))]
        for start, end in parts:
            place = _on_image(_around(run.boxes[start:end]), frame, rotation)
            spans.append(TextSpan(length + start, end - start, *place, ((run.turns or 0) + rotation) % 4))
        text += [before, run.text]
        length += len(run.text)
    return PageText("".join(text), tuple(spans))


def _runs_in_order(page: pypdfium2.PdfPage) -> list[_Run]:
    """Left to itself, PDFium reads vertical columns from the left. So the page is turned until they are lines."""
    shown = page.get_rotation()
    with closing(page.get_textpage()) as text:
        rotation = _reading_rotation(text)
        if rotation in (shown, None):
            return _runs(text, -shown // 90 % 4)
    assert rotation is not None
    page.set_rotation(rotation)
    with closing(page.get_textpage()) as text:
        runs = _runs(text, -rotation // 90 % 4)
    page.set_rotation(shown)
    return runs


def _reading_rotation(text: pypdfium2.PdfTextPage) -> int | None:
    """The rotation of the page with which most of its text runs from left to right."""
    votes: Counter[int] = Counter()
    last = text.count_chars() - 1
    for index in range(0, last, last // DIRECTION_SAMPLES + 1) if last > 0 else ():
        # Generated characters are the spaces and line ends that PDFium has put in.
        own = (at for at in range(index, min(last, index + 5) + 1) if not raw.FPDFText_IsGenerated(text, at))
        if len(boxes := [text.get_charbox(at, loose=True) for at in islice(own, 2)]) < 2:
            continue
        (x, y, right, top), (next_x, next_y, *_) = boxes
        advances = {0: next_x - x, 90: next_y - y, 180: x - next_x, 270: y - next_y}
        rotation = max(advances, key=advances.__getitem__)
        # Across a line end, only a wide character right above the next one is evidence.
        is_stacked = (
            rotation == 270 and abs(next_x - x) < 1 and y - next_y < 1.2 * min(right - x, top - y) + 1
        )
        if is_stacked or not any(raw.FPDFText_IsGenerated(text, at) for at in (index, index + 1)):
            votes[rotation] += 1
    del votes[180]  # more often Arabic or Hebrew than a page that is upside down
    return max(votes, key=votes.__getitem__, default=None)


def _characters(text: pypdfium2.PdfTextPage) -> Iterator[tuple[str, Box | None]]:
    """Each character and its box. The spaces and line ends that PDFium puts in have none."""
    handle, rect, high = text.raw, raw.FS_RECTF(), 0
    pointer = ctypes.byref(rect)
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        if not (32 < code < 0xD800 and code != 0x7F):
            if 0xD800 <= code < 0xDC00:
                high = code
                continue
            if high and 0xDC00 <= code < 0xE000:
                code, high = 0x10000 + (high - 0xD800 << 10) + code - 0xDC00, 0
            if code > 0x10FFFF or NOT_TEXT.match(chr(code)):
                continue
            if code == 10 or (code == 32 and raw.FPDFText_IsGenerated(handle, index)):
                yield chr(code), None
                continue
        raw.FPDFText_GetLooseCharBox(handle, index, pointer)
        yield chr(code), RECT.unpack(rect)


def _runs(text: pypdfium2.PdfTextPage, usual_turns: int) -> list[_Run]:
    runs: list[_Run] = []
    run, before = None, ""
    for character, box in _characters(text):
        if box is None:
            run, before = None, before + character
        elif run and _continues(run, box, usual_turns):
            run.text += character
            run.boxes.append(box)
        else:
            runs.append(run := _Run("\n" if "\n" in before else before[:1], character, [box]))
            before = ""
    for run in runs:
        run.turns = usual_turns if run.turns is None else run.turns
        run.start, run.head, run.end, run.foot = _turned(_around(run.boxes), run.turns)
    for last, run in pairwise(runs):
        run.before = _separator(last, run)
    return runs


def _separator(last: _Run, run: _Run) -> str:
    """What stands between two runs. On a sparse page, PDFium takes a change of font for a line end, or misses one."""
    gap = (run.start - last.end) / (run.size or 1)
    if run.before == "\n" and run.is_level_with(last) and gap > -RUN_GAP:
        return " " if gap > SPACE else ""
    if run.before == " " and run.turns == last.turns and (run.head < last.foot or last.head < run.foot):
        return "\n"
    return run.before


def _continues(run: _Run, box: Box, usual_turns: int) -> bool:
    """Whether a character touches the run's end. The second one sets the run's direction."""
    last = run.boxes[-1]
    if box == last:  # the parts of a ligature
        return True
    for turns in (usual_turns, 0, 1, 2, 3) if run.turns is None else (run.turns,):
        start, head, end, foot = _turned(last, turns) if turns else last
        next_start, next_head, _, next_foot = _turned(box, turns) if turns else box
        room = RUN_GAP * (head - foot)
        level = abs(next_head - head) < room and abs(next_foot - foot) < room
        if level and (start + end) / 2 <= next_start < end + room:
            run.turns = turns
            return True
    return False


def _take_out_ruby(runs: list[_Run]) -> tuple[list[_Run], list[_Run]]:
    """The runs of the text, joined again where ruby parted them, and those of the ruby."""
    pieces: list[list[_Run]] = []
    for run in runs:
        if not pieces or run.before == "\n" or not run.is_level_with(pieces[-1][-1]):
            pieces.append([])
        pieces[-1].append(run)
    body: list[_Run] = []
    ruby: list[_Run] = []
    parted = False
    for number, piece in enumerate(pieces):
        first, following = piece[0], pieces[number + 1] if number + 1 < len(pieces) else []
        interrupts = bool(body and following) and body[-1].is_level_with(following[0])
        could_be = interrupts or all(READING.fullmatch(run.text) for run in piece)
        if could_be and any(_stands_over(first, base) for base in (*following, *body[-40:])):
            first.before, parted = "\n", True
            ruby += piece
            continue
        if parted and body:
            gap = "" if first.start - body[-1].end < first.size else " "
            first.before = gap if first.is_level_with(body[-1]) else "\n"
        body += piece
        parted = False
    return body, ruby


def _stands_over(small: _Run, base: _Run) -> bool:
    return (
        small.turns == base.turns
        and small.size <= RUBY_SIZE * base.size
        and abs(small.foot - base.head) < 0.45 * base.size
        and small.start < base.end - 0.1 * base.size
        and base.start < small.end + 0.5 * base.size
    )


def _lines(runs: list[_Run]) -> list[list[_Run]]:
    lines: list[list[_Run]] = []
    for run in runs:
        if not lines or run.before == "\n":
            lines.append([])
        lines[-1].append(run)
    return lines


def _join_stacked(lines: list[list[_Run]]) -> list[list[_Run]]:
    """Take the line ends out of vertical text that comes as one character a line."""
    shapes = "".join(line[0].text if len(line) == len(line[0].text) == 1 else "\n" for line in lines)
    for stack in re.finditer(f".{{{STACKED},}}", shapes):
        for line in lines[stack.start() + 1 : stack.end()] if not stack[0].isascii() else ():
            line[0].before = ""
    return lines


def _in_place_order(line: list[_Run]) -> list[_Run]:
    """The runs of a line as they stand, if they were drawn in another order."""
    placed = sorted(line, key=lambda run: run.start)
    if all(one is other for one, other in zip(line, placed, strict=True)):
        return line
    if not all(run.is_level_with(line[0]) and not RIGHT_TO_LEFT.search(run.text) for run in line):
        return line
    placed[0].before = line[0].before
    for last, run in pairwise(placed):
        apart = run.start - last.end > SPACE * run.size
        run.before = " " if apart and not (last.text[-1].isspace() or run.text[0].isspace()) else ""
    return placed


def _annotations(page: pypdfium2.PdfPage) -> Iterator[_Run]:
    """The values of form fields, typed-on text and comments, which are no part of the page's own text."""
    form = page.formenv
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, value, rect = raw.FPDFPage_GetAnnot(page, index), "", raw.FS_RECTF()
        kind = raw.FPDFAnnot_GetSubtype(note)
        if raw.FPDFAnnot_GetFlags(note) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
            pass
        elif kind == raw.FPDF_ANNOT_WIDGET:
            is_text = form and raw.FPDFAnnot_GetFormFieldType(form, note) in TEXT_FIELDS
            if is_text and not raw.FPDFAnnot_GetFormFieldFlags(form, note) & PASSWORD_FIELD:
                value = _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
        elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            value = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
        raw.FPDFAnnot_GetRect(note, rect)
        raw.FPDFPage_CloseAnnot(note)
        if value := NOT_TEXT.sub("", "\n".join(value.splitlines())).strip():
            yield _Run("\n", value, [RECT.unpack(rect)], -page.get_rotation() // 90 % 4)


def _string(getter: "ctypes._FuncPointer", *about: object) -> str:
    buffer = (ctypes.c_ushort * (getter(*about, None, 0) // 2))()
    getter(*about, buffer, ctypes.sizeof(buffer))
    return bytes(buffer)[:-2].decode("utf-16-le", "ignore")


def _around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), max(tops), max(rights), min(bottoms)


def _turned(box: Box, turns: int) -> Box:
    """The box after so many quarter turns anticlockwise."""
    left, top, right, bottom = box
    for _ in range(turns):
        left, top, right, bottom = -top, right, -bottom, left
    return left, top, right, bottom


def _on_image(box: Box, frame: Box, rotation: int) -> tuple[int, int, int, int]:
    """Left, top, width and height on the page as it is shown. `frame` is left, bottom, right and top."""
    left, top, right, bottom = _turned(box, -rotation % 4)
    x, y, far_x, far_y = _turned((frame[0], frame[3], frame[2], frame[1]), -rotation % 4)
    across, down = PAGE_UNITS / (far_x - x or 1), PAGE_UNITS / (y - far_y or 1)
    place = ((left - x) * across, (y - top) * down, (right - left) * across, (top - bottom) * down)
    left, top, width, height = (round(one) if abs(one) < 10 * PAGE_UNITS else 0 for one in place)
    return left, top, width, height
