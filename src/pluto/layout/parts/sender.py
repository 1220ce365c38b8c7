"""The sender's block."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from pluto.findings import Finding
from pluto.layout.design import Design
from pluto.layout.geometry import PT, Box
from pluto.layout.paper.places import Places
from pluto.layout.piece import Drawing, Run
from pluto.layout.template import Cells, Template
from pluto.layout.text.block import BlockLine, set_block
from pluto.layout.text.fit import Track
from pluto.layout.text.lettering import Typeface
from pluto.layout.text.postal_code import CodeBoxes, digits_of
from pluto.layout.text.spelling import DASHES, Kind

SENDER_KEYS = ("sender_postal_code", "sender_address", "sender_company", "sender_name", "sender_contact")

_FLOOR = 6.0
_COMFORTABLE = 7.0  # lines are joined rather than set smaller than this
_CAPTION = 0.8  # of the sender's size
_BUILDING = re.compile(r"\n|(?<=[0-9０-９号地])[ 　]+(?![0-9０-９])")  # 銀座1-2-3 架空ビル
_LOT_BEFORE_BUILDING = re.compile(
    rf"\A[^\n]*?\d(?:(?:[{DASHES}]\d++)++号?+|番\d+号)"  # 銀座1-2-3, 1番2号
    r"(?=[ァ-ヶｦ-ﾝ一-鿿])(?![番号階棟室])"  # 架空ビル, with no space before it
)
_STRIP = 7.0  # a box no deeper than this, as on a label, takes the sender as one or two lines


class SenderTexts(NamedTuple):
    postal_code: str
    address: str
    buildings: list[str]
    company: str
    name: str
    contact: str


class _Text(NamedTuple):
    text: str
    kind: Kind = "name"
    scale: float = 1
    part: str = "address"


# What may share a line where the box is shallow, the most natural first.
_JOINS = (
    ("address", "building"),
    ("code", "address"),
    ("company", "name"),
    ("name", "contact"),
    ("company", "contact"),
    ("name", "name"),
    ("building", "building"),
    ("caption", "return"),
)


def sender_of(templates: Sequence[Template], cells: Cells) -> tuple[SenderTexts, list[Finding]]:
    """One row's sender, from the templates of `SENDER_KEYS`."""
    code, whole, company, name, contact = (template.fill(cells) for template in templates)
    address, *buildings = _BUILDING.split(_LOT_BEFORE_BUILDING.sub("\\g<0>\n", whole.strip()))
    findings = [Finding("sender_code_unusable", code)] if code and not digits_of(code) else []
    # A blank building or department is usual. A line with nothing left on it is not.
    for template in templates[:-1]:
        if not template.fill(cells).strip():
            findings += [Finding("field_blank", column) for column in template.columns]
    return SenderTexts(code, address, buildings, company, name, contact), findings


class SenderPart:
    """Vertical lines end level, centred over the code. Others sit at the foot, or beside the code's frame."""

    def __init__(self, design: Design, places: Places, box: Box, typeface: Typeface) -> None:
        self._templates = [Template(getattr(design, key)) for key in SENDER_KEYS]
        self.box = box
        self._caption, self._return_to = places.words.sender_caption, Template(design.return_to)
        templates = (*self._templates, self._return_to)
        self.columns = tuple(dict.fromkeys(column for one in templates for column in one.columns))
        self._typeface, self._least_squeeze = typeface, design.min_condense
        self._size = places.orientation.type.sender
        self._vertical = places.vertical and box.height > box.width
        in_boxes = places.sender_code_in_boxes
        self._boxes = CodeBoxes(places.sender_code, typeface.scribe(False).setter) if in_boxes else None
        beside_frame = in_boxes and box.bottom > places.sender_code[0].bottom
        self._anchor = 0.5 if self._vertical else 0 if beside_frame else 1

    def draw(self, cells: Cells) -> Drawing:
        sender, findings = sender_of(self._templates, cells)
        box, texts, digits = self.box, _texts(sender), digits_of(sender.postal_code)
        code = f"{digits[:3]}-{digits[3:]}"
        runs: list[Run] = []
        if digits and self._boxes:
            runs = self._boxes.runs(code)
        elif digits and self._vertical:
            # A postal code stays in Arabic digits, so it lies across the foot of the block.
            foot = self._size * PT * 1.5
            strip = box._replace(top=box.bottom - foot, height=foot)
            runs = self._fitted(strip, False, [_Text(f"〒{code}")], 0.5, findings)
            box = box._replace(height=box.height - foot - 1)
        elif digits:
            texts.insert(0, _Text(f"〒{code}", "lot", 1, "code"))
        caption = [_Text(self._caption, "lot", _CAPTION, "caption")] if self._caption and texts else []
        texts = [*caption, *texts, *_returned(self._return_to.fill(cells))]
        if box.height <= _STRIP:
            address = " ".join(text.text for text in texts if text.kind != "name")
            name = " ".join(text.text for text in texts if text.kind == "name")
            lines = [address, name] if box.height > _STRIP * 0.7 else [f"{address} {name}"]
            texts = [_Text(line) for line in lines if line]
        runs += self._fitted(box, self._vertical, texts, 1 if self._vertical else 0, findings)
        return Drawing(runs, findings=findings)

    def _fitted(
        self, box: Box, vertical: bool, texts: list[_Text], align: float, findings: list[Finding]
    ) -> list[Run]:
        """The first arrangement whose type is large enough, or else that with the largest."""
        track, best, largest = Track(box, vertical, _FLOOR, self._least_squeeze), None, 0.0
        findings += [
            one for text in texts for one in self._typeface.line(text.text, vertical, text.kind).findings
        ]
        for lines in _ever_fewer(texts):
            runs = set_block(track, self._entries(track, lines, align), self._anchor)
            if runs is None:
                continue
            along = (pen.apparent_size for pen, _ in runs if pen.turned or pen.vertical == vertical)
            smallest = min(along, default=_COMFORTABLE)
            if smallest > largest + 0.01:
                best, largest = runs, smallest
            if smallest >= min(_COMFORTABLE, self._size) - 0.01:
                break
        if best is None:
            findings.append(Finding("text_too_long", " ".join(text.text for text in texts)[:200]))
        return best or []

    def _entries(self, track: Track, lines: list[list[_Text]], align: float) -> list[BlockLine]:
        entries: list[BlockLine] = []
        scribe, shrunk = self._typeface.scribe(track.vertical), self._size
        for texts in lines:
            line = scribe.setter.line("  ".join(scribe.speller.spell(one.text, one.kind) for one in texts))
            size = max(
                self._size * sum(one.scale for one in texts) / len(texts), min(self._size, _COMFORTABLE)
            )
            # A building is never larger than an address that had to shrink.
            entries.append(BlockLine(line, min(size, shrunk) if texts[0].part == "building" else size, align))
            if texts[0].part == "address" and (fit := track.scale(line.advance, track.length, size)):
                shrunk = fit[0]
        return entries


def _ever_fewer(texts: list[_Text]) -> Iterator[list[list[_Text]]]:
    """The texts as lines: each on its own, and then with more and more of them joined."""
    lines = [[text] for text in texts]
    yield lines
    for count in range(1, len(_JOINS) + 1):
        for pairs in combinations(_JOINS, count):
            joined: list[list[_Text]] = []
            for text in texts:
                if joined and (joined[-1][-1].part, text.part) in pairs:
                    joined[-1].append(text)
                else:
                    joined.append([text])
            if len(joined) <= len(lines) - count:
                yield joined


def _returned(text: str) -> list[_Text]:
    """The 還付先 under its own caption. On a strip it follows the sender's name."""
    lines = [_Text(line.strip(), "name", 0.9, "return") for line in _BUILDING.split(text) if line.strip()]
    return [_Text("還付先", "name", _CAPTION, "caption"), *lines] if lines else []


def _texts(sender: SenderTexts) -> list[_Text]:
    texts = [
        _Text(sender.address, "lot"),
        *(_Text(building, "building", 0.92, "building") for building in sender.buildings),
        _Text(sender.company, "name", 1.05 if sender.name else 1.25, "company"),
        *(_Text(name, "name", 1.35, "name") for name in sender.name.splitlines()),
        _Text(sender.contact, "name" if re.search("[@/]", sender.contact) else "lot", 0.85, "contact"),
    ]
    return [text for text in texts if text.text.strip()]
