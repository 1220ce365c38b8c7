"""Japan Post's customer barcode: its symbols, and its size in the room that a paper gives it."""

import re
from string import ascii_uppercase
from typing import NamedTuple

from pluto.findings import UsageError

CLEAR_SPACE = 2.0
EDGE_DISTANCE = 10.0

# One character for each symbol, in the order of their values: a to h are the control codes CC1 to CC8.
_ALPHABET = "0123456789-abcdefgh"
_PATTERNS = "FTT FFT FDA DFA FAD FTF DAF AFD ADF TFF TFT DAT DTA ADT TDA ATD TAD TTF FFF"
START, STOP = "S", "E"
# F is a long bar, A and D are half-long bars that go up and down, T is a timing bar.
BARS = dict(zip(_ALPHABET, _PATTERNS.split(), strict=True)) | {START: "FD", STOP: "DF"}

_LETTERS = str.maketrans({letter: f"{'abc'[n // 10]}{n % 10}" for n, letter in enumerate(ascii_uppercase)})
_VALUES = bytes.maketrans(_ALPHABET.encode(), bytes(range(len(_ALPHABET))))
_DATA = re.compile("[0-9A-Z-]+")
_LENGTH, _PADDING = 20, "d"
# Start, a place for the symbols, padding, check symbol and stop: by the number of symbols and the sum of their values.
_FRAMES = [
    [
        f"{START}%b{_PADDING * (_LENGTH - count)}{_ALPHABET[-(total + (_LENGTH - count) * 14) % 19]}{STOP}".encode()
        for total in range(19)
    ]
    for count in range(_LENGTH + 1)
]

_PITCHES = 66  # from the first of the 67 bars to the last
_SMALLEST, _LEAST_PITCH, _LEAST_WIDTH = 8.0, 0.77, 0.4


def symbols(data: str) -> bytes:
    """Start, twenty symbols, the check symbol and stop. Empty for data that a barcode cannot hold."""
    letters = data[:_LENGTH].encode("ascii", "replace")
    if letters.strip(b"0123456789-"):
        if not _DATA.fullmatch(data, 0, _LENGTH):
            return b""
        letters = data[:_LENGTH].translate(_LETTERS)[:_LENGTH].encode()
    return _FRAMES[len(letters)][sum(letters.translate(_VALUES)) % 19] % letters


class Gauge(NamedTuple):
    """The bars' measures in millimetres."""

    height: float
    pitch: float
    width: float

    @property
    def length(self) -> float:
        return _PITCHES * self.pitch + self.width


def gauge(size: float, room: float, paper: str) -> Gauge:
    """The size asked for, or a smaller one; below the smallest, the bars close up within their tolerance."""
    pitch = min(0.12 * max(size, _SMALLEST), room / (_PITCHES + 0.5))
    width = pitch / 2
    if width < _LEAST_WIDTH:
        pitch, width = (room - _LEAST_WIDTH) / _PITCHES, _LEAST_WIDTH
    if pitch < _LEAST_PITCH:
        least = _PITCHES * _LEAST_PITCH + _LEAST_WIDTH
        raise UsageError("barcode_no_room", paper=paper, room=f"{max(room, 0):.1f}", least=f"{least:.1f}")
    return Gauge(max(3 * pitch, 0.36 * _SMALLEST), pitch, width)
