"""Shows two texts with what differs between them marked."""

from difflib import SequenceMatcher

from pluto.studio.widgets import box, text
from pluto.text import fold_width

LONGEST = 300


def difference(own: str, other: str, mark: str) -> None:
    """`own`, with the class `mark` on what `other` does not have. Width alone is no difference."""
    own = own[:LONGEST]
    ours, theirs = (
        [fold_width(character).replace("ー", "-").replace("−", "-") for character in one]
        for one in (own, other[:LONGEST])
    )
    with box("difference"):
        for kind, start, end, _, _ in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
            if part := own[start:end]:
                text(part, "" if kind == "equal" or part.isspace() else mark)


def pointed_out(whole: str, part: str) -> None:
    """`whole`, with `part` marked in it."""
    before, found, after = (
        whole[:LONGEST].partition(part) if part and part != whole else (whole[:LONGEST], "", "")
    )
    with box("difference"):
        for piece, classes in ((before, ""), (found, "marked"), (after, "")):
            text(piece, classes)
