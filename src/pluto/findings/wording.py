"""Reads the words: `catalogue/` has every code's level and message, `phrases/` all other text for people."""

import tomllib
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

Lang = Literal["ja", "en"]


class Level(IntEnum):
    """How much a finding matters. `str()` gives the name that stands in files."""

    INFO = 0
    NOTICE = 1  # repaired or spelt differently, surely the same place
    WARNING = 2  # printed, but look
    ERROR = 3  # held back
    CRITICAL = 4  # the job is refused

    def __str__(self) -> str:
        return self.name.lower()


class Entry(NamedTuple):
    """One code of the catalogue. `topic` is the name of its file."""

    topic: str
    level: Level
    messages: dict[str, str]


@cache
def catalogue() -> dict[str, Entry]:
    """Every code that a finding or a problem can carry."""
    return {
        code: Entry(path.stem, Level[entry.pop("level").upper()], entry)
        for path in sorted(Path(__file__).with_name("catalogue").glob("*.toml"))
        for code, entry in tomllib.loads(path.read_text("utf-8")).items()
    }


def phrase(key: str, lang: Lang, /, **values: object) -> str:
    """The text `topic.name` from `phrases/topic.toml`, with its `{fields}` filled in."""
    topic, name = key.split(".")
    return _phrases(topic)[name][lang].format(**values)


@cache
def _phrases(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).with_name("phrases") / f"{topic}.toml").read_text("utf-8"))
