import random
from io import BytesIO

import pytest
from PIL import Image

from pluto.book import checking
from tests.book.conftest import HEADER, TARO, codes, standing


def verdicts(book):
    return [
        sorted(book.database.rows(f"SELECT * FROM {table}"), key=repr) for table in ("checks", "findings")
    ]


def forget(book):
    for sql in (
        "DELETE FROM checks",
        "DELETE FROM findings",
        "UPDATE state SET value = '' WHERE id = 'checked_with'",
    ):
        book.database.run(sql)


def test_a_second_process_gives_the_same_verdicts_and_an_interrupted_check_goes_on(sample, monkeypatch):
    def stop(done, total):
        raise InterruptedError

    alone = verdicts(sample)
    monkeypatch.setattr(checking, "BATCH", 5)
    forget(sample)
    with pytest.raises(InterruptedError):
        sample.checks.refresh(stop)
    assert sample.checks.pending() == 19

    monkeypatch.setattr(checking, "WORTH_A_PROCESS", 1)
    monkeypatch.setattr(checking, "usable_cores", lambda: 2)
    sample.checks.refresh()
    assert verdicts(sample) == alone


def test_a_change_of_design_checks_everybody_again(sample):
    sample.designs.update(1, {"element": [{"box": [20, 60, 6, 4], "side": "back", "text": "{メモ}"}]})

    assert sample.checks.pending() == 24
    assert "text_too_long" in codes(sample, 11)
    assert standing(sample, 1) == "printed"


def picture(size):
    Image.new("L", size).save(png := BytesIO(), "PNG")
    return png.getvalue()


def test_a_change_that_can_alter_no_finding_checks_only_the_adjusted(sample):
    sample.designs.adjust(1, 3, {"name": {"x": 1}})
    sample.checks.refresh()
    for change in (
        {"sender_name": "見本 二郎", "sender_contact": "03-0000-0000"},
        {"code_offset_x": 1.5},
        {"back": sample.files.add("back.png", picture((10, 15)))},
        {"element": [{"box": [20, 60, 60, 20], "side": "back", "text": "謹賀新年"}]},
    ):
        sample.designs.update(1, change)
        assert (sample.checks.pending(), sample.checks.tools().fault) == (1, None)
        sample.checks.refresh()


def test_after_any_change_of_design_the_verdicts_are_those_of_a_whole_check(book_of):
    book = book_of(
        [*HEADER, "写真"],
        *(
            [TARO[0], f"{TARO[1]} {'架空ハイツ' * times}", "架空 " + "太郎" * times, "a.png"]
            for times in range(1, 12)
        ),
    )
    book.designs.adjust(1, 1, {"name": {"x": -25}})
    choices = {
        "sender_name": ["見本 一郎"],
        "sender_side": ["back"],
        "boxes": [{"recipient": "50,30,40,60"}, {"sender": "8,60,45,55"}],
        "barcode": [True],
        "marks": [["親展"]],
        "text": ["{氏名}" * 9, "謹賀新年"],
        "direction": ["horizontal"],
        "code_style": ["line"],
        "code_offset_y": [20],
        "element": [
            [{"box": [30, 40, 50, 40], "text": "謹賀新年" * 9, "side": side}] for side in ("front", "back")
        ] + [[{"box": [20, 60, 20, 20], "side": "back", "image": "{写真}"}]],
    }  # fmt: skip
    changes = [{key: value} for key, values in choices.items() for value in (*values, *values, None)]
    dice, outcomes = random.Random(1), set()
    for change in dice.sample(changes, len(changes)):
        book.designs.update(1, change)
        if dice.random() < 0.3:
            book.files.add("a.png", picture((dice.randrange(1, 99),) * 2), replace=True)
        book.checks.refresh()
        kept = verdicts(book)
        forget(book)
        book.checks.refresh()
        assert kept == verdicts(book), change
        outcomes.add(repr(kept))
    assert len(outcomes) > 5


def test_a_check_of_many_that_stops_after_its_last_batch_still_finds_duplicates(book_of, monkeypatch):
    def stop(done, total):
        raise InterruptedError

    her = ["見本 花子", "06-0000-0000"]
    book = book_of(
        [*HEADER, "電話番号", "DM不可"],
        [*TARO, "", ""],
        [*TARO, "", ""],
        ["530-0001", "大阪府大阪市北区梅田1-2-3", *her, "○"],
        [*TARO[:2], *her, ""],
    )
    one_by_one = verdicts(book)
    assert (codes(book, 2), standing(book, 4)) == (["duplicate"], "opted_out")

    monkeypatch.setattr(checking, "BATCH", 2)
    forget(book)
    with pytest.raises(InterruptedError):
        book.checks.refresh(lambda done, total: done == total and stop(done, total))
    assert book.checks.pending()
    book.checks.refresh()
    assert verdicts(book) == one_by_one
    book.people.delete([3])
    assert standing(book, 4) == "printed"
