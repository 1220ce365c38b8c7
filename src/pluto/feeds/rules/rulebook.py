"""The default rules, with the operator's file over them."""

import re
import tomllib
from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from pluto.feeds.processing.function import from_folder
from pluto.feeds.processing.rewrites import Rewrite
from pluto.feeds.reading import default_names
from pluto.feeds.rules.wage import default_wages
from pluto.findings import Finding, Lang, Level, UsageError, catalogue, phrase
from pluto.pipeline.toml_file import read_toml
from pluto.text import fold_prose

Grade = Literal["error", "warning", "notice", "info", "off"]
Word = Annotated[str, msgspec.Meta(pattern=r"\S")]
Name = Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9_]*$")]

# A posting that is hidden, has no key or cannot be read cannot be published whatever the operator wants.
FIXED = {
    "missing_reference",
    "reference_unusable",
    "function_failed",
    "posting_hidden",
    "posting_malformed",
    "posting_too_large",
    "posting_undecodable",
}
MISSING = "missing_"


class CustomRule(msgspec.Struct, forbid_unknown_fields=True):
    """An operator's own rule. Without `fields` it looks at all of a posting's text."""

    code: Name
    message: Word
    pattern: Word
    unless: str = ""
    fields: list[str] = []
    level: Grade = "error"


class Rulebook(msgspec.Struct, forbid_unknown_fields=True):
    """The keys of a rules file."""

    format: Literal[1] = 1
    levels: dict[str, Grade] = {}
    placeholders: list[Word] = []
    banned_words: list[Word] = []
    allowed_phrases: list[Word] = []
    conditions: dict[str, list[Word]] = {}
    fields: dict[Name, list[Word]] = {}
    minimum_wages: dict[str, dict[date, Annotated[int, msgspec.Meta(gt=0)]]] = {}
    custom: list[CustomRule] = []
    rewrite: list[Rewrite] = []
    function: str = ""  # FILE.py:function, or module:function

    def reads(self, field: str) -> bool:
        """Whether one of the operator's own rules depends on the field."""
        own = [
            *(rule.fields for rule in self.custom),
            *(one.reads() for one in self.rewrite),
            self.conditions,
        ]
        return any(field in fields for fields in own) or MISSING + field in self.levels

    def active_levels(self) -> dict[str, Level]:
        """The level of each rule that is not switched off."""
        grades = {code: str(level) for code, level in _default_levels().items()}
        grades |= {rule.code: rule.level for rule in self.custom} | self.levels
        return {code: Level[grade.upper()] for code, grade in grades.items() if grade != "off"}

    def message(self, finding: Finding, lang: Lang) -> str:
        for rule in self.custom:
            if rule.code == finding.code:
                return rule.message
        if finding.code in _default_levels():
            return finding.message(lang)
        return phrase("feeds.missing_field", lang, field=finding.code.removeprefix(MISSING))


def read_rules(path: Path | None) -> Rulebook:
    default = msgspec.convert(
        tomllib.loads(Path(__file__).with_name("default.toml").read_text("utf-8")), Rulebook
    )
    if path is None:
        return default
    try:
        own = _convert(path, read_toml(path))
    except UsageError as error:
        if error.code not in ("ticket_syntax", "ticket_too_large"):
            raise
        raise UsageError("rules_invalid", file=path.name, cause=error.values.get("cause", "> 1 MB")) from None
    _check(path, own)
    return msgspec.structs.replace(
        own,
        placeholders=default.placeholders + own.placeholders,
        banned_words=default.banned_words + own.banned_words,
        allowed_phrases=default.allowed_phrases + own.allowed_phrases,
        conditions=default.conditions | own.conditions,
        function=from_folder(own.function, path.parent),
    )


@cache
def _default_levels() -> dict[str, Level]:
    return {
        code: entry.level
        for code, entry in catalogue().items()
        if entry.topic == "feeds" and entry.level < Level.CRITICAL
    }


def _convert(path: Path, written: dict[str, Any]) -> Rulebook:
    _must_be_among(path, written, Rulebook.__struct_fields__)
    if isinstance(levels := written.get("levels"), dict):
        for code, grade in levels.items():
            levels[code] = fold_prose(str(grade)).strip().lower()
        _must_be_among(path, levels.values(), ["error", "warning", "notice", "info", "off"])
    try:
        return msgspec.convert(written, Rulebook)
    except msgspec.ValidationError as error:
        raise UsageError("rules_invalid", file=path.name, cause=error) from None


def _check(path: Path, own: Rulebook) -> None:
    fields = [*default_names(), *own.fields]
    codes = [*_default_levels(), *(MISSING + field for field in fields)]
    for rule in own.custom:
        if rule.code in codes or rule.code in catalogue() or rule.code.startswith(MISSING):
            raise UsageError("rules_code_taken", file=path.name, rule=rule.code)
        codes.append(rule.code)
        _must_be_among(path, rule.fields, fields)
        try:
            re.compile(rule.pattern), re.compile(rule.unless)
        except re.error as error:
            raise UsageError("rules_invalid", file=path.name, cause=f"{rule.code}: {error}") from None
    for number, rewrite in enumerate(own.rewrite, 1):
        _must_be_among(path, rewrite.reads(), fields)
        try:
            rewrite.check()
        except ValueError as error:
            raise UsageError("rules_invalid", file=path.name, cause=f"rewrite {number}: {error}") from None
    _must_be_among(path, own.levels, codes)
    _must_be_among(path, own.conditions, fields)
    _must_be_among(path, own.minimum_wages, default_wages())
    for code in sorted(FIXED):
        if own.levels.get(code, "error") != "error":
            raise UsageError("rules_level_fixed", file=path.name, rule=code)


def _must_be_among(path: Path, names: Iterable[str], known: Iterable[str]) -> None:
    choices = list(known)
    for name in names:
        if name not in choices:
            close = get_close_matches(name, choices, 3) or choices
            raise UsageError("rules_name_unknown", file=path.name, name=name, close=", ".join(close))
