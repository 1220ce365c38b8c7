"""Writes a company's legal form out in full."""

import re

from pluto.findings import Finding
from pluto.mail.lists.words import AMBIGUOUS_FORMS, SHORT_FORMS, any_of
from pluto.text import compile_late, fold_width

FORM = any_of([*SHORT_FORMS, *AMBIGUOUS_FORMS])
BRACKETED = rf"[(（]\s?{FORM}\s?[)）]"  # (株)
HALF_BRACKETED = r"^[株有][)）]|[(（][株有]$"  # 株)架空, as banks write it
ONE_CHARACTER = "[㈱㈲㈳㈴㈶㈻㈾㊑㊒㍿]"
_ABBREVIATION = compile_late(f"{BRACKETED}|{HALF_BRACKETED}|{ONE_CHARACTER}")
_has_sign = re.compile(f"[()（）{ONE_CHARACTER[1:]}").search  # much quicker, and true of every abbreviation


def write_out(company: str, findings: list[Finding]) -> str:
    """(株)架空 → 株式会社架空. The form stays on its side. One with several meanings is left, with a warning."""
    if not _has_sign(company):
        return company
    written = _ABBREVIATION.sub(_in_full, company)
    if written != company:
        findings.append(Finding("legal_form_written_out", company, written))
    if _has_sign(written) and _ABBREVIATION.search(written):
        findings.append(Finding("legal_form_ambiguous", written))
    return written


def _in_full(match: re.Match[str]) -> str:
    form = fold_width(match[0]).strip("() ")
    return form if form in SHORT_FORMS.values() else SHORT_FORMS.get(form, match[0])
