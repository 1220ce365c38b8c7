"""The S3 store, against a real server."""

import pickle
import random
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import httpx
import pytest

from pluto.findings import Fault, UsageError
from pluto.mail import MAIL, MailContext, Ticket
from pluto.pipeline import FolderStore, Job, run_locally
from pluto.pipeline.bucket import DIRECT_READS, PART_BYTES, BucketStore, Credentials
from tests import jobs
from tests.seaweed import ADMIN, Seaweed

READER = Credentials("reader", "reader-secret")
ODD_NAMES = ["名簿 (1).csv", "50%25+a&b=c.csv", "a#b?c[1]{2}~*.csv", "dir/'\"<>|^`.csv", "か\u3099𠮷"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Seaweed(tmp_path_factory.mktemp("s3"), ("pluto", "other"), {READER: ["Read:pluto"]}) as server:
        yield server


@pytest.fixture
def store(server, tmp_path):
    return server.store(tmp_path.name, cache=tmp_path / "cache")


def put(store, key, content=b"0123456789"):
    with store.create(key) as file:
        file.write(content)


def keys(store):
    return [entry.key for entry in store.entries()]


@pytest.mark.parametrize("content", [b"", b"0123456789"])
def test_ranges_read_as_in_a_folder(store, tmp_path, content):
    folder = FolderStore(tmp_path)
    put(store, "a", content)
    put(folder, "a", content)
    for span in [(), (3,), (0, 4), (3, 7), (4, 4), (8, 99), (10,), (10, 12), (50, 60)]:
        assert replace(store, is_constant=True).read("a", *span) == folder.read("a", *span), span
        assert store.read("a", *span) == folder.read("a", *span), span


def test_a_missing_key_is_a_missing_file(store):
    for ask in (store.read, store.path, store.entry, lambda key: store.read(key, 2, 2)):
        with pytest.raises(FileNotFoundError):
            ask("nothing")
    with pytest.raises(FileNotFoundError):
        store.copy("nothing", store, "copy")


def test_a_file_appears_whole_or_not_at_all(store):
    def interrupted():
        with store.create("a") as file:
            file.write(b"half")
            raise OSError

    put(store, "a", b"old")
    with pytest.raises(OSError, match=r"^$"):
        interrupted()
    assert store.read("a") == b"old"


def test_a_big_file_goes_up_in_parts(store):
    content = random.Random(1).randbytes(PART_BYTES + 1000)
    put(store, "big", content)
    assert "-" in store.entry("big").etag
    assert store.path("big").read_bytes() == content
    put(store, "big", content[1:])
    assert store.path("big").read_bytes() == content[1:]


def test_a_local_copy_is_fetched_once_for_each_version(store):
    job = store.within("job")
    put(job, "in/list.csv", b"one")
    first = job.path("in/list.csv")
    inode = first.stat().st_ino
    assert (first.name, first.is_relative_to(store.cache / "job")) == ("list.csv", True)
    assert job.path("in/list.csv").stat().st_ino == inode
    put(job, "in/list.csv", b"two")
    assert job.path("in/list.csv").read_bytes() == b"two"


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_usual_name_is_kept(store, name):
    put(store, name)
    store.copy(name, store.within(f"copy {name}"), name)
    assert keys(store) == sorted([name, f"copy {name}/{name}"])
    assert keys(store.within(f"copy {name}")) == [name]
    assert store.path(name).read_bytes() == httpx.get(store.sign(name, "GET", 60)).content == b"0123456789"
    store.clear()
    assert keys(store) == []


@pytest.mark.parametrize("key", ["../a", "a/../../b", "/a", "", "a//b", "a\nb", "..\\a", "\udc82"])
def test_no_key_leads_out_of_the_prefix(store, key):
    with pytest.raises(UsageError) as caught:
        store.read(key)
    assert caught.value.code == "storage_key"


def test_a_name_with_a_backslash_is_looked_for_but_never_made(store):
    with pytest.raises(FileNotFoundError):
        store.entry("a\\b")
    with pytest.raises(UsageError):
        put(store, "a\\b")


def test_listing_and_deleting_keep_to_whole_parts_of_a_prefix(store):
    for key in ("job1/a", "job1/b/c", "job10/a", "top"):
        put(store, key, key.encode())
    assert store.folders() == ["job1", "job10"]
    assert [entry[:2] for entry in store.within("job1").entries()] == [("a", 6), ("b/c", 8)]
    assert store.entries()[0].etag == store.entry("job1/a").etag != store.entry("top").etag
    store.within("job1").clear()
    store.delete(["top", "never there"])
    assert keys(store) == ["job10/a"]


def test_a_copy_reaches_another_bucket(store):
    put(store, "a")
    other = replace(store, bucket="other")
    store.copy("a", other, "b")
    assert (other.read("b"), keys(store)) == (b"0123456789", ["a"])


def test_a_signed_url_allows_one_thing_for_a_while(store):
    put(store, "secret")
    assert httpx.put(store.sign("a", "PUT", 60), content=b"new").is_success
    url, brief = store.sign("a", "GET", 60), store.sign("a", "GET", 1)
    assert httpx.get(url).content == b"new"
    assert ADMIN.secret not in url
    assert httpx.put(url, content=b"other").status_code == 403
    for altered in (
        url.replace("/a?", "/secret?"),
        url.replace("Expires=60", "Expires=600"),
        url.split("?")[0],
    ):
        assert httpx.get(altered).status_code == 403
    time.sleep(2)
    assert httpx.get(brief).status_code == 403


def test_a_refusal_is_not_an_outage_and_shows_no_secret_or_name(store):
    put(store, "架空")
    reader = replace(store, credentials=READER)
    stranger = replace(store, credentials=Credentials("admin", "wrong-secret"))
    assert reader.read("架空")
    name = "架空"
    for ask in (
        lambda: put(reader, name),
        lambda: reader.delete([name]),
        lambda: stranger.read(name),
        lambda: stranger.path(name),
        stranger.entries,
        lambda: replace(store, bucket="absent").read(name),
    ):
        with pytest.raises(Fault) as caught:
            ask()
        shown = "".join(traceback.format_exception(caught.value)) + repr(stranger)
        assert caught.value.code == "storage_denied"
        assert not any(text in shown for text in ("-secret", "架空", "%E6"))


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"credentials": Credentials("", "")}, "storage_credentials"),
        ({"credentials": Credentials("id", "")}, "storage_credentials"),
        ({"endpoint": ""}, "storage_address"),
        ({"endpoint": "http://id:secret@127.0.0.1:1"}, "storage_address"),
        ({"bucket": "a/b"}, "storage_address"),
    ],
)
def test_it_needs_an_address_and_credentials(tmp_path, change, code):
    sound = {"endpoint": "http://127.0.0.1:1", "bucket": "pluto", "credentials": ADMIN, "cache": tmp_path}
    with pytest.raises(UsageError) as caught:
        BucketStore(**sound | change)
    assert caught.value.code == code


def test_the_environment_does_not_redirect_it(store, monkeypatch):
    put(store, "a")
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:1")
    monkeypatch.setenv("AWS_SESSION_TOKEN", "somebody else's")
    assert pickle.loads(pickle.dumps(replace(store, region="ap-northeast-1"))).read("a") == b"0123456789"


def test_mail_gives_the_same_bytes_as_on_folders(store, tmp_path):
    rows = "".join(f"100-0005,東京都千代田区丸の内1-9-{row},架空 太郎\n" for row in range(1, 41))
    ticket = Ticket(barcode=True, block_rows=7, pages_per_file=15, workers=1)
    areas = ("in", "work", "out")
    folders, buckets = [FolderStore(tmp_path / area) for area in areas], list(map(store.within, areas))
    for id, stores in (("folders", folders), ("buckets", buckets)):
        put(stores[0], "名簿.csv", f"郵便番号,住所,氏名\n{rows},,見本 花子\n".encode())
        run_locally(MAIL, Job(id, "名簿.csv", ticket, MailContext(), *stores))
    names = sorted(path.name for path in folders[2].root.iterdir())
    assert keys(buckets[2]) == names
    assert "pages-0003.pdf" in names
    for name in names:
        if name.endswith((".pdf", ".csv")):
            assert buckets[2].read(name) == folders[2].read(name), name


def test_a_presorted_jobs_reads_grow_no_faster_than_its_blocks(store, tmp_path, monkeypatch):
    reads, asking = [], BucketStore._asking
    monkeypatch.setattr(BucketStore, "_asking", lambda one, key=None: reads.append(key) or asking(one, key))
    rows = "".join(",".join(row) + "\n" for row in [jobs.HEADER, *jobs.people(120)])
    ticket = Ticket(presort=True, slips=False, block_rows=15, pages_per_file=15, workers=1)
    put(inputs := FolderStore(tmp_path), "list.csv", rows.encode())
    for name, work in {
        "folder": FolderStore(tmp_path / "work"),
        "bucket": replace(store, is_constant=True),
    }.items():
        run_locally(
            MAIL, Job(name, "list.csv", ticket, MailContext(), inputs, work, FolderStore(tmp_path / name))
        )
    counts = Counter(key for key in reads if key and key.startswith("fragments/"))
    assert (len(counts), max(counts.values())) == (8, DIRECT_READS + 1)
    for number in range(1, 9):
        name = f"pages-{number:04}.pdf"
        assert (tmp_path / "bucket" / name).read_bytes() == (tmp_path / "folder" / name).read_bytes()


def test_a_forked_process_fails_instead_of_hanging(store):
    put(store, "a")
    with ProcessPoolExecutor(1, get_context("fork")) as pool, pytest.raises(RuntimeError, match="forked"):
        pool.submit(store.read, "a").result(30)


def test_an_outage_is_one_fault_and_loses_nothing(server, store):
    put(store, "a")
    server.stop()
    asks = (lambda: store.read("a"), lambda: store.path("a"), lambda: put(store, "b"), store.entries)
    for ask in (*asks, lambda: store.delete(["a"])):
        with pytest.raises(Fault) as caught:
            ask()
        assert caught.value.code == "storage_down"
    server.start()
    assert store.read("a") == b"0123456789"
