"""The words around a match, which say whom it is about."""

import re

REACH = 40  # characters on either side
_BEFORE = re.compile(r"[^\n。!?♪★☆◆■●◎※]*\Z")
_AFTER = re.compile(r"[^\n。!?♪★☆◆■●◎※]*")


def around(found: re.Match[str]) -> tuple[str, str]:
    """The rest of the sentence, before and after."""
    text, (start, end) = found.string, found.span()
    before, after = _BEFORE.search(text, max(0, start - REACH), start), _AFTER.match(text, end, end + REACH)
    assert before
    assert after
    return before[0], after[0]
