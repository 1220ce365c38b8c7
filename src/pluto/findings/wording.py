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


class CatalogueEntry(NamedTuple):
    """One code of the catalogue. `topic` is the name of its file."""

    topic: str
    level: Level
    messages: dict[str, str]


@cache
def catalogue() -> dict[str, CatalogueEntry]:
    """Every code that a finding or a problem can carry."""
    return {code: entry for topic, text in _topics().items() for code, entry in _entries(topic, text).items()}


@cache
def entry_of(code: str) -> CatalogueEntry:
    """`catalogue()[code]`. It parses only that code's table, which spares a short job a twentieth of its time."""
    for topic, text in _topics().items():
        if (start := text.find(f"\n[{code}]\n")) >= 0:
            return _entries(topic, text[start + 1 :].partition("\n[")[0])[code]
    raise KeyError(code)


def phrase(key: str, lang: Lang, /, **values: object) -> str:
    """The text `topic.name` from `phrases/topic.toml`, with its `{fields}` filled in."""
    topic, name = key.split(".")
    return _phrases(topic)[name][lang].format(**values)


@cache
def _topics() -> dict[str, str]:
    paths = sorted(Path(__file__).with_name("catalogue").glob("*.toml"))
    return {path.stem: "\n" + path.read_text("utf-8") for path in paths}


def _entries(topic: str, text: str) -> dict[str, CatalogueEntry]:
    tables = tomllib.loads(text).items()
    return {code: CatalogueEntry(topic, Level[table.pop("level").upper()], table) for code, table in tables}


@cache
def _phrases(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).with_name("phrases") / f"{topic}.toml").read_text("utf-8"))
