"""Loads the word lists of `words.toml`."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))

PREFECTURES: dict[str, str] = dict(_WORDS["prefectures"])
CATEGORIES = frozenset[str](_WORDS["categories"])
STOPS: list[str] = _WORDS["stops"]
SURNAMES = tuple[str, ...](_WORDS["surnames"].split())
ANSWERS: dict[str, Sequence[str]] = _WORDS["answers"]
NOTHING, JAPAN = (frozenset[str](_WORDS["answers"][key]) for key in ("nothing", "japan"))
SIDES: dict[str, str] = {word: side for side, words in _WORDS["sides"].items() for word in words}
HONORIFICS = frozenset[str](_WORDS["honorifics"]["known"])
ENGLISH_HONORIFICS = frozenset[str](_WORDS["honorifics"]["english"])
ORGANISATIONS, UNITS, TITLES, ROLES, BUILDINGS = (
    tuple[str, ...](_WORDS["endings"][key]) for key in ("organisation", "unit", "title", "role", "building")
)
LEGAL_FORMS: list[str] = _WORDS["legal_forms"]["written"]
SHORT_FORMS: dict[str, str] = _WORDS["legal_forms"]["short"]
AMBIGUOUS_FORMS: list[str] = _WORDS["legal_forms"]["ambiguous"]


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words that fits."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"
