"""Finds notes which say that someone is in mourning, has died, has moved or left, or wants no mail."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from pluto.findings import Finding
from pluto.mail.lists.words import any_of
from pluto.text import fold

SHOWN = 100  # characters of a note in its finding


class _Patterns(NamedTuple):
    may_be_note: Callable[[str], object]  # true of any text that holds a note, and quick
    harmless: re.Pattern[str]
    by_code: dict[str, re.Pattern[str]]


def find_notes(cells: Iterable[tuple[str, str]]) -> list[Finding]:
    """A warning for each cell that is such a note. Each comes after its header, which may be ""."""
    return [
        Finding(code, f"{header}: {cell[:SHOWN]}".removeprefix(": "))
        for header, cell in cells
        if cell and (code := note_code(cell))
    ]


def may_hold_note(text: str) -> bool:
    """One quick test for all of a row's cells, joined."""
    return bool(_patterns().may_be_note(fold(text)))


@lru_cache(maxsize=1024)
def note_code(text: str) -> str:
    """The code of the finding for this text, or "" if it is harmless."""
    patterns = _patterns()
    if not patterns.may_be_note(text := fold(text)):
        return ""
    text = patterns.harmless.sub("|", text.replace("ダイレクトメール", "dm"))
    return next((code for code, pattern in patterns.by_code.items() if pattern.search(text)), "")


@cache
def _patterns() -> _Patterns:
    data = tomllib.loads(Path(__file__).with_name("notes.toml").read_text("utf-8"))
    says, alone, phrases, harmless = (data[table] for table in ("says", "alone", "phrases", "harmless"))
    mail = rf"{_as_words(phrases['mail'])}(?:{any_of(phrases['between'])}|[ :=、・→]){{0,8}}"
    refusal, taken_back = (
        _as_words(phrases["refusal"]),
        rf"(?![ :]?{any_of(harmless['after'])}|し{any_of(harmless['after'])})",
    )
    more = {
        "no_mail": f"|{mail}{refusal}{taken_back}",
        "moved": f"|{mail}{any_of(phrases['returned'])}",
        "deceased": r"|\d(?:日| )? ?没(?![収頭])",  # 2025/3/1没
    }
    by_code = {
        f"note_{kind}": re.compile(
            f"{_as_words(words)}{taken_back}{more.get(kind, '')}|^{any_of(alone[kind])}$"
        )
        for kind, words in says.items()
    }
    # A thing and the words up to the next comma: 領収書の送付は不要. But メール・DM不要 is about mail too.
    other = rf"{_as_words(harmless['other_things'])}(?:(?!dm|郵便|年賀|も)[^ 、。,・/\n]){{0,8}}"
    keys = [word for words in (*says.values(), *alone.values()) for word in words]
    return _Patterns(
        re.compile(any_of({*keys, *phrases["mail"]})).search,
        re.compile(
            rf"{any_of(harmless['phrases'])}|{other}{any_of([*phrases['refusal'], '返送', '不達', '不着'])}"
        ),
        by_code,
    )


def _as_words(words: list[str]) -> str:
    """A pattern for any of them. A Latin one must not be part of a longer word or of an e-mail address."""
    latin = [word for word in words if word.isascii()]
    others = any_of(word for word in words if word not in latin)
    return rf"(?:{others}|(?<![a-z@._/]){any_of(latin)}(?![a-z@_]|\.[a-z]))" if latin else others
