"""A batch of records' fields → postings and their findings."""

import re
from collections.abc import Sequence
from datetime import date

import msgspec

from pluto.feeds.enrich.dates import read_date, read_last_day
from pluto.feeds.enrich.employment import employment_type
from pluto.feeds.enrich.markup import plain, read_html
from pluto.feeds.enrich.pay import Pay, pay_text, read_pay
from pluto.feeds.enrich.text import fold
from pluto.feeds.enrich.workplace import Workplace, read_workplace
from pluto.feeds.posting import REFERENCE_CHARACTERS, Posting
from pluto.feeds.rules.batch import Batch
from pluto.feeds.rules.placeholders import Placeholders, promises_no_pay
from pluto.feeds.rules.rulebook import MISSING, Rulebook
from pluto.feeds.rules.wage import MinimumWage
from pluto.feeds.rules.wording import Wording
from pluto.findings import Lang, phrase

PLACE_FIELDS = ("prefecture", "city", "street", "workplace", "postal_code")
PAY_FIELDS = ("pay", "pay_unit", "pay_min", "pay_max")
# These have columns of their own. All other fields go into `details`.
COLUMN_FIELDS = {"reference", "title", "company", "url", "description", "posted", "expires"}
COLUMN_FIELDS |= {*PLACE_FIELDS, *PAY_FIELDS}
LINK_FIELDS = ("url", "apply_url", "image_urls", "movie_urls")
# Names, keys and addresses are not the posting's terms: 女性限定ジム株式会社 may hire anyone.
NAME_FIELDS = ("company", "store", "business")
NOT_TERMS = {"reference", "posted", "expires", *NAME_FIELDS, *LINK_FIELDS, *PLACE_FIELDS}
PAY_CHARACTERS = 2000  # the rate stands first, and what is read is cached

_URL = re.compile(r"(?i:https?)://[\w-]++(?:\.[\w-]++)++(?::\d+)?(?:[/?#][^\s<>\"]*+)?")
_LINKS = re.compile(r"(?i)(?:[\s,]*+https?://[^\s<>\"]++)+")
_NO_END = re.compile(r"無期限|随時|期限なし|0000-00-00")
_FULLY_REMOTE = re.compile(r"(?i)full|telecommute|^remote|フル|完全")
_NO_PAY = (None, None, None)

Dropped = dict[tuple[int, str], str]  # a posting's index and a field → its placeholder


class Judge:
    """Holds the rules in the form in which they run."""

    def __init__(self, rules: Rulebook, today: date, lang: Lang) -> None:
        self.levels, self._today = rules.active_levels(), today
        self._required = [code.removeprefix(MISSING) for code in self.levels if code.startswith(MISSING)]
        self._must_be_real = {*self._required, *PLACE_FIELDS, "expires", "pay_min", "pay_max"}
        self._placeholders, self._wording = Placeholders(rules.placeholders), Wording(rules)
        self._wage = MinimumWage(today, rules.minimum_wages)
        self._conditions = [
            (field, re.compile("|".join(re.escape(fold(word)) for word in words)).search, _label(field, lang))
            for field, words in rules.conditions.items()
            if words
        ]
        self._custom = [rule for rule in rules.custom if rule.code in self.levels]

    def judge(self, batch: Batch) -> list[Posting]:
        """The postings. What the active rules find is left in `batch.findings`."""
        descriptions = _tidy(batch)
        dropped = self._drop_placeholders(batch)
        places, pays = _workplaces(batch, dropped), _pays(batch, dropped)
        for field in self._required:
            for index in batch.lacking(field):
                batch.note(index, MISSING + field, dropped.get((index, field), ""))
        _check_references(batch)
        _check_links(batch)
        expiries, employments = self._expiries(batch), _employments(batch)
        terms = list(map(fold, batch.joined(sorted(set(batch.given()) - NOT_TERMS))))
        self._check_wording(batch, terms, employments)
        self._check_conditions(batch, terms, employments)
        for index, short in enumerate(map(self._wage.check, pays, places, employments, terms)):
            if short:
                batch.findings[index].append(short)
        for findings in batch.findings.values():
            findings[:] = [finding for finding in findings if finding.code in self.levels]
        shown = zip(descriptions, batch["description"], strict=True)
        columns = (
            batch["reference"],
            *(_or_none(batch[field]) for field in ("title", "company", "url")),
            *zip(*places, strict=True),
            *zip(*[pay[:3] if pay else _NO_PAY for pay in pays], strict=True),
            _or_none(batch["pay"]),
            employments,
            expiries,
            [html.encode() if text else None for html, text in shown],
            _details(batch),
            map(read_date, batch["posted"]),
        )
        return list(map(Posting._make, zip(*columns, strict=True)))

    def _drop_placeholders(self, batch: Batch) -> Dropped:
        dropped = {}
        for field in self._must_be_real.intersection(batch.given()):
            values = batch[field]
            for index in self._placeholders.among(values):
                dropped[index, field], values[index] = values[index], ""
        return dropped

    def _expiries(self, batch: Batch) -> list[date | None]:
        texts = batch["expires"]
        days = list(map(read_last_day, texts))
        for index, day in enumerate(days):
            if day and day < self._today:
                batch.note(index, "posting_expired", texts[index])
            elif not day and texts[index] and not _NO_END.search(texts[index]):
                batch.note(index, "expiry_unreadable", texts[index])
        return days

    def _check_wording(self, batch: Batch, terms: list[str], employments: list[str | None]) -> None:
        wording, names = self._wording, batch.joined(NAME_FIELDS)
        any_bad_name = wording.has_banned_word(fold("\n".join(names)))
        for index, suspect in enumerate(map(wording.is_suspect, terms)):
            if suspect or (any_bad_name and wording.has_banned_word(fold(names[index]))):
                batch.findings[index] += wording.check(
                    terms[index], fold(names[index]), batch["title"][index], employments[index]
                )
        for rule in self._custom:
            all_text = map("{}\n{}".format, terms, map(fold, names))
            texts = map(fold, batch.joined(rule.fields)) if rule.fields else all_text
            for index, finding in wording.check_custom(rule, texts):
                batch.findings[index].append(finding)

    def _check_conditions(self, batch: Batch, terms: list[str], employments: list[str | None]) -> None:
        unstated: dict[int, list[str]] = {}
        for field, is_stated, label in self._conditions:
            for index in batch.lacking(field):
                if not is_stated(terms[index]) and employments[index] != "freelance":
                    unstated.setdefault(index, []).append(label)
        for index, labels in unstated.items():
            batch.note(index, "conditions_unstated", ", ".join(labels))


def _tidy(batch: Batch) -> Sequence[str]:
    """Leave only plain text in the batch, and give the descriptions as safe HTML."""
    descriptions, texts = zip(*map(read_html, batch["description"]), strict=True)
    for field, values in batch.columns.items():
        if field not in ("reference", "description", *LINK_FIELDS):
            together = "".join(values)
            if "<" in together or "&" in together:
                values[:] = map(plain, values)
    batch["description"][:] = texts
    return descriptions


def _workplaces(batch: Batch, dropped: Dropped) -> list[Workplace]:
    places = list(map(read_workplace, *(batch[field] for field in PLACE_FIELDS)))
    batch["workplace"][:] = [place.text or "" for place in places]
    for index in batch.lacking("workplace"):
        if _FULLY_REMOTE.search(remote := batch["remote"][index]):
            batch["workplace"][index] = remote
        dropped[index, "workplace"] = " ".join(dropped.get((index, one), "") for one in PLACE_FIELDS).strip()
    for index, place in enumerate(places):
        if not place.city and place.text:
            batch.note(index, "workplace_unclear", place.text)
    return places


def _pays(batch: Batch, dropped: Dropped) -> list[Pay | None]:
    """Separate columns come before free text. Without text, they are written as text."""
    pays, texts, trials = [], batch["pay"], batch["trial_period"]
    for index, (text, unit, low, high) in enumerate(zip(*(batch[one] for one in PAY_FIELDS), strict=True)):
        pay = read_pay(text[:PAY_CHARACTERS])
        if low or high:
            joined = pay_text(unit or (pay.unit if pay else ""), low, high).strip()
            texts[index] = text = text or joined
            pay = read_pay(joined[:PAY_CHARACTERS]) or pay
        if text and not pay and unit:
            pay = read_pay(pay_text(unit, text, text)[:PAY_CHARACTERS])
        if text and not pay and promises_no_pay(text):
            dropped[index, "pay"], texts[index] = text, ""
        elif text and not pay:
            batch.note(index, "pay_unreadable", text)
        pays.append(_with_trial(pay, text, trials[index]) if pay and trials[index] else pay)
    return pays


def _with_trial(pay: Pay, text: str, trial: str) -> Pay:
    """スタンバイ has a field for the trial period, which may name a lower rate."""
    both = read_pay(f"{text[:PAY_CHARACTERS]}\n試用期間{trial[:PAY_CHARACTERS]}")
    return pay._replace(reduced=both.reduced, hourly=both.hourly) if both and both.unit == pay.unit else pay


def _employments(batch: Batch) -> list[str | None]:
    texts = batch["employment_type"]
    employments = list(map(employment_type, texts))
    for index, employment in enumerate(employments):
        if not employment and texts[index]:
            batch.note(index, "employment_type_unknown", texts[index])
    return employments


def _check_links(batch: Batch) -> None:
    """A link that a page could not safely use is dropped."""
    for field in LINK_FIELDS:
        links = batch[field]
        for index, link in enumerate(links if any(links) else ()):
            if link and not _URL.fullmatch(link):
                if not _LINKS.fullmatch(link):
                    links[index] = ""
                if not links[index] or field == "url":
                    batch.note(index, "url_invalid", link)


def _check_references(batch: Batch) -> None:
    for index, reference in enumerate(batch["reference"]):
        if not is_usable(reference):
            batch.note(index, "reference_unusable", reference)


def is_usable(reference: str) -> bool:
    """A spreadsheet turns a long number into 1.23457E+11, which many postings then share."""
    return len(reference) <= REFERENCE_CHARACTERS and not (
        "E+" in reference and re.fullmatch(r"[\d.]+E\+\d+", reference)
    )


def _details(batch: Batch) -> list[str]:
    details: list[dict[str, str]] = [{} for _ in range(batch.size)]
    for field in sorted(set(batch.given()) - COLUMN_FIELDS):
        for others, value in zip(details, batch[field], strict=True):
            if value:
                others[field] = value
    return list(map(bytes.decode, map(msgspec.json.encode, details)))


def _or_none(values: list[str]) -> list[str | None]:
    return [value or None for value in values]


def _label(field: str, lang: Lang) -> str:
    try:
        return phrase(f"feeds.field_{field}", lang)
    except KeyError:
        return field
