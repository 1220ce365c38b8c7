"""The converter on this machine: its sandbox, its limits, its lifetime and a site's own commands."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pluto.documents import (
    FAILURE_CAUSES,
    DocumentSettings,
    bubblewrap_version,
    soffice_version,
    stop_warm_converter,
)
from pluto.findings import Fault, UsageError
from tests.documents.samples import (
    RED,
    descendants,
    docx,
    fodt,
    page_texts,
    pdf,
    red_pixels,
    running,
    write,
)


@pytest.fixture
def server():
    """Serves a red picture on loopback, and notes each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(RED)

        def log_message(self, *_):
            self.server.seen.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def site_command(tmp_path):
    """Settings that convert docx with a shell script, in which $1 is the document and $2 the PDF."""

    def make(script, *files):
        path = write(tmp_path / "convert it.sh", f"#!/bin/bash\n{script}\n".encode())
        path.chmod(0o755)
        return {"converter": {"docx": f"'{path}' {{input}} {{output}} {' '.join(map(str, files))}"}}

    return make


def offices():
    return {pid for pid, name in descendants(os.getpid()).items() if name == "soffice.bin" and running(pid)}


def eventually(condition):
    return any(condition() or time.sleep(0.05) for _ in range(1000))


def test_nothing_is_run_or_fetched_even_without_the_sandbox(office, preview, out, tmp_path, server):
    for link in (
        write(tmp_path / "red.png", RED).as_uri(),
        f"http://127.0.0.1:{server.server_port}/red.png",
    ):
        html = f"""<html><link rel=stylesheet href="{link}"><style>@import "{link}"; p {{background: url({link})}}
</style><body background="{link}"><p>kept<img src="{link}"><iframe src="{link}"></iframe><script>ran</script>"""
        svg = f"""<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><script>ran</script>
<image href="{link}" width="50" height="50"/><text y="90">kept</text></svg>"""
        for content in (html, svg):
            summary = preview(content.encode(), sandbox="none")
            assert sorted(summary.not_shown) == ["active_content_not_shown", "linked_pictures_not_shown"]
            assert (page_texts(out), red_pixels(out)) == (["kept"], 0)
    assert server.seen == []


@pytest.mark.parametrize("mode", ["none", "all"])
def test_links_are_not_followed(office, preview, out, tmp_path, server, mode):
    """Without the sandbox, LibreOffice's own settings must hold."""
    private = write(tmp_path / "private.txt", b"private words")
    links = (write(tmp_path / "red.png", RED).as_uri(), f"http://127.0.0.1:{server.server_port}/red.png")
    frames = "".join(
        f'<draw:frame svg:width="5cm" svg:height="5cm" text:anchor-type="as-char"><draw:image xlink:href="{link}"'
        ' xlink:type="simple" xlink:show="embed" xlink:actuate="onLoad"/></draw:frame>'
        for link in links
    )
    section = (
        f'<text:section-source xlink:href="{private.as_uri()}" text:filter-name="Text"/><text:p>kept</text:p>'
    )
    content = fodt(f'<text:p>{frames}</text:p><text:section text:name="s">{section}</text:section>')
    assert preview(content, sandbox=mode).code == "linked_pictures_not_shown"
    assert "kept" in page_texts(out)[0]
    assert "private words" not in page_texts(out)[0]
    assert red_pixels(out) < 500
    assert server.seen == []


def test_the_converter_stays_warm_for_one_owner_only(office, preview, monkeypatch):
    content = docx("見本")
    preview(content)
    first = offices()
    preview(content)
    assert len(first) == 1
    assert offices() == first

    os.kill(*first, signal.SIGKILL)  # a converter that died meanwhile costs no job
    assert preview(content).status == "done"
    second = offices()
    preview(pdf("見本"), owner="b")
    assert second
    assert not any(map(running, second))

    before = descendants(os.getpid())
    monkeypatch.setattr("pluto.documents.local.converter.TASKS_PER_PROCESS", 2)
    preview(pdf("見本"), owner="b")
    assert descendants(os.getpid()).keys() != before.keys()


def test_a_real_program_as_the_command(office, preview, out):
    preview(docx("見本"), converter={"docx": "soffice --headless --convert-to pdf --outdir {outdir} {input}"})
    assert page_texts(out) == ["見本"]
    assert b"/CreationDate" in (out / "document.pdf").read_bytes()  # which the built-in way removes


@pytest.mark.parametrize(("mode", "reaches"), [("all", False), ("builtin", True)])
def test_what_a_command_can_reach(preview, site_command, tmp_path, server, monkeypatch, mode, reaches):
    monkeypatch.setenv("PLUTO_TEST_SECRET", "made up")
    mine = write(tmp_path / "mine.txt", b"x")
    looks = {
        "file": f"cat {mine}",
        "network": f"exec 3<>/dev/tcp/127.0.0.1/{server.server_port}",
        "environment": 'test -n "$PLUTO_TEST_SECRET"',
    }
    found = {}
    for name, look in looks.items():
        settings = site_command(f'({look}) && cp "$3" "$2"', write(tmp_path / "made.pdf", pdf("見本")))
        found[name] = preview(docx("a"), sandbox=mode, **settings).status == "done"
    assert found == {"file": reaches, "network": reaches, "environment": False}


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("exit 0", "damaged"),
        ('echo nonsense > "$2"', "damaged"),
        ('cp "$3" "$2"', "blank"),
        ("kill -SEGV $$", "crashed"),
        ("exit 80", "locked"),
        ('dd if=/dev/zero of=/dev/null bs=300M count=1 || kill -ABRT $$; cp "$3" "$2"', "crashed"),
    ],
)
def test_failures_are_sorted_by_cause(preview, site_command, tmp_path, script, cause):
    settings = site_command(script, write(tmp_path / "blank.pdf", pdf("")))
    assert FAILURE_CAUSES[preview(docx("a"), convert_memory_mb=200, **settings).code] == cause


@pytest.mark.parametrize(
    ("mode", "script"), [("all", "setsid sleep 60 & sleep 60"), ("none", "sleep 60 & sleep 60")]
)
def test_a_timeout_leaves_no_process(preview, site_command, mode, script):
    stop_warm_converter()
    before, seen, ended = descendants(os.getpid()), {}, threading.Event()

    def watch():
        while not ended.wait(0.05) and list(seen.values()).count("sleep") < 2:
            seen.update(descendants(os.getpid()))

    with ThreadPoolExecutor() as pool:
        pool.submit(watch)
        try:
            for seconds in (1, 4, 16, 50):  # on a busy machine the time can run out before the command starts
                summary = preview(docx("a"), convert_seconds=seconds, sandbox=mode, **site_command(script))
                if "sleep" in seen.values():
                    break
        finally:
            ended.set()
    assert (summary.status, summary.code) == ("failed", "timed_out")
    assert "sleep" in seen.values()
    assert eventually(lambda: not any(map(running, seen.keys() - before.keys())))


@pytest.mark.parametrize("mode", ["all", "none"])
def test_a_killed_pluto_leaves_no_process(sandbox, site_command, tmp_path, out, mode):
    command = site_command("sleep 60")["converter"]["docx"]
    words = [
        "preview",
        write(tmp_path / "a", docx("a")),
        "-o",
        out,
        "--sandbox",
        mode,
        "--converter",
        f"docx={command}",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "pluto", *words], env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as pluto:
        started = eventually(lambda: "sleep" in descendants(pluto.pid).values())
        children = descendants(pluto.pid)
        pluto.kill()
    assert started
    assert eventually(lambda: not any(map(running, children)))
    assert not list(tmp_path.glob("pluto-*/*"))


def test_a_missing_program_is_named(preview, tmp_path, monkeypatch):
    stop_warm_converter()
    bwrap = shutil.which("bwrap")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install bubblewrap" in preview(pdf("a")).message
    (tmp_path / "bwrap").symlink_to(bwrap)
    assert preview(pdf("a")).status == "done"
    assert "apt install libreoffice-writer" in preview(docx("a")).message
    assert "topdf" in preview(docx("a"), converter={"docx": "topdf {input} {output}"}).message
    with pytest.raises(Fault, match="libreoffice"):
        soffice_version()
    stop_warm_converter()


def test_a_sandbox_that_cannot_start_says_why(preview, tmp_path, monkeypatch):
    stop_warm_converter()
    write(tmp_path / "bwrap", b"#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "bwrap: no namespaces" in preview(pdf("a")).message
    with pytest.raises(Fault, match="no namespaces"):
        bubblewrap_version()


def test_probes(office):
    assert soffice_version().startswith("LibreOffice")
    assert bubblewrap_version().startswith("bubblewrap")


@pytest.mark.parametrize("converter", [{"exe": "a {input} {output}"}, {"doc": "a {input}"}])
def test_a_wrong_converter_setting(converter):
    with pytest.raises(ValueError, match="converter") as error:
        DocumentSettings(converter=converter)
    assert isinstance(error.value.errors()[0]["ctx"]["error"], UsageError)
