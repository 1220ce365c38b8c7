"""Notices a postal-code column that has slipped by a row against the addresses."""

import re
from collections.abc import Sequence

from pluto.mail.postage.presort import PLAIN_LOT

NOT_DIGITS = re.compile(r"\D")
RUN = 3  # one neighbour's code can be chance in a sorted list; three in a row are not


def written_code(text: str) -> int:
    """The code as a number, or 0 if it cannot be one."""
    digits = NOT_DIGITS.sub("", text)
    return int(digits) if 0 < len(digits) <= 7 else 0


def first_slip(replaced: Sequence[tuple[int, int]], sort_keys: Sequence[int]) -> int | None:
    """The position from which rows carry the code of their neighbour's address.

    `replaced` has the position, and the code that the list gave, of each row whose code was changed.
    """
    for step in (-1, 1):
        run: list[int] = []
        for position, written in replaced:
            if 0 <= position + step < len(sort_keys) and sort_keys[position + step] % PLAIN_LOT == written:
                run.append(position)
                if len(run) == RUN:
                    return run[0]
            else:
                run.clear()
    return None
