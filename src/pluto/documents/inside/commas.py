"""Puts back the commas of amounts, which Tesseract's Japanese model often reads as points: 1.042 for 1,042."""

import re
from itertools import groupby, pairwise

from PIL import Image

from pluto.documents.programs.tesseract import RecognizedWord

THOUSANDS = re.compile(r"(?<=\d)\.(?=\d{3}(?!\d))")
MARK = re.compile("[.,]")
INK = 150  # a darker grey
LOW, TAIL = 0.55, 0.11  # of the word's height: a mark starts below the first; a comma hangs by the second


def with_commas(word: RecognizedWord, page: Image.Image) -> RecognizedWord:
    """A point stands on the line and a comma hangs below it, so the ink decides. A true 3.142 stays."""
    if not THOUSANDS.search(word.text):
        return word
    places = [mark.start() for mark in MARK.finditer(word.text)]
    hanging = _marks_that_hang(page.crop((word.left, word.top, word.right, word.bottom)))
    if len(hanging) != len(places):
        return word
    commas = {place for place, hangs in zip(places, hanging, strict=True) if hangs}
    return word._replace(text=THOUSANDS.sub(lambda mark: ".,"[mark.start() in commas], word.text))


def _marks_that_hang(word: Image.Image) -> list[bool]:
    """For each low mark, from the left: whether it reaches below the digit after it."""
    ink = word.point(lambda grey: 255 * (grey < INK))
    columns = (ink.crop((x, 0, x + 1, ink.height)).getbbox() for x in range(ink.width))
    runs = ([box for box in run if box] for inked, run in groupby(columns, bool) if inked)
    glyphs = [(min(box[1] for box in run), max(box[3] for box in run)) for run in runs]
    return [
        foot - baseline >= TAIL * ink.height
        for (head, foot), (_, baseline) in pairwise([*glyphs, (0, ink.height)])
        if head > LOW * ink.height
    ]
