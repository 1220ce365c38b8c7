"""The fold for long text against the plain one."""

import random

from pluto.text import fold_prose, fold_prose_each, fold_width


def test_the_fold_for_prose_is_the_fold_of_widths():
    chance = random.Random(1)
    forms = [chr(code) for code in range(0xFF01, 0xFFA0)]
    for _ in range(500):
        text = "".join(chance.choices([*forms, *"求人 a1。　￥", "ｶﾞ", "ハ\u3099"], k=chance.randrange(60)))
        assert fold_width(fold_prose(text)) == fold_width(text)
        if "ﾞ" not in text and "ﾟ" not in text:  # which may follow a full-width kana, and then stay apart
            assert fold_prose(text) == fold_width(text)


def test_many_texts_at_once_fold_as_each_would(monkeypatch):
    monkeypatch.setattr("pluto.text.folds.SAMPLE_CHARACTERS", 10)
    chance = random.Random(1)
    letters = [*"求人ハ a１２（）～〜　￥ｶｷ\0\u200b\u3099𠮷", "ｶﾞ"]
    for _ in range(2000):
        some = chance.sample(letters, 6)
        texts = ["".join(chance.choices(some, k=chance.randrange(8))) for _ in range(chance.randint(1, 5))]
        assert fold_prose_each(texts) == list(map(fold_prose, texts))
