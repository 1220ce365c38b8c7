"""The studio's words, from `words/`, and the engine's messages as a screen should put them."""

import re
import tomllib
from functools import cache
from pathlib import Path

from pluto.findings import Finding, Lang, Problem

_SENTENCE = re.compile(r".+?(?:。|\.(?= |$)|$)\s*", re.DOTALL)
_FLAG = {"ja": re.compile(r" ?--([a-z][a-z-]*) ?"), "en": re.compile(r"--([a-z][a-z-]*)")}
# Advice for someone at a terminal: a flag, a command, a variable, a file of the result.
_FOR_A_TERMINAL = re.compile(
    r"--[a-z]|(?<![\w-])-o\b|pluto [a-z]|PLUTO_|pip install|review\.xlsx|findings\.csv"
)


def say(key: str, lang: Lang, /, **values: object) -> str:
    """The text `topic.name` from `words/topic.toml`, with its `{fields}` filled in."""
    topic, name = key.split(".", 1)
    return words(topic)[name][lang].format(**values)


def has_words(key: str) -> bool:
    topic, name = key.split(".", 1)
    return name in words(topic)


@cache
def words(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((Path(__file__).with_name("words") / f"{topic}.toml").read_text("utf-8"))


def explain(what: Problem | Finding, lang: Lang) -> str:
    """The cause and what to do here. `words/messages.toml` has those that the catalogue puts in a command's terms."""
    values = what.values if isinstance(what, Problem) else what._asdict()
    if has_words(key := f"messages.{what.code}"):
        parts = {name: _part(values[name], lang) for name in ("part", "other") if name in values}
        return say(key, lang, **values | parts)
    message = what.message(lang)
    if (kept := in_screen_terms(message, lang)) == _with_labels(message, lang):
        return kept
    return kept + say("shell.check_settings", lang)


def in_screen_terms(message: str, lang: Lang) -> str:
    """With each flag as the label of its field, and without the sentences that only help at a terminal."""
    sentences = _SENTENCE.findall(_with_labels(message, lang))
    return "".join(sentence for sentence in sentences if not _FOR_A_TERMINAL.search(sentence))


def _part(role: str, lang: Lang) -> str:
    return say(key, lang) if has_words(key := f"parts.{role.partition(' ')[0]}") else role


def _with_labels(message: str, lang: Lang) -> str:
    def label(flag: re.Match[str]) -> str:
        key = f"options.{flag[1].replace('-', '_')}"
        return say("options.quoted", lang, label=say(key, lang)) if has_words(key) else flag[0]

    return _FLAG[lang].sub(label, message)


def headline(finding: Finding, lang: Lang) -> tuple[str, str]:
    """A finding's first sentence, as a title, and the rest."""
    first, *rest = _SENTENCE.findall(explain(finding, lang))
    return first.strip().rstrip("。."), "".join(rest)
