"""What a finished document's summary says: whether all of it is shown, and how its OCR went."""

from collections.abc import Sequence, Set
from typing import Any

from pluto.documents.converter import Converted, DrawnPage
from pluto.findings import Fault, Finding, Lang, catalogue

OCR_STATES = ("not_installed", "failed", "off", "done")  # the first that any page has stands for all
MAX_FOUND = 300  # characters that a message quotes


def outcome(converted: Converted, pages: Sequence[DrawnPage], lang: Lang) -> dict[str, Any]:
    """The summary's fields. A converter has opened a stranger's file, so only codes of omissions are believed."""
    lacks = [Finding("preview_only")] * converted.preview_only
    lacks += [
        Finding(code, found[:MAX_FOUND])
        for code, found in dict(converted.omissions).items()
        if code.endswith("_not_shown") and code in catalogue()
    ]
    if unread := [str(number) for number, page in enumerate(pages, 1) if page.ocr == "failed"]:
        lacks.append(Finding("ocr_failed", ", ".join(unread)[:MAX_FOUND]))
    fields: dict[str, Any] = ocr_outcome({page.ocr for page in pages}, lang)
    if lacks:
        message = " ".join(lack.message(lang) for lack in lacks)
        codes = [lack.code for lack in lacks]
        fields |= {"status": "degraded", "code": codes[0], "message": message, "not_shown": codes}
    return fields


def ocr_outcome(states: Set[str | None], lang: Lang) -> dict[str, str]:
    """`ocr`, and `ocr_message` if the engine is missing, for pages or documents in these states."""
    state = next((state for state in OCR_STATES if state in states), None)
    if state == "not_installed":
        return {"ocr": state, "ocr_message": Fault("ocr_missing").message(lang)}
    return {"ocr": state} if state else {}
