"""The words around a match, which say whom it is about."""

import re

REACH = 40  # characters on either side
# What follows those who are turned away: の方のご応募はお断りします.
UNWANTED = (
    r"(?:の方|の人)?(?:から)?[はの]?(?:ご?応募|採用)?[はを]?"
    r"(?:不可|NG|お断り|ご遠慮|対象外|(?<=応募|採用|募[はを])(?:でき|出来|いただけ|頂け|し|受け?付け)(?:てい|ており)?ません)"
)
_BEFORE = re.compile(r"[^\n。!?♪★☆◆■●◎※]*\Z")
_AFTER = re.compile(r"[^\n。!?♪★☆◆■●◎※]*")


def around(found: re.Match[str]) -> tuple[str, str]:
    """The rest of the sentence, before and after."""
    text, (start, end) = found.string, found.span()
    before, after = _BEFORE.search(text, max(0, start - REACH), start), _AFTER.match(text, end, end + REACH)
    assert before
    assert after
    return before[0], after[0]
