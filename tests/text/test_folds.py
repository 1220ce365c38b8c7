"""The fold for long text against the plain one."""

import random

from pluto.text import fold_prose, fold_width


def test_the_fold_for_prose_is_the_fold_of_widths():
    chance = random.Random(1)
    forms = [chr(code) for code in range(0xFF01, 0xFFA0)]
    for _ in range(500):
        text = "".join(chance.choices([*forms, *"求人 a1。　￥", "ｶﾞ", "ハ\u3099"], k=chance.randrange(60)))
        assert fold_width(fold_prose(text)) == fold_width(text)
        if "ﾞ" not in text and "ﾟ" not in text:  # which may follow a full-width kana, and then stay apart
            assert fold_prose(text) == fold_width(text)
