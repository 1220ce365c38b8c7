"""Tesseract, the OCR engine, with its models of horizontal and vertical Japanese."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pluto.findings import Fault

HORIZONTAL, VERTICAL = "jpn", "jpn_vert"
WORD_LEVEL = "5"


class RecognizedWord(NamedTuple):
    """A word of a picture, and its box in pixels."""

    line: str  # the same for all words of a line
    left: int
    top: int
    right: int
    bottom: int
    confidence: float  # from 0 to 100
    text: str


def tesseract_version() -> str:
    """Tesseract's version, if it has both models. Raises a fault that says what to install."""
    if program := shutil.which("tesseract"):
        with suppress(subprocess.SubprocessError, OSError):
            if {HORIZONTAL, VERTICAL} <= set(_output(program, "--list-langs").split()):
                return _output(program, "--version").partition("\n")[0].strip()
    raise Fault("ocr_missing")


def recognize_words(picture: Path, vertical: bool, as_one_block: bool = False) -> list[RecognizedWord]:
    """The words of a picture in reading order. The other direction's model is asked only where the first is unsure."""
    models = f"{VERTICAL}+{HORIZONTAL}" if vertical else f"{HORIZONTAL}+{VERTICAL}"
    layout = ("5" if vertical else "6") if as_one_block else "3"
    options = ("-l", models, "--psm", layout, "-c", "tessedit_create_tsv=1")
    try:
        table = _output("tesseract", str(picture), "stdout", *options)
    except subprocess.CalledProcessError:
        raise Fault("crashed") from None
    words = []
    for level, _, *line, _, x, y, width, height, confidence, text in (
        row.split("\t", 11) for row in table.splitlines() if row.count("\t") >= 11
    ):
        if level == WORD_LEVEL and text.strip():
            box = int(x), int(y), int(x) + int(width), int(y) + int(height)
            words.append(RecognizedWord(".".join(line), *box, float(confidence), text.strip()))
    return words


def _output(*words: str) -> str:
    # Its own threads only slow it down where pages run side by side.
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(words, capture_output=True, check=True, env=environment)
    return done.stdout.decode(errors="replace")
