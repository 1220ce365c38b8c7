"""A batch of records' fields → postings and their findings."""

import re
from collections.abc import Sequence
from datetime import date
from functools import partial

import msgspec

from pluto.feeds.enrich.dates import read_date, read_last_day
from pluto.feeds.enrich.employment import settle_freelance
from pluto.feeds.enrich.pay import Pay
from pluto.feeds.enrich.workplace import Workplace
from pluto.feeds.posting import LINK_FIELDS, PAY_FIELDS, PLACE_FIELDS, REFERENCE_CHARACTERS, REPEAT, Posting
from pluto.feeds.rules.batch import Batch
from pluto.feeds.rules.blanks import may_have_blank_link, may_have_blank_name
from pluto.feeds.rules.hidden import FLAG_FIELDS, HIDDEN, hidden_postings
from pluto.feeds.rules.placeholders import Placeholders
from pluto.feeds.rules.rulebook import MISSING, Rulebook
from pluto.feeds.rules.values import (
    PAY_CHARACTERS,
    SeveralPlaces,
    read_descriptions,
    read_employments,
    read_pays,
    read_places,
)
from pluto.feeds.rules.wage import BELOW, PERHAPS, UNPROTECTED, MinimumWage
from pluto.feeds.rules.wording import WordingRules
from pluto.findings import Finding, Lang, phrase
from pluto.text import fold_prose, fold_prose_each

# These have columns of their own, or are not stored. All other fields go into `details`.
COLUMN_FIELDS = {"reference", "title", "company", "url", "description", "posted", "expires"}
COLUMN_FIELDS |= {*PLACE_FIELDS, *PAY_FIELDS, *FLAG_FIELDS}
# Names, keys and addresses are not the posting's terms: 女性限定ジム株式会社 may hire anyone.
NAME_FIELDS = ("company", "store", "business")
NOT_TERMS = {
    "reference",
    "posted",
    "expires",
    *NAME_FIELDS,
    *LINK_FIELDS,
    *PLACE_FIELDS,
    *FLAG_FIELDS,
    *PAY_FIELDS[1:],
}
# FieldNames that are no running text, where 〇〇 is a blank even in quotes.
SHORT_FIELDS = ("reference", "company", "store", "workplace", *LINK_FIELDS)
# A bare value under such a name is read as the sentence that it stands for.
SENTENCES = {"age": "年齢:{}", "age_min": "年齢:{}歳以上", "age_max": "年齢:{}歳以下", "gender": "性別:{}"}

# The ranges of ASCII add nothing to what follows them, but are matched faster.
_URL = re.compile(r"(?i:https?)://[a-z\w-]++(?:\.[a-z\w-]++)++(?::\d+)?(?:[/?#][#-;?-~]*+[^\s<>\"]*+)?")
_LINKS = re.compile(r"(?i)(?:[\s,]*+https?://[^\s<>\"]++)+")
_NO_END = re.compile(r"無期限|随時|期限なし|0000-00-00")
_NO_PAY = (None, None, None)


class Judge:
    """Reads batches of postings and applies the rules to them."""

    def __init__(self, rules: Rulebook, today: date, lang: Lang) -> None:
        self.levels, self._today = rules.active_levels(), today
        self._required = [code.removeprefix(MISSING) for code in self.levels if code.startswith(MISSING)]
        self._must_be_real = {*self._required, *PLACE_FIELDS, "expires", "pay_min", "pay_max"}
        self._placeholders, self._wording = Placeholders(rules.placeholders), WordingRules(rules)
        self.wage = MinimumWage(today, rules.minimum_wages)
        self._conditions = [
            (
                field,
                list(map(fold_prose, words)),
                _label(field, lang),
            )
            for field, words in rules.conditions.items()
            if words
        ]
        self._custom = [rule for rule in rules.custom if rule.code in self.levels]

    def judge(self, batch: Batch) -> list[Posting]:
        """The postings. What the active rules find is left in `batch.findings`."""
        descriptions = read_descriptions(batch)
        self._drop_placeholders(batch)
        (places, several), pays = read_places(batch), read_pays(batch)
        for field in self._required:
            for index in batch.lacking(field):
                batch.note(index, MISSING + field, batch.dropped.get((index, field), ""))
        _check_references(batch)
        blanks = self._blanks_in_names(batch)
        _check_links(batch)
        expiries, employments, terms = self._expiries(batch), read_employments(batch), _terms(batch)
        perhaps_employed = _settle_freelancers(batch, terms, employments)
        self._check_wording(batch, terms, employments, blanks)
        self._check_conditions(batch, terms, employments)
        self._check_wages(batch, pays, places, several, [*employments], perhaps_employed, terms)
        for index, mark in hidden_postings(batch):
            batch.findings[index] = [Finding(HIDDEN, mark)]  # its other faults do not matter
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
            [html if text else None for html, text in shown],
            _details(batch, several),
            map(read_date, batch["posted"]),
        )
        return list(map(partial(tuple.__new__, Posting), zip(*columns, strict=True)))

    def _drop_placeholders(self, batch: Batch) -> None:
        for field in self._must_be_real.intersection(batch.given()):
            values = batch[field]
            for index in self._placeholders.among(values):
                batch.dropped[index, field], values[index] = values[index].replace(REPEAT, " "), ""
        for index in batch.containing(REPEAT, PLACE_FIELDS):
            for field in PLACE_FIELDS:
                parts = batch[field][index].split(REPEAT)
                for place in self._placeholders.among(parts):
                    parts[place] = ""
                batch[field][index] = REPEAT.join(parts)

    def _blanks_in_names(self, batch: Batch) -> dict[int, str]:
        """By index, a template's blank in a field that is not among the terms."""
        blanks: dict[int, str] = {}
        for field in (*SHORT_FIELDS, "business", "title"):
            values = batch[field]
            may_have_blank = may_have_blank_link if field in LINK_FIELDS else may_have_blank_name
            if any(values) and may_have_blank("\n".join(values)):
                for index, value in enumerate(map(fold_prose, values)):
                    prose = field == "business" or (field == "title" and "「" in value)
                    if blank := self._wording.blank_in(value, prose=prose, link=field in LINK_FIELDS):
                        blanks.setdefault(index, blank)
        return blanks

    def _expiries(self, batch: Batch) -> list[date | None]:
        texts = batch["expires"]
        days = list(map(read_last_day, texts))
        for index, day in enumerate(days if any(texts) else ()):
            if day and day < self._today:
                batch.note(index, "posting_expired", texts[index])
            elif not day and texts[index] and not _NO_END.search(texts[index]):
                batch.note(index, "expiry_unreadable", texts[index])
        return days

    def _check_wording(
        self, batch: Batch, terms: list[str], employments: list[str | None], blanks: dict[int, str]
    ) -> None:
        wording, names = self._wording, batch.joined(field for field in NAME_FIELDS if any(batch[field]))
        any_bad_name = wording.has_banned_word(fold_prose("\n".join(names)))
        for index, suspect in enumerate(map(wording.is_suspect, terms)):
            if suspect or (any_bad_name and wording.has_banned_word(fold_prose(names[index]))):
                name, title = fold_prose(names[index]), fold_prose(batch["title"][index])
                rules = wording.hinted_rules(terms[index], suspect)
                batch.findings[index] += wording.check(rules, terms[index], name, title, employments[index])
                if "blank" in rules and (blank := wording.blank_in(terms[index], prose=True)):
                    blanks.setdefault(index, blank)
        for index, blank in blanks.items():
            batch.note(index, "template_blank", blank)
        for rule in self._custom:
            all_text = map("{}\n{}".format, terms, map(fold_prose, names))
            texts = map(fold_prose, batch.joined(rule.fields)) if rule.fields else all_text
            for index, finding in wording.check_custom(rule, texts):
                batch.findings[index].append(finding)

    def _check_conditions(self, batch: Batch, terms: list[str], employments: list[str | None]) -> None:
        unstated: dict[int, list[str]] = {}
        for field, words, label in self._conditions:
            lacking = batch.lacking(field)
            for word in words:
                lacking = [index for index in lacking if word not in terms[index]]
            for index in lacking:
                if employments[index] != "freelance":
                    unstated.setdefault(index, []).append(label)
        for index, labels in unstated.items():
            batch.note(index, "conditions_unstated", ", ".join(labels))

    def _check_wages(
        self,
        batch: Batch,
        pays: list[Pay | None],
        places: list[Workplace],
        several: SeveralPlaces,
        employments: list[str | None],
        perhaps_employed: set[int],
        terms: list[str],
    ) -> None:
        wage, prefectures = self.wage, [place.prefecture for place in places]
        for index in perhaps_employed:
            employments[index] = None
        for index, short in enumerate(map(wage.check, pays, prefectures, employments, terms)):
            if index in several:
                text = batch["pay"][index][:PAY_CHARACTERS]
                short = wage.check_places(pays[index], text, several[index], employments[index], terms[index])
            if short:
                is_doubtful = index in perhaps_employed and short.code == BELOW
                batch.findings[index].append(short._replace(code=PERHAPS) if is_doubtful else short)
        for index, pay in enumerate(pays if wage.outdated else ()):
            stale = [
                one.prefecture
                for one in several.get(index, [places[index]])
                if one.prefecture in wage.outdated
            ]
            if stale and pay and employments[index] not in UNPROTECTED:
                batch.note(index, "minimum_wage_outdated", stale[0] or "")


def _terms(batch: Batch) -> list[str]:
    """For each posting, the folded text that states its terms."""
    fields = sorted(set(batch.given()) - NOT_TERMS)
    sentences = {
        field: list(map(partial(_sentence, field), batch[field])) for field in SENTENCES.keys() & fields
    }
    return fold_prose_each(Batch(batch.columns | sentences, batch.size).joined(fields))


def _sentence(field: str, value: str) -> str:
    if field in ("age_min", "age_max"):
        value = value.removesuffix("歳")
        if not value.isdecimal():
            return value
    return value and SENTENCES[field].format(value)


def _settle_freelancers(batch: Batch, terms: list[str], employments: list[str | None]) -> set[int]:
    """Correct the type of those whose text shows employment. The answer has those that remain in doubt."""
    in_doubt = set()
    for index, employment in enumerate(employments if "freelance" in employments else ()):
        if employment == "freelance":
            written = batch["employment_type"][index]
            employments[index], may_be_employed = settle_freelance(
                written, terms[index].replace(written, "", 1)
            )
            if may_be_employed:
                in_doubt.add(index)
    return in_doubt


def _check_links(batch: Batch) -> None:
    """A link that a page could not safely use is dropped."""
    for field in LINK_FIELDS:
        links = batch[field]
        for index, link in enumerate(links if any(links) and not all(map(_URL.fullmatch, links)) else ()):
            if link and not _URL.fullmatch(link):
                if not _LINKS.fullmatch(link):
                    links[index] = ""
                if not links[index] or field == "url":
                    batch.note(index, "url_invalid", link)


def _check_references(batch: Batch) -> None:
    references = batch["reference"]
    any_odd = max(map(len, references)) > REFERENCE_CHARACTERS or "E+" in "".join(references)
    for index, reference in enumerate(references if any_odd else ()):
        if not is_usable(reference):
            batch.note(index, "reference_unusable", reference)


def is_usable(reference: str) -> bool:
    """A spreadsheet turns a long number into 1.23457E+11, which many postings then share."""
    return len(reference) <= REFERENCE_CHARACTERS and not (
        "E+" in reference and re.fullmatch(r"[\d.]+E\+\d+", reference)
    )


def _details(batch: Batch, several: SeveralPlaces) -> list[str]:
    """Each posting's other fields as JSON. Many postings have the same."""
    fields = sorted(set(batch.given()) - COLUMN_FIELDS)
    rows = list(zip(*(batch[field] for field in fields), strict=True)) or [()] * batch.size

    def as_json(row: tuple[str, ...], **more: object) -> str:
        return msgspec.json.encode(
            {name: one for name, one in zip(fields, row, strict=True) if one} | more
        ).decode()

    details = list(map({row: as_json(row) for row in set(rows)}.__getitem__, rows))
    for index, places in several.items():
        details[index] = as_json(rows[index], workplaces=[place._asdict() for place in places])
    return details


def _or_none(values: list[str]) -> Sequence[str | None]:
    return values if all(values) else [value or None for value in values]


def _label(field: str, lang: Lang) -> str:
    try:
        return phrase(f"feeds.field_{field}", lang)
    except KeyError:
        return field
