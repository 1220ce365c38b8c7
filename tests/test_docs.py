"""The manual says what the product does, and the README's commands work from a wheel."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from docs import reference
from tests.jobs import command

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def commands_in(readme):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / readme).read_text("utf-8"), re.DOTALL)
    return [shlex.split(line, comments=True) for block in blocks for line in block.splitlines()]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_both_readmes_show_the_same_commands():
    assert commands_in("README.md") == commands_in("README.ja.md")


def test_the_readme_works_from_a_wheel_outside_the_checkout(tmp_path, program):
    program("bwrap")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("pluto_atena-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    imported = subprocess.check_output([sys.executable, "-c", "import pluto; print(pluto.__file__)"], **there)
    assert imported.decode().startswith(str(tmp_path))

    demo = re.search(r"^\t\$\(BIN\)/(pluto .*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1]
    *steps, serve = [shlex.split(demo), *(words for words in commands_in("README.md") if words[0] != "make")]
    for name, *words in steps:
        done = command(*words, **there) if name == "pluto" else subprocess.run([name, *words], **there)
        assert done.returncode == 0, (words, done.stderr)
    demo_summary = json.loads((tmp_path / "out/demo/summary.json").read_text("utf-8"))
    assert [demo_summary[key] for key in ("printed", "held", "excluded")] == [8, 1, 1]

    with subprocess.Popen([sys.executable, "-m", *serve], stderr=subprocess.DEVNULL, **there) as service:
        deadline = time.monotonic() + 120
        while service.poll() is None and time.monotonic() < deadline:
            if delivered := list(tmp_path.glob("out/home/tenants/acme/out/*/pages-0001.pdf")):
                break
            time.sleep(0.2)
        service.terminate()
    assert len(delivered) == 1


def test_the_python_examples_run(tmp_path):
    pages = "".join(
        (ROOT / name).read_text("utf-8") for name in ("README.md", "README.ja.md", "docs/python.md")
    )
    examples = re.findall(r"```python\n(.*?)```", pages, re.DOTALL)
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(examples)], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "cards/pages-0001.pdf").exists()


def test_the_reference_pages_are_current():
    stale = [path.name for path, text in reference.pages().items() if path.read_text("utf-8") != text]
    assert stale == [], "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)
