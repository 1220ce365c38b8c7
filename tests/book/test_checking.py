import pytest

from pluto.book import checking
from tests.book.conftest import codes, standing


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
