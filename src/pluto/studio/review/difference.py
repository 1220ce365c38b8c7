"""Shows two texts with what differs between them marked."""

import re
from difflib import SequenceMatcher

from pluto.studio.widgets import box, text
from pluto.text import fold_width

LONGEST = 300
_UNITS = re.compile(r"\d+(?:[-/－ー−]\d+)*|.", re.DOTALL)  # a code or a lot differs as a whole


def difference(own: str, other: str, mark: str) -> None:
    """`own`, with the class `mark` on what `other` does not have. Width alone is no difference."""
    ours, theirs = (_UNITS.findall(one[:LONGEST]) for one in (own, other))
    matcher = SequenceMatcher(None, list(map(_folded, ours)), list(map(_folded, theirs)), autojunk=False)
    with box("difference"):
        for kind, start, end, _, _ in matcher.get_opcodes():
            if part := "".join(ours[start:end]):
                text(part, "" if kind == "equal" or part.isspace() else mark)


def _folded(unit: str) -> str:
    return re.sub("[ー−]", "-", fold_width(unit))


def pointed_out(whole: str, part: str) -> None:
    """`whole`, with `part` marked in it."""
    before, found, after = (
        whole[:LONGEST].partition(part) if part and part != whole else (whole[:LONGEST], "", "")
    )
    with box("difference"):
        for piece, classes in ((before, ""), (found, "marked"), (after, "")):
            text(piece, classes)
