"""Joins many short patterns into one that clears a clean text quickly.

A search skips to the next character that a branch can start with, and there tries the branches one by one. So each
pattern is made to start at its rarest character, and patterns with the same start share a branch.
"""

import re
from collections.abc import Iterable

# Characters that postings are full of, the commonest first.
COMMON = "いのしまでてにをはがとなりるすおこかたらもうくさきつれんースアッタトルイリラシマレフクン出中性年ご入保主下"
_PLAIN_START = re.compile(r"(?:[^\x00-\x7f](?![?*+{]))+")
_FIRST = re.compile(r"(\\?.)(.*)", re.DOTALL)


def any_hint(patterns: Iterable[str]) -> re.Pattern[str]:
    """Finds something wherever one of the patterns would. Each starts with a plain character, and has no bare |."""
    rests: dict[str, list[str]] = {}
    for pattern in patterns:
        first = _FIRST.fullmatch(_from_rarest(pattern))
        assert first
        rests.setdefault(first[1], []).append(first[2])
    starts = sorted(rests, key=_rarity)
    return re.compile("|".join(f"{start}(?:{'|'.join(rests[start])})" for start in starts))


def _from_rarest(pattern: str) -> str:
    """シニア as ニ(?<=シニ)ア."""
    plain = found[0] if (found := _PLAIN_START.match(pattern)) else ""
    at = plain.index(max(plain, key=_rarity)) if plain else 0
    return f"{plain[at]}(?<={plain[: at + 1]}){pattern[at + 1 :]}" if at else pattern


def _rarity(character: str) -> int:
    return COMMON.index(character) if character in COMMON else len(COMMON)
