"""Loads `headers.toml`, and folds headers for comparing with it."""

import re
import tomllib
from functools import cache
from pathlib import Path

from pluto.text import fold

_PUNCTUATION = re.compile(r"[^\w〒]|_")


def squeeze(header: str) -> str:
    """The header without width, case, spaces and punctuation."""
    return _PUNCTUATION.sub("", fold(header))


@cache
def header_words() -> dict[str, dict[str, list[str]]]:
    """Table → key → words, all squeezed."""
    data = tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))
    return {
        table: {key: list(filter(None, map(squeeze, words))) for key, words in keys.items()}
        for table, keys in data.items()
    }


def mentions(header: str, key: str) -> bool:
    """Whether the header has, anywhere in it, one of the words under this key of the table `words`."""
    text = squeeze(header)
    return any(word in text for word in header_words()["words"][key])
