"""Text that wraps in its box, with each row's cells in its `{column}` fields."""

import re

from pluto.findings import Finding
from pluto.layout.piece import Drawing, Ink
from pluto.layout.template import FIELD, Cells, Template
from pluto.layout.text.block import BlockLine, set_block
from pluto.layout.text.fit import Track
from pluto.layout.text.lettering import Typeface
from pluto.layout.text.paragraphs import TextStyle, set_paragraphs

_LONGEST = 8000  # characters: more than an A4 page holds at a size that can be read
_HONORIFIC = re.compile(r"\}[ \u3000]?(様|さま|先生|御中)")
_CRAMPED_FLOOR = 5.0
_WORD = 20  # a cell up to this long stays on one line


class TextPart:
    def __init__(
        self, text: str, track: Track, typeface: Typeface, style: TextStyle, ink: Ink = "black"
    ) -> None:
        self._template = Template(text.replace("\\n", "\n"), strict=True)
        self.box, self.columns = track.box, self._template.columns
        self._track, self._style, self._ink = track._replace(font=typeface.number), style, ink
        self._scribe = typeface.scribe(track.vertical)
        # A blank is missed in a sentence, but not on a line of fields alone, such as `{部署} {役職}`.
        sentences = [
            line for line in self._template.text.splitlines() if re.search(r"\S", FIELD.sub("", line))
        ]
        self._in_sentences = Template("\n".join(sentences))

    def draw(self, cells: Cells) -> Drawing:
        text = self._template.fill(cells, self._with_one_honorific)
        words = [cell for cell in cells.values() if cell and len(cell) <= _WORD]
        done = len(text) <= _LONGEST and set_paragraphs(self._track, self._scribe, self._style, text, words)
        if not done:
            return Drawing(findings=[Finding("text_too_long", text[:200])])
        runs, findings = done
        blank = [column for column in self._in_sentences.columns if cells.get(column) == ""]
        return Drawing(
            runs, ink=self._ink, findings=[*findings, *(Finding("field_blank", one) for one in blank)]
        )

    def _with_one_honorific(self, cell: str, at: int) -> str:
        """`{氏名}様` for a cell that has its 様 already."""
        after = _HONORIFIC.match(self._template.text, self._template.text.index("}", at))
        return cell.removesuffix(after[1]).rstrip() if after else cell

    def fits_when_blank(self) -> bool:
        return all(one.code != "text_too_long" for one in self.draw(dict.fromkeys(self.columns, "")).findings)


class CrampedText:
    """The key `text` where its own words are too long to wrap: small and condensed, as tickets of 0.1.0 rely on."""

    def __init__(
        self, text: str, track: Track, typeface: Typeface, size: float, least_squeeze: float
    ) -> None:
        self._template = Template(text.replace("\\n", "\n"), strict=True)
        self.box, self.columns = track.box, self._template.columns
        self._track = Track(track.box, track.vertical, _CRAMPED_FLOOR, least_squeeze)
        self._typeface, self._size = typeface, size

    def draw(self, cells: Cells) -> Drawing:
        text = self._template.fill(cells)
        if len(text) <= _LONGEST:
            lines = [self._typeface.line(line, self._track.vertical) for line in text.splitlines()]
            if runs := set_block(self._track, [BlockLine(line, self._size) for line in lines]):
                findings = [one for line in lines for one in line.findings]
                return Drawing(runs, findings=[*findings, Finding("text_cramped")])
        return Drawing(findings=[Finding("text_too_long", text[:200])])
