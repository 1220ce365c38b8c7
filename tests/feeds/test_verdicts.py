"""A record that is sent again is not judged again, and the result is as if it were."""

import random
import sqlite3
from contextlib import closing

import pytest

from pluto.feeds.stages.judging import RecordJudge
from tests.feeds.samples import Board, json_lines, posting, postings, table, xml

CHANGES = [
    *({} for _ in range(6)),
    {"title": "店長"},
    {"title": "女性歓迎"},
    {"salary": "時給1,250円"},
    {"expdate": "2026-10-01"},
    {"expdate": "2026-09-29"},
    {"hidden": "1"},
    {"description": "<date>2026-01-01</date>検品"},
    {"description": "<date>2026-01-02</date>検品"},
]


@pytest.fixture
def judged_rows(monkeypatch):
    rows, original = [], RecordJudge.judge

    def counting(self, records, names):
        rows.extend(record.row for record in records)
        return original(self, records, names)

    monkeypatch.setattr(RecordJudge, "judge", counting)
    return rows


@pytest.mark.parametrize("write", [xml, table, json_lines])
def test_only_what_changed_is_judged_whatever_the_order_and_the_time_of_export(board, judged_rows, write):
    board.send(write([posting(number, date="2026-12-24 03:00:00") for number in range(5)]))
    judged_rows.clear()
    again = [posting(number, date="2026-12-25 03:00:01") for number in reversed(range(5))]
    again[1]["title"] = "店長"
    summary = board.send(write(again))
    assert (summary.changed, summary.unchanged, len(judged_rows)) == (1, 4, 1)


def test_expiry_wages_and_rules_reach_unchanged_postings(any_board):
    feed = [
        posting(1, expdate="2026-09-29"),
        posting(2, salary="時給1,250円"),
        posting(3, title="MLM"),
        *postings(4, 5),
    ]
    steps = [{"today": "2026-09-29"}, {"today": "2026-09-30"}, {"today": "2026-10-01"}]
    steps += [{"rules": any_board.file('banned_words = ["MLM"]')}, {"today": "2026-09-29"}]
    for options, live in zip(steps, ["12345", "2345", "345", "45", "12345"], strict=True):
        any_board.send(feed, **options)
        assert "".join(any_board.live()) == live


@pytest.mark.parametrize(("seed", "write"), [(1, xml), (2, table), (3, json_lines)])
def test_remembering_never_changes_a_result(board, seed, write):
    (board.folder / "plain").mkdir()
    forgetful, chance = (
        Board(board.folder / "plain", f"sqlite:///{board.folder}/plain/jobs.db"),
        random.Random(seed),
    )
    empty = {"expdate": "", "hidden": "", "unknown": "x"}
    changes = [chance.choice(CHANGES) for _ in range(30)]
    for day in range(6):
        for index in chance.sample(range(30), 4):
            changes[index] = chance.choice(CHANGES)
        feed = [
            posting(number % 27, **empty | {"date": f"2026-09-0{day + 1}"} | one)
            for number, one in enumerate(changes)
        ]
        feed = chance.sample(feed, 28)
        options = {"today": ["2026-09-29", "2026-09-30", "2026-10-01"][day // 2], "allow_shrink": True}
        options |= {"partial": day == 2, "block_rows": chance.choice([7, 100]), "workers": 1}
        results = [
            (
                one.send(write(feed), **options),
                (one.out / "findings.csv").read_bytes(),
                one.changes(),
                one.live(),
            )
            for one in (board, forgetful)
        ]
        assert results[0] == results[1]
        with closing(sqlite3.connect(forgetful.folder / "jobs.db")) as database, database:
            database.execute("DELETE FROM feed_verdicts")


def test_a_remembered_posting_that_another_feed_has_changed_is_restored(board):
    board.send(postings(1, 2))
    board.send([posting(1, title="店長")], partial=True)
    assert (board.send(postings(1, 2)).changed, board.live()["1"]["title"]) == (1, "販売スタッフ")
