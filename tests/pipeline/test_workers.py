import subprocess
import sys

from pluto.pipeline import workers
from tests.jobs import people, run, write_list

UNGUARDED = """
import sys, pluto, pluto.pipeline.workers
pluto.pipeline.workers.FORKS = False
print("started", flush=True)
print(pluto.typeset("名簿.csv", "spawned", workers=2, block_rows=10).printed)
print(vars(sys.modules["__main__"]) is globals())
"""


def test_a_script_without_a_guard_runs_once_and_spawned_workers_give_the_same_pdf(tmp_path):
    source = write_list(tmp_path / "名簿.csv", people(30))
    (tmp_path / "script.py").write_text(UNGUARDED, "utf-8")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("started\n30\nTrue\n", "")
    alone = run(source, tmp_path / "alone", block_rows=10).folder
    assert (tmp_path / "spawned/pages-0001.pdf").read_bytes() == (alone / "pages-0001.pdf").read_bytes()


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(workers, "ProcessPoolExecutor", lambda size, *_: size)
    assert workers.process_pool(64, print) == 64
    monkeypatch.setattr(sys, "platform", "win32")
    assert [workers.process_pool(asked, print) for asked in (2, 64)] == [2, 61]
