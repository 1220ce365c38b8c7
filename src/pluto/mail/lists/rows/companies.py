"""Writes a company's legal form out in full."""

import re
import unicodedata

from pluto.findings import Finding
from pluto.mail.lists.words import AMBIGUOUS_FORMS, SHORT_FORMS, any_of

FORM = any_of([*SHORT_FORMS, *AMBIGUOUS_FORMS])
BRACKETED = rf"[(（]\s?{FORM}\s?[)）]"  # (株)
HALF_BRACKETED = r"^[株有][)）]|[(（][株有]$"  # 株)架空, as banks write it
ONE_CHARACTER = "[㈱㈲㈳㈴㈶㈻㈾㊑㊒㍿]"
_ABBREVIATION = re.compile(f"{BRACKETED}|{HALF_BRACKETED}|{ONE_CHARACTER}")


def write_out(company: str, findings: list[Finding]) -> str:
    """The form stays on its own side of the name. One that has several meanings is left, with a warning."""
    if not _ABBREVIATION.search(company):
        return company
    written = _ABBREVIATION.sub(_in_full, company)
    if written != company:
        findings.append(Finding("legal_form_written_out", company, written))
    if _ABBREVIATION.search(written):
        findings.append(Finding("legal_form_ambiguous", written))
    return written


def _in_full(match: re.Match[str]) -> str:
    form = unicodedata.normalize("NFKC", match[0]).strip("() ")
    return form if form in SHORT_FORMS.values() else SHORT_FORMS.get(form, match[0])
