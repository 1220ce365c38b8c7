import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from tests.jobs import HANAKO, TARO, Result, command, page_texts, people, typeset, write_list

HELD = (*HANAKO[:2], "?本 花子")


def test_typeset_ends_with_a_short_summary(tmp_path):
    write_list(tmp_path / "list.csv", [TARO, HELD])
    done = command("typeset", "list.csv", "-o", "out", "--lang", "en", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Rows: 2 = 1 printed + 1 held + 0 excluded" in done.stdout
    assert "name=氏名" in done.stdout
    assert len(done.stdout.splitlines()) <= 6


@pytest.mark.parametrize(("locale", "word"), [("ja_JP.UTF-8", "印刷可"), ("C", "printable")])
def test_the_screen_follows_the_locale_and_files_are_japanese(tmp_path, locale, word):
    text = write_list(tmp_path / "list.csv", [HELD]).read_text()
    done = command("check", "-", "-o", tmp_path / "out", input=text, env=os.environ | {"LC_ALL": locale})
    assert word in done.stdout
    assert "ください" in Result(tmp_path / "out").findings[0]["message"]


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["list.csv", "--strict"], 4),
        (["binary.csv"], 3),
        (["absent.csv"], 2),
        (["list.csv", "--paper", "papyrus"], 2),
        (["list.csv", "--column", "name"], 2),
        (["list.csv", "--ticket", "binary.csv"], 2),
        (["list.csv", "--workers", "0"], 2),
    ],
)
def test_exit_codes(tmp_path, words, code):
    write_list(tmp_path / "list.csv", [TARO, HELD])
    (tmp_path / "binary.csv").write_bytes(bytes(range(256)))
    done = command("typeset", "-o", "out", *words, cwd=tmp_path)
    assert done.returncode == code
    assert "Traceback" not in done.stderr
    assert (tmp_path / "out").exists() == (code != 2)


def test_flags_win_over_the_ticket(tmp_path):
    write_list(tmp_path / "list.csv", [TARO, TARO, HANAKO])
    (tmp_path / "job.toml").write_text("dedupe = true\npages_per_file = 1\n")
    command("typeset", "list.csv", "-o", "out", "--ticket", "job.toml", "--no-dedupe", cwd=tmp_path)
    assert len(Result(tmp_path / "out").summary["files"]) == 3


@pytest.fixture(scope="module")
def long_list(tmp_path_factory):
    return write_list(tmp_path_factory.mktemp("long") / "list.csv", people(60_000))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_that_looks_finished(tmp_path, long_list, stop):
    out = typeset(tmp_path, [TARO]).folder
    words = [
        sys.executable,
        "-m",
        "pluto",
        "typeset",
        long_list,
        "-o",
        out,
        "--block-rows",
        "500",
        "--workers",
        "2",
    ]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        while not any(out.glob(".*/work/keys/0*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        # The pipe closes only when the workers have gone too.
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert [path.name for path in out.iterdir() if not path.name.startswith(".")] == ["previous"]
    assert "太郎" in Result(out / "previous").pages()["pages-0001.pdf"][0]
    assert typeset(tmp_path, [HANAKO]).summary["printed"] == 1


def test_a_terminal_shows_progress(tmp_path, long_list):
    ours, theirs = pty.openpty()
    program = "import pluto.cli.screen as s, pluto.cli; s.QUIET_SECONDS = 0; pluto.cli.main()"
    words = [sys.executable, "-c", program, "check", long_list, "-o", tmp_path / "out", "--lang", "en"]
    shown = b""
    with subprocess.Popen(words, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with suppress(OSError):  # a terminal must be read as it fills, and fails once its writers have gone
            while more := os.read(ours, 1 << 16):
                shown += more
    os.close(ours)
    assert b"Checking addresses" in shown


@pytest.mark.parametrize("options", [{}, {"presort": True, "bundle_min": 3}, {"paper": "28362"}])
def test_reprint_gives_exactly_those_pieces(tmp_path, options):
    result = typeset(tmp_path, people(40), pages_per_file=1 if "paper" in options else 8, **options)
    assert command("reprint", result.folder, "7-18,30").returncode == 0
    text = "".join(page_texts(result.folder / "reprint-7-30.pdf"))
    again = {int(row["piece"]) for row in result.rows if row["name"].replace(" ", "") in text}
    assert again == {*range(7, 19), 30}


@pytest.mark.parametrize("pieces", ["0", "2-1", "1-3", "one"])
def test_reprint_refuses_pieces_that_the_job_lacks(tmp_path, pieces):
    done = command("reprint", typeset(tmp_path, [TARO, HANAKO]).folder, pieces, "--lang", "en")
    assert (done.returncode, "from 1 to 2" in done.stderr) == (2, True)


def test_choices_can_be_typed_with_the_ime_on(tmp_path):
    source = write_list(tmp_path / "list.csv", [TARO])
    for name, words in {
        "half": ["--paper", "naga3", "--direction", "horizontal", "--press-sheet", "a3"],
        "full": ["--paper", "長形３号", "--direction", "Ｈｏｒｉｚｏｎｔａｌ", "--press-sheet", "Ａ３"],
    }.items():
        assert command("typeset", source, "-o", tmp_path / name, *words).returncode == 0
    assert (tmp_path / "half/pages-0001.pdf").read_bytes() == (tmp_path / "full/pages-0001.pdf").read_bytes()
