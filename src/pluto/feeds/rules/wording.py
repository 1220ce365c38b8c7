"""What a posting's text must not say: banned words, blanks, limits of age and gender, and the operator's patterns."""

import re
from collections.abc import Iterable, Iterator

from pluto.feeds.enrich.pay import has_fixed_overtime
from pluto.feeds.rules import age, blanks, gender, job_names
from pluto.feeds.rules.hints import any_hint
from pluto.feeds.rules.rulebook import CustomRule, Rulebook
from pluto.findings import Finding
from pluto.text import fold_prose

MOST_HINTS = 12  # with more in one posting, it is quicker to apply every rule
_OVERTIME_HINT = "(?:残業|時間外)"
_FURTHER_OVERTIME = re.compile(r"超(?:過|え)|追加|別途")


class WordingRules:
    """Checks folded text against the rules about wording."""

    def __init__(self, rules: Rulebook) -> None:
        banned = _branches(rules.banned_words)
        self._banned, self._allowed = (
            re.compile("|".join(banned)),
            re.compile("|".join(_branches(rules.allowed_phrases))),
        )
        overtime = [start + _OVERTIME_HINT for start in ("固定", "みなし", "見込み?", "定額")]
        hints = {
            "banned": banned,
            "age": age.HINTS,
            "gender": [*gender.HINTS, *gender.HINTS_OF_TERMS],
            "job name": job_names.HINTS,
            "overtime": overtime,
            "blank": blanks.HINTS,
        }
        self.hints = [hint for some in hints.values() for hint in some]
        self._hinted_at = {rule: any_hint(some).match for rule, some in hints.items() if some}
        self.is_suspect = any_hint(self.hints).search  # which clears most postings
        self.has_banned_word = self._banned.search

    def hinted_rules(self, terms: str, hint: re.Match[str] | None) -> set[str]:
        """The rules that may find something. `hint` is what `is_suspect` has found."""
        rules = set[str]()
        for _ in range(MOST_HINTS):
            if not hint:
                return rules
            at = hint.start()
            rules |= {rule for rule, is_hinted in self._hinted_at.items() if is_hinted(terms, at)}
            hint = self.is_suspect(terms, at + 1)
        return set(self._hinted_at)

    def check(
        self, rules: set[str], terms: str, names: str, title: str, employment: str | None
    ) -> Iterator[Finding]:
        """What these rules find."""
        open_terms = self._allowed.sub("\n", terms)
        if open_terms != terms:  # the words around a hint have changed
            rules = set(self._hinted_at)
        in_terms = "banned" in rules and self._banned.search(open_terms)
        if banned := in_terms or self._banned.search(self._allowed.sub("\n", names)):
            yield Finding("banned_word", banned[0])
        if "age" in rules and (too_old := age.check_age(open_terms, employment)):
            yield too_old
        one_sex = gender.check_gender(open_terms, title) if "gender" in rules else None
        if "job name" in rules and (not one_sex or one_sex.code != "gender_limit"):
            one_sex = gender.check_job_name(open_terms, title) or one_sex
        if one_sex:
            yield one_sex
        if (
            "overtime" in rules
            and (overtime := has_fixed_overtime(terms))
            and not _FURTHER_OVERTIME.search(terms)
        ):
            yield Finding("fixed_overtime_unclear", overtime)

    def blank_in(self, text: str, *, prose: bool, link: bool = False) -> str | None:
        if not blanks.may_have_blank(text):
            return None
        return blanks.find_blank(self._allowed.sub("\n", text), prose=prose, link=link)

    def check_custom(self, rule: CustomRule, texts: Iterable[str]) -> Iterator[tuple[int, Finding]]:
        pattern, unless = re.compile(rule.pattern), re.compile(rule.unless or "(?!)")
        for index, text in enumerate(texts):
            if (match := pattern.search(self._allowed.sub("\n", text))) and not unless.search(text):
                yield index, Finding(rule.code, match[0])


def _branches(words: Iterable[str]) -> list[str]:
    """Patterns that match the words in folded text, whatever its case."""
    branches = []
    for word in sorted(
        {fold_prose(word).strip() for word in words} - {""}, key=lambda word: (-len(word), word)
    ):
        # A Latin word must stand alone: AV is not in JAVA.
        start = "(?<![A-Za-z].)" if word[0].isascii() and word[0].isalpha() else ""
        end = "(?![A-Za-z])" if word[-1].isascii() and word[-1].isalpha() else ""
        rest = re.escape(word[1:]) if word.lower() == word.upper() else f"(?i:{re.escape(word[1:])})"
        branches += [
            f"{re.escape(first)}{start}{rest}{end}" for first in sorted({word[0].lower(), word[0].upper()})
        ]
    return branches
