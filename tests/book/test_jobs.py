import pytest

from pluto.book.audience import Selection
from pluto.book.jobs import finished_runs, new_run
from pluto.book.running import run_job
from pluto.findings import Problem
from tests.book.conftest import edit


def selection(*ids):
    return Selection(2027, True, len(ids), list(ids), {}, 0)


def test_a_run_prints_the_chosen_in_order_repeats_a_range_and_knows_who_has_changed_since(sample, tmp_path):
    edit(sample, 3, メモ="=1+1")
    run = new_run(sample, selection(3, 1, 2))
    run_job(run.job, run.result, lambda *_: None)

    assert sorted(path.name for path in run.job.iterdir()) == ["job.toml", "list.xlsx"]
    assert list(run.pieces()) == [(1, 3, "髙架 一郎"), (2, 1, "架空 太郎"), (3, 2, "見本 さくら")]
    assert finished_runs(sample) == [run]
    assert run.reprint("２〜３", tmp_path / "again.pdf") == 2

    assert run.overtaken(sample) == []
    sample.history.mark([3], 2027, "mourning")
    sample.history.mark([2], 2026, "mourning")
    edit(sample, 1, 住所="東京都世田谷区若林4-5-6")
    assert run.overtaken(sample) == [(1, "髙架 一郎"), (2, "架空 太郎")]
    sample.people.delete([2])
    sample.checks.refresh()
    assert len(run.overtaken(sample)) == 3


def test_a_failed_job_says_why_and_a_stopped_one_is_not_finished(sample):
    def stop(*_):
        raise InterruptedError

    run = new_run(sample, selection(1))
    (run.job / "job.toml").write_text('paper = "none"')

    with pytest.raises(InterruptedError):
        run_job(run.job, run.result, stop)
    with pytest.raises(Problem) as raised:
        run_job(run.job, run.result, lambda *_: None)
    assert raised.value.code == "paper_unknown"
    assert finished_runs(sample) == []
