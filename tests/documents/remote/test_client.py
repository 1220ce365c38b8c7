"""Workers that use converter hosts."""

import math
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from pydantic import ValidationError

from pluto.documents import DOCUMENTS, DocumentsContext, DocumentsTicket, stop_warm_converter, to_pdf
from pluto.documents.converter import StoredFile
from pluto.documents.remote import ConverterHost, host_health, hosts, routing
from pluto.findings import Fault, Problem, Refusal
from pluto.pipeline import FolderStore, Job, run_locally
from tests.documents.remote.running import TOKEN, Host, stored, until
from tests.documents.samples import descendants, docx, pdf, write
from tests.loopback import free_port
from tests.seaweed import ADMIN


@pytest.fixture
def convert(store):
    """Converts an RTF file, and gives the PDF."""

    def run(converter, content=b"{\\rtf1 text}", type="rtf", key="out.pdf"):
        converter.convert(stored(store, f"{key}.source", content), type, StoredFile(store, key))
        return store.read(key)

    return run


def made_by(host):
    return (host.folder / "made.pdf").read_bytes()


@contextmanager
def held(host):
    hold = write(host.folder / "hold", b"")
    try:
        yield
    finally:
        hold.unlink()


def test_the_result_equals_a_local_run(office_host, remote, store, tmp_path):
    name, areas = "架空 見積 (1)%.docx", ("in", "work", "out")
    folders, buckets = [FolderStore(tmp_path / area) for area in areas], list(map(store.within, areas))
    ticket, content = DocumentsTicket(workers=1, block_rows=2, image_size=300), docx("見積書", "二", "三")
    far = pickle.loads(pickle.dumps(DocumentsContext(converter=remote(office_host.entry()))))
    for context, stores in ((DocumentsContext(), folders), (far, buckets)):
        stored(stores[0], name, content)
        run_locally(DOCUMENTS, Job("id", name, ticket, context, *stores))
    stop_warm_converter()
    files = [path for path in folders[2].root.rglob("*") if path.is_file()]
    local = {path.relative_to(folders[2].root).as_posix(): path.read_bytes() for path in files}
    assert {entry.key: buckets[2].read(entry.key) for entry in buckets[2].entries()} == local
    assert "見積書" in local["text.txt"].decode()
    assert "pages/0003.webp" in local
    assert store.within("scratch").entries() == []
    assert {event["job"] for event in office_host.events() if event["event"] == "ended"} == {"job-7"}
    assert not any(text in office_host.log for text in ("http:", "%E6", "\\u", "acme", TOKEN))
    assert TOKEN not in repr(far)
    assert ADMIN.secret not in repr(far)


def test_artwork_in_a_folder_goes_through_the_scratch_store(site_host, remote, store, tmp_path):
    context = DocumentsContext(converter=remote(site_host.entry()))
    to_pdf(write(tmp_path / "logo.rtf", b"{\\rtf1 text}"), tmp_path / "logo.pdf", context)
    assert (tmp_path / "logo.pdf").read_bytes() == made_by(site_host)
    assert store.entries() == []


def test_a_host_reads_a_scan(office_host, site_host, remote, store, program):
    program("tesseract")
    page = stored(store, "page.pdf", pdf("設備点検のお知らせ", size=(200, 80)))
    assert remote(office_host.entry()).recognize(page, 1).text == "設備点検のお知らせ"
    assert remote(site_host.entry()).recognize(page, 1) is None


def test_tasks_go_by_type(office_host, site_host, remote, convert):
    converter = remote(office_host.entry("docx"), site_host.entry("rtf", "iwork"))
    for _ in range(2):
        assert convert(converter) == made_by(site_host)
    assert convert(converter, docx("一"), "docx") != made_by(site_host)
    assert convert(converter, pdf("any host"), "pdf") == pdf("any host")
    with pytest.raises(Fault) as caught:
        convert(converter, type="xlsx")
    assert caught.value.code == "converter_unrouted"


def test_a_warm_converter_serves_one_owner(office_host, remote, convert):
    def processes(owner):
        convert(remote(office_host.entry(), owner=owner), pdf("一"), "pdf")
        return set(descendants(office_host.process.pid))

    first = processes("one")
    assert first
    assert processes("one") == first
    assert processes("two").isdisjoint(first)


def test_the_blocks_of_a_pdf_fetch_it_once_unless_it_changes(site_host, remote, store):
    def draw():
        (page,) = remote(site_host.entry()).render(
            StoredFile(store, "a.pdf"), 200, {1: StoredFile(store, "1")}, None
        )
        return page.text, {
            path.stat().st_mtime_ns for path in site_host.folder.glob("tmp/pluto-converter-*/*/source")
        }

    stored(store, "a.pdf", pdf("一"))
    text, copies = draw()
    assert (text, bool(copies)) == ("一", True)
    assert draw() == (text, copies)
    stored(store, "a.pdf", pdf("二"))
    assert draw()[0] == "二"


@pytest.mark.parametrize(
    ("content", "settings", "kind", "code", "values"),
    [
        (b"{\\rtf1 damaged}", {}, Refusal, "damaged", {"bytes": "15"}),
        (b"{\\rtf1 crash}", {}, Fault, "crashed", {}),
        (b"{\\rtf1}", {"max_pages": 1}, Refusal, "too_large", {"setting": "max_pages", "limit": "1"}),
        (bytes(1 << 21), {}, Refusal, "too_large", {"setting": "max_document_mb", "limit": "1"}),
    ],
    ids=["damaged", "crashed", "the worker's limit", "the host's limit"],
)
def test_a_hosts_verdict_is_passed_on(site_host, remote, convert, content, settings, kind, code, values):
    calls = site_host.calls
    with pytest.raises(Problem) as caught:
        convert(remote(site_host.entry(), site_host.entry(), **settings), content)
    assert (type(caught.value), caught.value.code, caught.value.values) == (kind, code, values)
    assert site_host.calls <= calls + 1


def test_the_workers_time_limit_holds(site_host, remote, convert):
    with held(site_host), pytest.raises(Fault) as caught:
        convert(remote(site_host.entry(), convert_seconds=0.2))
    assert caught.value.code == "timed_out"


def test_slots_cap_all_workers_together(site_host, remote, convert):
    entry, calls = site_host.entry(slots=1), site_host.calls
    with ThreadPoolExecutor() as pool:
        with held(site_host):
            tasks = [pool.submit(convert, remote(entry, owner=name), key=name) for name in "ab"]
            until(lambda: site_host.calls > calls)
            with pytest.raises(Fault, match="slots are taken") as caught:
                convert(remote(entry, wait_seconds=0.5))
            assert (caught.value.code, site_host.calls) == ("converters_down", calls + 1)
            assert host_health(entry, TOKEN).running == 1
        assert [task.result() for task in tasks] == [made_by(site_host)] * 2


def test_without_a_usable_host_the_fault_names_each_cause(site_host, remote, convert, store):
    dead = ConverterHost(url=f"http://127.0.0.1:{free_port()}")
    for converter, type, cause in (
        (remote(dead, site_host.entry(), token="not-the-token-of-the-host"), "rtf", "rejects the token"),
        (remote(dead, site_host.entry()), "docx", "no program for this type"),
    ):
        with pytest.raises(Fault, match=f"{site_host.url}: It .*{cause}") as caught:
            convert(converter, type=type)
        assert caught.value.code == "converters_down"
        assert f"{dead.url}: It does not answer" in str(caught.value)
    with pytest.raises(FileNotFoundError):
        remote(site_host.entry()).convert(StoredFile(store, "missing"), "rtf", StoredFile(store, "out"))


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP], ids=lambda blow: blow.name)
def test_a_host_lost_in_a_task_is_passed_over(
    s3, site_host, remote, convert, store, tmp_path, monkeypatch, blow
):
    with Host.of_site(tmp_path / "doomed", s3.endpoint) as doomed, ThreadPoolExecutor() as pool:
        if blow == signal.SIGSTOP:
            monkeypatch.setattr(hosts, "SILENT_SECONDS", 2.5)
        monkeypatch.setitem(routing._shunned_until, site_host.url, math.inf)  # so that it is asked second
        with held(doomed):
            task = pool.submit(convert, remote(doomed.entry(), site_host.entry()))
            until(lambda: doomed.calls)
            doomed.process.send_signal(blow)
            assert task.result() == made_by(site_host)
        if blow == signal.SIGSTOP:
            doomed.process.send_signal(signal.SIGCONT)
            until(lambda: '"ended"' in doomed.log)
            assert [store.read(entry.key) for entry in store.entries()][-1] == made_by(doomed)
            assert store.read("out.pdf") == made_by(site_host)
        elif blow == signal.SIGTERM:
            assert doomed.process.wait(30) == 0
            assert list((doomed.folder / "tmp").iterdir()) == []


@pytest.mark.parametrize(
    "change",
    [
        {"url": "127.0.0.1:1"},
        {"url": "http://a:b@127.0.0.1"},
        {"url": "http://127.0.0.1:x"},
        {"types": ["word"]},
        {"slots": 0},
    ],
)
def test_a_mistake_in_the_settings_is_caught(change):
    with pytest.raises(ValidationError):
        ConverterHost(**{"url": "http://127.0.0.1:1"} | change)
