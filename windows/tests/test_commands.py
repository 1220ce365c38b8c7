"""The command and the Python API, on a console in cp932."""

import json
import re
import socket

import httpx
import pytest

from tests.jobs import command, people, write_list
from windows.build import ROOT
from windows.tests.wine import WITH_WINDOWS_PATH_LIMIT, wait_for

DEMO = ("typeset", "addresses.csv", "--ticket", "job.toml", "-o")
# Excel lets others read a workbook that it has open, but not write, move or delete it.
AS_EXCEL = """
import _winapi, subprocess, sys
_winapi.CreateFile(sys.argv[1], _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 1, 0, _winapi.OPEN_EXISTING, 0, 0)
sys.exit(subprocess.call([sys.executable, "-m", "pluto", *sys.argv[2:]]))
"""


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_demo_is_the_same_as_on_linux(pluto, wine, desk):
    assert wine.check(pluto.python, "-c", "import sys; print(sys.stdout.encoding)") == "cp932\n"
    said = wine.check("cmd", "/c", r"%LOCALAPPDATA%\Programs\Pluto\pluto.cmd", *DEMO, "結果", cwd=desk)
    assert "結果\\pages-0001.pdf" in said
    command(*DEMO, "linux", cwd=desk, check=True)
    for name in ("pages-0001.pdf", "cleaned.csv", "findings.csv"):
        assert (desk / "結果" / name).read_bytes() == (desk / "linux" / name).read_bytes(), name


def test_a_script_without_a_guard_asks_for_64_workers(pluto, wine, desk):
    write_list(desk / "名簿.csv", people(30), encoding="cp932")
    script = "import pluto\nprint('once')\nprint(pluto.typeset('名簿.csv', 'out', workers=64, block_rows=15).printed)"
    (desk / "script.py").write_text(script, "utf-8")
    assert wine.check(pluto.python, "script.py", cwd=desk) == "once\n30\n"
    command("typeset", "名簿.csv", "-o", "linux", cwd=desk, check=True)
    assert (desk / "out/pages-0001.pdf").read_bytes() == (desk / "linux/pages-0001.pdf").read_bytes()


def test_the_examples_of_the_python_page_run(pluto, wine, desk):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    (desk / "script.py").write_text("\n".join(examples), "utf-8")
    wine.check(pluto.python, "script.py", cwd=desk)
    assert (desk / "cards/pages-0001.pdf").exists()


def test_json_keeps_a_kanji_that_cp932_lacks(pluto):
    assert json.loads(pluto.check("address", "世田谷区若林1-2-3 𠮷田ビル"))["building"] == "𠮷田ビル"


def test_paths_past_260_characters(pluto, wine, desk):
    limited = (pluto.python, "-c", WITH_WINDOWS_PATH_LIMIT)
    deep = "/".join(["長い名前のフォルダー" * 5] * 6)
    (desk / deep).mkdir(parents=True)
    write_list(desk / deep / "名簿.csv", people(3))
    wine.check(*limited, "typeset", f"{deep}/名簿.csv", "-o", f"{deep}/結果", cwd=desk)
    assert json.loads((desk / deep / "結果/summary.json").read_bytes())["printed"] == 3
    done = wine.run(*limited, "check", f"{deep}/結果/cleaned.csv", "-o", f"{deep}/結果", cwd=desk)
    assert "[input_in_output]" in done.stderr


def test_files_that_excel_holds_open(pluto, wine, desk):
    wine.check(pluto.python, "-c", AS_EXCEL, "addresses.csv", *DEMO, "out", cwd=desk)
    before = contents(desk / "out")
    done = wine.run(pluto.python, "-c", AS_EXCEL, "out/review.xlsx", *DEMO, "out", cwd=desk)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "review.xlsx が、ほかのプログラムで開かれています" in done.stderr
    assert contents(desk / "out") == before


def test_a_feed_goes_into_sqlite(pluto, desk):
    ingest = ("ingest", "feed.xml", "--source", "acme", "--today", "2026-12-25")
    for _ in range(2):  # the second recalls the verdicts of the first
        pluto.check(*ingest, "--db", "sqlite:///求人.db", "-o", "out", cwd=desk)
    command(*ingest, "--db", "sqlite:///linux.db", "-o", "linux", cwd=desk, check=True)
    here = pluto.check("postings", "--source", "acme", "--db", "sqlite:///求人.db", cwd=desk)
    linux = command("postings", "--source", "acme", "--db", "sqlite:///linux.db", cwd=desk).stdout
    assert list(map(json.loads, here.splitlines())) == list(map(json.loads, linux.splitlines())) != []


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("init home", "service_needs_linux"),
        ("serve --home home", "service_needs_linux"),
        ("preview addresses.csv -o out", "sandbox_needs_linux"),
    ],
)
def test_what_needs_linux_says_so_in_one_line(pluto, desk, words, code):
    done = pluto.run(*words.split(), cwd=desk)
    assert done.returncode
    assert re.fullmatch(rf"pluto: .*Linux.* \[{code}\]\n", done.stderr)


def test_doctor(pluto):
    verdicts = {line.split()[1]: line.split()[0] for line in pluto.check("doctor").splitlines()}
    assert [verdicts[name] for name in ("postal_data", "fonts", "bubblewrap")] == ["ok", "ok", "warning"]


def test_a_pdf_is_previewed_without_the_sandbox(pluto, desk):
    command(*DEMO, "cards", cwd=desk, check=True)
    pluto.check("preview", "cards/pages-0001.pdf", "-o", "previews/葉書", "--sandbox", "none", cwd=desk)
    hits = pluto.check("search", "架空", "--in", "previews", "--json", cwd=desk)
    assert json.loads(hits.splitlines()[0])["name"] == "pages-0001.pdf"


def test_a_converter_host_starts(pluto, wine, desk):
    (desk / "token").write_text(token := "t" * 40)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    words = (
        "--store",
        f"http://{address}",
        "--listen",
        address,
        "--token-file",
        "token",
        "--sandbox",
        "none",
    )
    host = wine.start(pluto.python, "-m", "pluto", "converter", *words, cwd=desk)

    def health():
        assert host.poll() is None, host.stderr.read()
        try:
            headers = {"Authorization": f"Bearer {token}"}
            return httpx.get(f"http://{address}/v1/health", headers=headers, trust_env=False).json()
        except httpx.TransportError:
            return None

    try:
        assert "pdf" in wait_for(health)["types"]
    finally:
        host.kill()
        host.wait()
