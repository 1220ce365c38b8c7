"""Reads a batch's descriptions, workplaces, pay and employment types, and notes what cannot be read."""

import re
from collections.abc import Sequence

from pluto.feeds.enrich.currency import is_yen
from pluto.feeds.enrich.employment import employment_type
from pluto.feeds.enrich.markup import plain, read_html
from pluto.feeds.enrich.pay import Pay, currency_of, pay_text, read_pay
from pluto.feeds.enrich.several_places import may_list, read_workplaces
from pluto.feeds.enrich.workplace import Workplace, read_workplace
from pluto.feeds.posting import LINK_FIELDS, PAY_FIELDS, PLACE_FIELDS, REPEAT
from pluto.feeds.rules.batch import Batch
from pluto.feeds.rules.placeholders import promises_no_pay
from pluto.text import fold_prose

PAY_CHARACTERS = 2000  # the rate stands first, and what is read is cached
_FULLY_REMOTE = re.compile(r"(?i)full|telecommute|^remote|フル|完全")

SeveralPlaces = dict[int, list[Workplace]]  # by the index of each posting that has more than one


def read_descriptions(batch: Batch) -> Sequence[bytes]:
    """The descriptions as safe HTML, in UTF-8. Only plain text is left in the batch."""
    descriptions, texts = zip(*map(read_html, batch["description"]), strict=True)
    for field, values in batch.columns.items():
        if field not in ("reference", "description", *LINK_FIELDS):
            together = "".join(values)
            if "<" in together or "&" in together:
                values[:] = (REPEAT.join(map(plain, value.split(REPEAT))) for value in values)
    batch["description"][:] = texts
    return descriptions


def read_places(batch: Batch) -> tuple[list[Workplace], SeveralPlaces]:
    """Each posting's first place, with the text of all, and the places of those that have several."""
    columns, several = [batch[field] for field in PLACE_FIELDS], {}
    places = list(map(read_workplace, *columns))
    repeats = batch.containing(REPEAT, PLACE_FIELDS)
    for index, (place, street, whole) in enumerate(
        zip(places, batch["street"], batch["workplace"], strict=True)
    ):
        if index in repeats or (street and whole) or (place.text and may_list(place.text)):
            each, text = read_workplaces(*(column[index].split(REPEAT) for column in columns))
            places[index] = each[0]._replace(text=text or None)
            if len(each) > 1:
                several[index] = each
    batch["workplace"][:] = [place.text or "" for place in places]
    for index in batch.lacking("workplace"):
        if _FULLY_REMOTE.search(remote := batch["remote"][index]):
            batch["workplace"][index] = remote
        dropped = (batch.dropped.get((index, field), "") for field in PLACE_FIELDS)
        batch.dropped[index, "workplace"] = " ".join(dropped).strip()
    for index, place in enumerate(places):
        if not place.city and place.text:
            batch.note(index, "workplace_unclear", place.text)
        elif index in several and (unclear := [one.text or "" for one in several[index] if not one.city]):
            batch.note(index, "workplace_unclear", unclear[0])
    return places, several


def read_pays(batch: Batch) -> list[Pay | None]:
    """Each posting's pay in yen. Separate columns come before free text; without text, they are written as text."""
    texts, trials = batch["pay"], batch["trial_period"]
    pays = [read_pay(text[:PAY_CHARACTERS]) for text in texts]
    is_all_text = not any(any(batch[field]) for field in (*PAY_FIELDS[1:], "trial_period"))
    for index, pay in enumerate(() if is_all_text and all(pays) else pays):
        if not (pay and is_all_text):
            pay = _read_any_pay(batch, index, pay)
            pays[index] = _with_trial(pay, texts[index], trials[index]) if pay and trials[index] else pay
    return pays


def _read_any_pay(batch: Batch, index: int, pay: Pay | None) -> Pay | None:
    text, units, lows, highs, currencies = (batch[field][index] for field in PAY_FIELDS)
    foreign = [one for one in currencies.split(REPEAT) if not is_yen(fold_prose(one))]
    currency, unit = foreign[0] if foreign else currency_of(text[:PAY_CHARACTERS]), units.partition(REPEAT)[0]
    if lows or highs:
        joined = _rates_as_text(units or (pay.unit if pay else ""), lows, highs)
        text = text or (f"{joined} {currency}" if currency else joined)
        currency = currency or currency_of(joined[:PAY_CHARACTERS])
        pay = read_pay(joined[:PAY_CHARACTERS]) or pay
    if text and not pay and unit:
        joined = pay_text(unit, text, text)[:PAY_CHARACTERS]
        pay, currency = read_pay(joined), currency or currency_of(joined)
    batch["pay"][index] = text
    if text and currency:
        batch.note(index, "pay_foreign_currency", text if currency in text else f"{text} {currency}")
        batch["pay"][index] = text if currency in fold_prose(text) else f"{text} {currency}"
        return None
    if text and not pay and promises_no_pay(text):
        batch.dropped[index, "pay"], batch["pay"][index] = text, ""
    elif text and not pay:
        batch.note(index, "pay_unreadable", text)
    return pay


def _rates_as_text(*columns: str) -> str:
    """A line for each rate. A field that is given once holds for all."""
    parts = [column.split(REPEAT) for column in columns]
    count = max(map(len, parts))
    rates = zip(
        *(one * count if len(one) == 1 else one + [""] * (count - len(one)) for one in parts), strict=True
    )
    return "\n".join(pay_text(*rate).strip() for rate in rates if any(rate[1:]))


def _with_trial(pay: Pay, text: str, trial: str) -> Pay:
    """スタンバイ has a field for the trial period, which may name a lower rate."""
    both = read_pay(f"{text[:PAY_CHARACTERS]}\n試用期間{trial[:PAY_CHARACTERS]}")
    return pay._replace(reduced=both.reduced, hourly=both.hourly) if both and both.unit == pay.unit else pay


def read_employments(batch: Batch) -> list[str | None]:
    texts = batch["employment_type"]
    employments = list(map(employment_type, texts))
    for index, employment in enumerate(() if all(employments) else employments):
        if not employment and texts[index]:
            batch.note(index, "employment_type_unknown", texts[index])
    return employments
