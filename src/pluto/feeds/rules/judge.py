"""One record's fields → a posting and its findings."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache, reduce

import msgspec

from pluto.feeds.enrich.dates import read_date
from pluto.feeds.enrich.employment import employment_type
from pluto.feeds.enrich.pay import Pay, has_fixed_overtime, pay_text, read_pay
from pluto.feeds.enrich.text import fold, plain, safe_html, text_of
from pluto.feeds.enrich.workplace import Workplace, read_workplace
from pluto.feeds.posting import REFERENCE_CHARACTERS, Posting
from pluto.feeds.rules.age import check_age
from pluto.feeds.rules.gender import check_gender
from pluto.feeds.rules.rulebook import MISSING, Rulebook
from pluto.feeds.rules.wage import MinimumWage
from pluto.findings import Finding, Lang, phrase

PLACE_FIELDS = ("prefecture", "city", "street", "workplace", "postal_code")
# These have columns of their own. All other fields go into `details`.
COLUMN_FIELDS = {"reference", "title", "company", "url", "description", "posted", "expires", *PLACE_FIELDS}
COLUMN_FIELDS |= {"pay", "pay_unit", "pay_min", "pay_max"}
LINK_FIELDS = ("url", "apply_url", "image_urls", "movie_urls")
# Names, keys and addresses are not the posting's terms: 女性限定ジム株式会社 may hire anyone.
NAME_FIELDS = ("company", "store", "business")
NOT_TERMS = {"reference", "posted", "expires", *NAME_FIELDS, *LINK_FIELDS, *PLACE_FIELDS}
PLACEHOLDER_CHARACTERS = 40
PAY_CHARACTERS = 2000  # the rate stands first, and what is read is cached
SEE_ELSEWHERE = ("詳細は", "詳しくは")  # may stand before a placeholder

_URL = re.compile(r"(?i)https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#][^\s<>\"]*)?")
_LINKS = re.compile(r"(?i)(?:[\s,]*+https?://[^\s<>\"]++)+")
_NOT_WORDS = re.compile(r"[\W_ー]+")
_NO_END = re.compile(r"無期限|随時|期限なし|0000-00-00")
_FULLY_REMOTE = re.compile(r"(?i)full|telecommute|^remote|フル|完全")


class Judge:
    """Holds the rules in the form in which they run."""

    def __init__(self, rules: Rulebook, today: date, lang: Lang) -> None:
        self.levels, self._today = rules.active_levels(), today
        self._required = [code.removeprefix(MISSING) for code in self.levels if code.startswith(MISSING)]
        self._must_be_real = list({*self._required, *PLACE_FIELDS, "expires", "pay_min", "pay_max"})
        self._placeholders = {"", *map(_bare, rules.placeholders)}
        # Nearly every value is cleared by its first two characters.
        starts = {text[:length] for text in (*self._placeholders, *SEE_ELSEWHERE) for length in range(3)}
        self._may_start_placeholder = lru_cache(8192)(lambda start: _bare(start)[:2] in starts)
        self._banned, self._allowed = _any_of(rules.banned_words), _any_of(rules.allowed_phrases)
        self._wage = MinimumWage(today, rules.minimum_wages)
        self._conditions = [
            (field, [fold(word) for word in words], _label(field, lang))
            for field, words in rules.conditions.items()
            if words
        ]
        self._custom = [
            (rule, re.compile(rule.pattern), re.compile(rule.unless) if rule.unless else None)
            for rule in rules.custom
            if rule.code in self.levels
        ]

    def judge(self, fields: dict[str, str]) -> tuple[Posting, list[Finding]]:
        """The posting, and what the active rules find. `fields` is used up."""
        found: list[Finding] = []
        description = self._tidy(fields)
        dropped = self._drop_placeholders(fields)
        place = read_workplace(*[fields.get(name, "") for name in PLACE_FIELDS])
        pay = _pay(fields)
        employment = employment_type(fields.get("employment_type", ""))
        if place.text or _FULLY_REMOTE.search(fields.get("remote", "")):
            fields["workplace"] = place.text or fields["remote"]
        else:
            dropped["workplace"] = " ".join(dropped[name] for name in PLACE_FIELDS if name in dropped)
        found += [
            Finding(MISSING + name, dropped.get(name, "")) for name in self._required if name not in fields
        ]
        found += _check_links(fields)
        expires = self._expiry(fields.get("expires"), found)
        found += _unread(fields, place, pay, employment)
        terms = fold("\n".join([value for name, value in fields.items() if name not in NOT_TERMS]))
        found += filter(None, self._check_terms(fields, terms, employment))
        if pay and (short := self._wage.check(pay, place.prefecture, employment, terms)):
            found.append(short)
        details = {name: value for name, value in fields.items() if name not in COLUMN_FIELDS}
        unit, low, high = pay[:3] if pay else (None, None, None)
        posting = Posting(
            fields.get("reference", ""),
            fields.get("title"),
            fields.get("company"),
            fields.get("url"),
            *place,
            unit,
            low,
            high,
            fields.get("pay"),
            employment,
            expires,
            description if "description" in fields else None,
            msgspec.json.encode(details, order="sorted").decode(),
            read_date(fields["posted"]) if "posted" in fields else None,
        )
        return posting, [finding for finding in found if finding.code in self.levels]

    def _tidy(self, fields: dict[str, str]) -> str:
        """Leave only plain text in `fields`, and give the description as safe HTML."""
        description = safe_html(fields.pop("description", ""))
        for name, value in fields.items():
            if ("<" in value or "&" in value) and name not in LINK_FIELDS and name != "reference":
                fields[name] = plain(value)
        fields["description"] = text_of(description).strip()
        return description

    def _drop_placeholders(self, fields: dict[str, str]) -> dict[str, str]:
        dropped = {}
        for name in self._must_be_real:
            value = fields.get(name)
            if (
                value is None
                or not self._may_start_placeholder(value[:2])
                or len(value) > PLACEHOLDER_CHARACTERS
            ):
                continue
            if _bare(value) in self._placeholders:
                dropped[name] = fields.pop(name)
        return dropped

    def _expiry(self, text: str | None, found: list[Finding]) -> date | None:
        if not text:
            return None
        day = read_date(text)
        if day and day < self._today:
            found.append(Finding("posting_expired", text))
        elif not day and not _NO_END.search(text):
            found.append(Finding("expiry_unreadable", text))
        return day

    def _check_terms(
        self, fields: dict[str, str], terms: str, employment: str | None
    ) -> Iterator[Finding | None]:
        names = fold("\n".join([fields[name] for name in NAME_FIELDS if name in fields]))
        open_terms = self._allowed.sub("\n", terms)
        if banned := self._banned.search(open_terms + self._allowed.sub("\n", "\n" + names)):
            yield Finding("banned_word", banned[0])
        yield check_age(open_terms, employment)
        yield check_gender(open_terms, fields.get("title", ""))
        if "残業" in terms and has_fixed_overtime(terms) and not re.search(r"超(?:過|え)|追加|別途", terms):
            yield Finding("fixed_overtime_unclear", fields.get("pay", ""))
        unstated = [
            label
            for name, words, label in self._conditions
            if name not in fields and not any(map(terms.__contains__, words))
        ]
        if unstated and employment != "freelance":
            yield Finding("conditions_unstated", ", ".join(unstated))
        for rule, pattern, unless in self._custom:
            text = (
                fold("\n".join(fields.get(name, "") for name in rule.fields))
                if rule.fields
                else f"{terms}\n{names}"
            )
            if (match := pattern.search(self._allowed.sub("\n", text))) and not (
                unless and unless.search(text)
            ):
                yield Finding(rule.code, match[0])


def _pay(fields: dict[str, str]) -> Pay | None:
    """Separate columns come before free text. Without text, they are written as text."""
    unit, low, high = fields.get("pay_unit", ""), fields.get("pay_min", ""), fields.get("pay_max", "")
    if low or high:
        fields.setdefault("pay", pay_text(unit, low, high))
        if unit:
            return read_pay(pay_text(unit, low, high))
    text = fields.get("pay", "")[:PAY_CHARACTERS]
    return read_pay(text) or (read_pay(f"{unit} {text}") if unit else None)


def _check_links(fields: dict[str, str]) -> Iterator[Finding]:
    """A link that a page could not safely use is dropped."""
    for name in LINK_FIELDS:
        if (link := fields.get(name)) and not _URL.fullmatch(link):
            usable = _LINKS.fullmatch(link)
            if not usable:
                del fields[name]
            if not usable or name == "url":
                yield Finding("url_invalid", link)


def _unread(
    fields: dict[str, str], place: Workplace, pay: Pay | None, employment: str | None
) -> Iterator[Finding]:
    reference = fields.get("reference", "")
    if reference and not is_usable(reference):
        yield Finding("reference_unusable", reference)
    if place.text and not place.city:
        yield Finding("workplace_unclear", place.text)
    if not pay and "pay" in fields:
        yield Finding("pay_unreadable", fields["pay"])
    if not employment and "employment_type" in fields:
        yield Finding("employment_type_unknown", fields["employment_type"])


def is_usable(reference: str) -> bool:
    """A spreadsheet turns a long number into 1.23457E+11, which many postings then share."""
    return len(reference) <= REFERENCE_CHARACTERS and not (
        "E+" in reference and re.fullmatch(r"[\d.]+E\+\d+", reference)
    )


def _bare(text: str) -> str:
    return reduce(str.removeprefix, SEE_ELSEWHERE, _NOT_WORDS.sub("", fold(text)).lower())


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    """Matches any word in folded text, whatever its case. Each branch starts with a plain character, for speed."""
    branches = []
    for word in sorted({fold(word).strip() for word in words}, key=lambda word: (-len(word), word)):
        # A Latin word must stand alone: AV is not in JAVA.
        start = "(?<![A-Za-z].)" if word[:1].isascii() and word[:1].isalpha() else ""
        end = "(?![A-Za-z])" if word[-1:].isascii() and word[-1:].isalpha() else ""
        for first in sorted({word[:1].lower(), word[:1].upper()} - {""}):
            branches.append(f"{re.escape(first)}{start}(?i:{re.escape(word[1:])}){end}")
    return re.compile("|".join(branches))


def _label(field: str, lang: Lang) -> str:
    try:
        return phrase(f"feeds.field_{field}", lang)
    except KeyError:
        return field
