"""What readers see, on SQLite and PostgreSQL, however the stages run."""

import json
import multiprocessing
import os
import signal
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from pluto.feeds import FEEDS, FeedsContext, FeedSettings, FeedTicket
from pluto.feeds.database import pending
from pluto.feeds.database.connection import FeedDatabase, migrate
from pluto.feeds.database.merge import Merge
from pluto.feeds.database.schema import VERSION_TABLE, metadata
from pluto.findings import Fault, Refusal
from pluto.pipeline import FolderStore, Job
from tests.feeds.samples import TODAY, posting, postings, xml

split, judge, publish = (stage.run for stage in FEEDS.stages)
fork = multiprocessing.get_context("fork")


def figures(summary):
    return summary.added, summary.changed, summary.unchanged, summary.expired


def new_job(board, feed, second=0, source="acme", **settings):
    path, accepted = board.file(feed), datetime(2100, 1, 1, 0, 0, second, tzinfo=UTC)
    context = FeedsContext(FeedSettings(today=TODAY, **settings), source, board.url, accepted)
    stores = [FolderStore(board.folder / name) for name in (".", f"{path.name}-work", f"{path.name}-result")]
    return Job(str(path), path.name, FeedTicket(block_rows=2), context, *stores)


def judged(*arguments, **options):
    job = new_job(*arguments, **options)
    for block in list(split(job)):
        judge(job, block)
    return job


def killed_in(owner, method, stage, *arguments):
    """Runs the stage in a process that is killed just after `method` has done its work."""

    def run():
        original = getattr(owner, method)
        setattr(owner, method, lambda *given: (original(*given), os.kill(os.getpid(), signal.SIGKILL)))
        stage(*arguments)

    process = fork.Process(target=run)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL


def test_a_posting_is_added_changed_expired_and_added_again(any_board):
    board = any_board
    assert figures(board.send(postings(*"abcde"))) == (5, 0, 0, 0)
    board.send(postings("a"), source="other")
    stamped = [posting(one, date="2026-12-25 10:00:00", exported="now") for one in "abcde"]
    assert figures(board.send(stamped)) == (0, 0, 5, 0)
    second = [*postings("a", "b", "f"), posting("c", title="店長\\\t'"), posting("d", salary="時給900円")]
    assert figures(board.send(second)) == (1, 1, 2, 2)
    assert (list(board.live()), board.live()["c"]["title"]) == (list("abcf"), "店長\\\t'")
    assert figures(board.send([*second, posting("e")])) == (1, 0, 4, 0)
    actions = [("added", "f"), ("changed", "c"), ("expired", "d"), ("expired", "e"), ("added", "e")]
    assert board.changes(6) == [(seq, *action) for seq, action in enumerate(actions, 7)]
    assert list(board.live("other")) == ["a"]


def test_the_last_of_a_key_wins_with_blocks_reordered_repeated_and_killed(any_board):
    feed = [
        *postings("a", "b", "c"),
        posting("a", title="中"),
        posting("b", url=""),
        posting("a", title="後"),
    ]
    job = new_job(any_board, feed)
    blocks = list(split(job))
    killed_in(FolderStore, "create", judge, job, blocks[1])
    for block in [*reversed(blocks), blocks[0]]:
        judge(job, block)
    publish(job)
    assert {key: one["title"] for key, one in any_board.live().items()} == {"a": "後", "c": "販売スタッフ"}
    summary = json.loads(job.result.read("summary.json"))
    assert [summary[name] for name in ("rows", "accepted", "rejected", "added", "superseded")] == [
        6,
        5,
        1,
        2,
        3,
    ]
    any_board.out = job.result.root
    repeats = [(row, "reference_repeated") for row in "124"]
    assert any_board.findings("row", "code") == [*repeats, ("5", "missing_url")]


def test_a_killed_publisher_changes_nothing_and_a_repeated_one_reports_the_same(any_board):
    board = any_board
    board.send(postings(1, 2, 3))
    before, job = (board.live(), board.changes()), judged(board, postings(2, 3, 4))
    killed_in(Merge, "finish", publish, job)
    assert (board.live(), board.changes()) == before
    publish(job)
    first = {path: path.read_bytes() for path in job.result.root.iterdir()}
    publish(judged(board, postings(2, 3, 4, 5), second=1))
    publish(job)
    assert {path: path.read_bytes() for path in first} == first
    assert board.changes(3) == [(4, "added", "4"), (5, "expired", "1"), (6, "added", "5")]


def test_shrinking_needs_confirming_and_a_cut_feed_changes_nothing(any_board):
    board = any_board
    board.send(postings(1, 2, 3, 4))
    assert (
        board.send(xml(postings(5, 6, 7, 8))[:-10], block_rows=1, allow_shrink=True).code == "feed_truncated"
    )
    refused = board.send([posting(1), posting(2, title="")])
    assert (refused.code, len(board.changes())) == ("feed_shrinks", 4)
    assert "3 of 4" in refused.message or "4 件のうち 3 件" in refused.message
    assert "missing_title 1" in refused.message
    assert board.send(postings(1, 2)).expired == 2
    assert (board.send([], allow_shrink=True).expired, board.live()) == (2, {})


def test_a_partial_feed_expires_nothing(any_board):
    any_board.send(postings(1, 2, 3))
    summary = any_board.send([posting(1, title="店長"), posting(2, title=""), posting(4)], partial=True)
    assert (figures(summary), list(any_board.live())) == ((1, 1, 0, 0), list("1234"))


def test_an_older_file_is_refused(any_board):
    older = judged(any_board, [posting(1, title="旧")], second=1)
    publish(judged(any_board, [posting(1, title="新")], second=2))
    with pytest.raises(Refusal, match="newer feed"):
        publish(older)
    assert any_board.live()["1"]["title"] == "新"


def test_runs_at_once_leave_the_newest_and_number_changes_without_gaps(any_board):
    jobs = [
        judged(any_board, [posting(number, title=f"版{second}") for number in range(20)], second, source)
        for second in (1, 3, 2)
        for source in ("acme", "other")
    ]
    start = fork.Barrier(len(jobs))

    def run(job):
        start.wait()
        try:
            publish(job)
        except Refusal:
            os._exit(3)

    processes = [fork.Process(target=run, args=[job]) for job in jobs]
    for step in (fork.Process.start, fork.Process.join):
        list(map(step, processes))
    endings = [process.exitcode for process in processes]
    assert set(endings) <= {0, 3}
    assert {one["title"] for source in ("acme", "other") for one in any_board.live(source).values()} == {
        "版3"
    }
    assert [seq for seq, *_ in any_board.changes()] == list(range(1, 20 * endings.count(0) + 1))


def test_a_server_that_crashes_is_a_fault_and_the_job_can_run_again(board, feed_server, monkeypatch):
    board.url = feed_server.new_database()
    job = judged(board, postings(1, 2, 3))
    with monkeypatch.context() as patch:
        patch.setattr(Merge, "finish", lambda *_: feed_server.stop(crash=True))
        with pytest.raises(Fault, match="cannot be used"):
            publish(job)
    feed_server.start()
    assert board.live() == {}
    publish(job)
    assert len(board.live()) == 3


def test_the_migrations_give_the_documented_schema(any_board):
    database = FeedDatabase(any_board.url)
    with database.writing("") as connection:
        migrate(connection, "0001")
    assert any_board.send(postings(1)).added == 1
    with database.writing("") as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
        connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    assert any_board.send(postings(1)).code == "feed_database_newer"


def test_a_database_of_the_first_release_opens_whole(board):
    with closing(sqlite3.connect(board.folder / "jobs.db")) as old:
        old.executescript(Path(__file__).with_name("revision_0001.sql").read_text("utf-8"))
    before = board.live(), board.changes()
    assert (list(before[0]), len(before[1])) == (["1", "2"], 4)
    assert figures(board.send(postings(1, 2))) == (0, 0, 2, 0)
    assert (board.live(), board.changes()) == before
    assert figures(board.send(postings(1, 2, 3))) == (1, 0, 2, 0)
    assert board.changes(4) == [(5, "added", "3")]


def test_a_posting_marked_as_hidden_is_taken_down_even_by_a_partial_feed(any_board):
    any_board.send(postings(1, 2, 3, 4))
    hidden = [posting(number, hide_from_indeed_search="X") for number in (1, 2, 3)]
    assert any_board.send([*hidden[:2], posting(2), posting(3, title="")], partial=True).expired == 1
    assert any_board.send([*hidden, posting(4)]).expired == 2  # which is no shrinking by mistake
    assert list(any_board.live()) == ["4"]


def test_the_step_after_publishing_runs_once_the_kill_is_over(any_board, told):
    job = judged(any_board, postings(1, 2), after_command=told.command)
    killed_in(pending, "pending_publications", publish, job)
    assert (len(any_board.live()), told()) == (2, [])
    publish(job)
    publish(job)
    killed_in(
        pending,
        "pending_publications",
        publish,
        judged(any_board, postings(1, 2, 3), 1, after_command=told.command),
    )
    publish(judged(any_board, postings(1, 2, 3), 2, after_command=told.command))
    assert told() == ["acme 1 2", "acme 3 3", "acme 4 3"]


def test_a_wrong_password_is_not_repeated(board, feed_server):
    summary = board.send(postings(1), db=feed_server.url().replace("made-up-password", "hunter2"))
    assert (summary.status, summary.code) == ("failed", "feed_database_failed")
    assert "hunter2" not in summary.message + repr(
        FeedsContext(FeedSettings(), "a", "postgresql://a:hunter2@b")
    )


def test_reports_depend_on_neither_workers_nor_blocks(board):
    feed = [posting(number % 25, title="<急募>闇バイト" if number % 3 else "販売") for number in range(30)]
    reports = []
    for workers, rows in ((1, 100), (2, 4)):
        board.send(feed, workers=workers, block_rows=rows, source=f"s{workers}")
        reports.append((board.out / "findings.csv").read_bytes())
    assert reports[0] == reports[1]
    assert "20 件" in (board.out / "report.html").read_text()
