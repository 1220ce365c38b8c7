"""Bytes → lines of text: one guess at the encoding, then strict decoding."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pluto.findings import Refusal
from pluto.tables import limits
from pluto.text import ENCODINGS, encoding_of

CHUNK = 1 << 16
LOST = "\ufffd"  # ends a cell that the end of the file has cut short
_CUT_REASONS = ("unexpected end of data", "incomplete multibyte sequence", "truncated data")


def read_lines(path: Path) -> Iterator[str]:
    """The lines with their ends, whichever kind those are."""
    return chain.from_iterable(io.StringIO(block, newline="") for block in _blocks(path))


def _blocks(path: Path) -> Iterator[str]:
    encoding = encoding_of(_telling_lines(path))
    if not encoding:
        raise _undecodable(path, ENCODINGS)
    with path.open(encoding=encoding, errors="pluto.cut", newline="") as file:
        try:
            while block := file.read(CHUNK):
                rest = file.readline(limits.LINE_CHARACTERS)
                if len(rest) == limits.LINE_CHARACTERS:
                    raise Refusal("table_line_too_long", limit=f"{limits.LINE_CHARACTERS:,}")
                # Joined files have a BOM in the middle, and old programs end a file with Ctrl-Z.
                block = (block + rest).replace("\ufeff", "").removesuffix("\x1a")
                if "\0" in block:
                    raise Refusal("table_binary")
                yield block
        except UnicodeError:
            raise _undecodable(path, [encoding]) from None


def _telling_lines(path: Path) -> bytes:
    """Whole lines from where the file stops being ASCII, which UTF-8 and cp932 share."""
    with path.open("rb") as file:
        while (sample := file.read(CHUNK)) and sample.isascii():
            pass
        sample += file.read(CHUNK)
    end = max(sample.rfind(b"\n"), sample.rfind(b"\r")) + 1
    if b"\0" in sample:
        end += end % 2  # a line end of UTF-16 has two bytes
    return sample if sample[:end].isascii() else sample[:end]


def _undecodable(path: Path, encodings: list[str]) -> Refusal:
    """The refusal, with the line at which the encoding that gets furthest fails."""
    return Refusal("table_undecodable", line=max(_first_bad_line(path, name) for name in encodings))


def _first_bad_line(path: Path, encoding: str) -> int:
    with path.open(encoding=encoding, errors="pluto.mark") as file:
        line = 1
        try:
            while block := file.read(CHUNK):
                good, bad, _ = block.partition("\ud800")
                line += good.count("\n")
                if bad:
                    return line
        except UnicodeError:  # UTF-16 without a BOM
            pass
    return 1


def _allow_cut(error: UnicodeError) -> tuple[str, int]:
    """An error handler that lets a file end inside a character: its other rows are sound."""
    if isinstance(error, UnicodeDecodeError) and error.reason in _CUT_REASONS:
        return LOST, error.end
    raise error


def _mark(error: UnicodeError) -> tuple[str, int]:
    """An error handler that puts a lone surrogate, which no decoder yields, for bad bytes."""
    assert isinstance(error, UnicodeDecodeError)
    return "\ud800", error.end


codecs.register_error("pluto.cut", _allow_cut)
codecs.register_error("pluto.mark", _mark)
