"""Brings the many shapes of schema.org's JobPosting to the one whose names fields.toml lists."""

import re

from pluto.feeds.posting import REPEAT
from pluto.feeds.reading.fields import fold_name
from pluto.feeds.reading.values import NamedTexts

_PREFIX = re.compile(r"schema:|https?://schema\.org/")
_FIGURES = re.compile(rf"[\d,.{REPEAT}]+")


def short_name(name: str) -> str:
    """title, for schema:title."""
    return _PREFIX.sub("", name) if ":" in name else name


def is_job_posting(kind: str) -> bool:
    """Whether an `@type`, or a list of them, says JobPosting."""
    return "jobposting" in fold_name(kind)


def normalise(values: NamedTexts) -> NamedTexts:
    for name in ("baseSalary", "baseSalary.value", "baseSalary.value.value"):
        if _FIGURES.fullmatch(exact := values.get(name, "")):
            _exact_pay(values, exact)
            del values[name]
    for name in ("identifier", "identifier.value"):
        if name in values:
            values[name] = next(filter(None, values[name].split(REPEAT)), "")
    if not is_job_posting(values.get("@type", "")):
        return values
    if "name" in values and not values.get("title"):
        values["title"] = values.pop("name")
    pages = (values.get(name, "") for name in ("url", "mainEntityOfPage", "mainEntityOfPage.@id", "@id"))
    values["url"] = next((page for page in pages if page.startswith("http")), values.get("url", ""))
    values["@id"] = values.get("@id") or values["url"]  # `identifier` is optional
    if not any(name.startswith("jobLocation.address") for name in values):
        values.setdefault("jobLocation", values.pop("jobLocation.name", ""))
    return values


def _exact_pay(values: NamedTexts, exact: str) -> None:
    """One figure is both ends of the range, except where an end is given too."""
    figures = exact.split(REPEAT)
    ends = [
        values.pop(f"baseSalary.value.{end}", "") or values.pop(f"baseSalary.{end}", "")
        for end in ("minValue", "maxValue")
    ]
    lows, highs = ([*end.split(REPEAT), *[""] * len(figures)] for end in ends)
    values["baseSalary.value.minValue"] = REPEAT.join(
        low or one for one, low in zip(figures, lows, strict=False)
    )
    values["baseSalary.value.maxValue"] = REPEAT.join(
        high or ("" if low else one) for one, low, high in zip(figures, lows, highs, strict=False)
    )
