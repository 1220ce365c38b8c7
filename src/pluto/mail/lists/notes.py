"""Finds notes which say that someone is in mourning, has died, has moved or left, or wants no mail."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

from pluto.findings import Finding
from pluto.mail.lists.words import any_of
from pluto.text import fold

SHOWN = 100  # characters of a note in its finding


def find_notes(cells: Iterable[tuple[str, str]]) -> list[Finding]:
    """A warning for each cell that is such a note. Each comes after its header, which may be ""."""
    return [
        Finding(code, f"{header}: {cell[:SHOWN]}".removeprefix(": "))
        for header, cell in cells
        if cell and (code := note_code(cell))
    ]


def may_hold_note(text: str) -> bool:
    """A quick test that is true of any text with a note. A row's cells are tested at once, joined."""
    has_japanese_word, has_latin_word = _keywords()
    return bool(has_japanese_word(text := fold(text)) or has_latin_word(text))


@lru_cache(maxsize=1024)
def note_code(text: str) -> str:
    """The code of the finding for this text, or "" if it is harmless."""
    if not may_hold_note(text):
        return ""
    harmless, by_code = _patterns()
    text = harmless.sub("|", fold(text).replace("ダイレクトメール", "dm"))
    return next((code for code, pattern in by_code.items() if pattern.search(text)), "")


@cache
def _words() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("notes.toml").read_text("utf-8"))


@cache
def _keywords() -> list[Callable[[str], object]]:
    """One pattern for both would try every Japanese word at each letter of an e-mail address."""
    data = _words()
    words = {*chain(*data["says"].values(), *data["alone"].values(), data["phrases"]["mail"])}
    return [
        re.compile(any_of(word for word in words if word[0].isascii() == latin)).search
        for latin in (False, True)
    ]


@cache
def _patterns() -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    """What only seems to be a note, and the pattern for each code."""
    says, alone, phrases, harmless = (_words()[table] for table in ("says", "alone", "phrases", "harmless"))
    mail = rf"{_as_words(phrases['mail'])}(?:{any_of(phrases['between'])}|[ :=、・→]){{0,8}}"
    not_taken_back = rf"(?![ :し]?{any_of(harmless['after'])})"
    more = {
        "no_mail": f"|{mail}{_as_words(phrases['refusal'])}{not_taken_back}",
        "moved": f"|{mail}{any_of(phrases['returned'])}",
        "deceased": r"|\d[日 ]?没(?![収頭])",  # 2025/3/1没
    }
    by_code = {
        f"note_{kind}": re.compile(
            f"{_as_words(words)}{not_taken_back}{more.get(kind, '')}|^{any_of(alone[kind])}$"
        )
        for kind, words in says.items()
    }
    # A thing and the words up to the next comma: 領収書の送付は不要. But メール・DM不要 is about mail too.
    other = rf"{_as_words(harmless['other_things'])}(?:(?!dm|郵便|年賀|も)[^ 、。,・/\n]){{0,8}}"
    refused = any_of([*phrases["refusal"], "返送", "不達", "不着"])
    return re.compile(f"{any_of(harmless['phrases'])}|{other}{refused}"), by_code


def _as_words(words: list[str]) -> str:
    """A pattern for any of them. A Latin one must not be part of a longer word or of an e-mail address."""
    latin = [word for word in words if word.isascii()]
    others = any_of(word for word in words if word not in latin)
    return rf"(?:{others}|(?<![a-z@._/]){any_of(latin)}(?![a-z@_]|\.[a-z]))" if latin else others
