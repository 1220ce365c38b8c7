"""Tells a fault of the machine from a tenant's bad input, and keeps the machine's paths from the tenant."""

import mmap
import re
import sys
from pathlib import Path

from pluto.findings import Fault, Problem, as_problem, is_machines_fault

SPARE_BYTES = 64 << 20  # more than a font needs. With less to spare, a reader's verdict is not believed.
INSTALLED = (f"{sys.prefix}/", f"{Path(__file__).parents[1]}/", "/share/fonts/")
# Prefixes of the codes that only the operator can act on. Such a job counts as failed, so it keeps its source.
FOR_OPERATORS = (
    *("internal_error", "system_error", "out_of_memory", "input_unreadable", "postal_data_"),
    *("sandbox_failed", "feed_database_", "rules_", "setting_"),
    *("storage_rejected", "storage_unlistable", "storage_credentials"),
)
FOLDERS = re.compile(r"(?<![\w:/<.])(/[^\s/]+)/(?:[^\s/]+/)*")  # /srv/pluto/ of /srv/pluto/list.csv


def blame(error: Exception) -> Problem:
    """The error as a problem. It is a `Fault` if the machine caused it, though a reader blamed the input."""
    problem = as_problem(error)
    if isinstance(problem, Fault):
        return problem
    cause: BaseException = error
    while isinstance(earlier := cause.__cause__ or cause.__context__, Exception):  # `from None` only hides it
        # The service has stored every file that it reads, so it must be able to open them.
        if is_machines_fault(earlier) or isinstance(earlier, PermissionError):
            return as_problem(earlier)
        cause = earlier
    if is_short_of_memory():  # HarfBuzz, PDFium and others then report an empty or damaged file
        return Fault("out_of_memory")
    named = [text for text in problem.values.values() if "/files/" not in text]  # a home may lie anywhere
    is_ours = any(folder in text for text in named for folder in INSTALLED)
    if is_ours and problem.code.endswith("_unreadable"):
        return Fault("system_error", cause=problem.code)
    return problem


def is_short_of_memory() -> bool:
    try:
        mmap.mmap(-1, SPARE_BYTES, mmap.MAP_PRIVATE).close()
    except (OSError, MemoryError):
        return True
    return False


def for_tenant(problem: Problem, home: Path, job: str, stage: str) -> Problem:
    """The problem without advice for someone at a terminal, and with files named as the tenant named them."""
    if problem.code.startswith(FOR_OPERATORS):
        return Fault("stage_failed", stage=stage, cause=problem.code)
    # The hidden folder is that of a local copy of a file in a bucket.
    ours = rf"(?:{re.escape(str(home))})?/\S*/"
    inputs, others = rf"{ours}{job}/files/(\.[0-9a-f]{{32}}/)?", rf"{re.escape(str(home))}/(\S*/)?"

    def without_folders(text: str) -> str:
        text = re.sub(others, "", re.sub(inputs, "", text))
        return FOLDERS.sub(lambda found: "" if found[1][1:] in _top_folders() else found[0], text)

    values = {key: without_folders(text) for key, text in problem.values.items()}
    return type(problem)(problem.code, **values)


def _top_folders() -> set[str]:
    return {path.name for path in Path("/").iterdir()}
