import json
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from pluto.address.postal import bundled, store
from pluto.address.postal.rows import PostalData, PostalRow
from pluto.cli.main import pluto

PREFECTURES = [f"架{chr(0x4E2D + 2 * n)}県".encode("cp932", "replace").decode("cp932") for n in range(200)]
PREFECTURES = ["架空県", *[name for name in PREFECTURES if "?" not in name][:46]]


def town_line(code, prefecture, town):
    return f'00000,"000  ","{code}","ｶ","ｶ","ｶ","{prefecture}","見本市","{town}",0,0,0,0,0,0\r\n'


TOWNS = "".join(town_line(f"1{n:02}0001", name, "本町") for n, name in enumerate(PREFECTURES))
TOWNS += town_line("1000002", "架空県", "長町（１～３丁目、") + town_line("1000002", "架空県", "５丁目）")
TOWNS += town_line("1000003", "架空県", "長町（その他）")
BUSINESSES = "".join(
    f'00000,"ｶ","架空商事","{name}","見本市","本町","１","1{n:02}8501","000  ","見本",0,0,0\r\n'
    for n, name in enumerate(PREFECTURES)
)


def run(*arguments):
    return CliRunner().invoke(pluto, [*map(str, arguments), "--lang", "en"])


def code_of(*arguments):
    return json.loads(run("address", *arguments).stdout)["postal_code"]


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """Japan Post's files on a loopback server, a cache of our own, and a small stand-in for the bundled data."""
    folder = tmp_path / "site"
    folder.mkdir()
    for name, text in (("ken_all", TOWNS), ("jigyosyo", BUSINESSES)):
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            archive.writestr(
                zipfile.ZipInfo(f"{name}.CSV".upper(), (2020, 5, 29, 0, 0, 0)), text.encode("cp932")
            )
    old = PostalData(
        "2026-01",
        [PostalRow("9990001", "架空県", "見本市", "本町")],
        [PostalRow("9998501", "架空県", "見本市", "本町")],
    )
    monkeypatch.setattr(bundled, "read_bundled", lambda: old)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("PLUTO_POSTAL_URLS", f"{base}/ken_all.zip {base}/jigyosyo.zip")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("PLUTO_CACHE_DIR", str(tmp_path / "cache"))
        yield folder
        server.shutdown()


def test_a_download_replaces_the_data_and_its_date():
    assert "2026-01 (installed with Pluto)" in run("postal", "status").stdout
    assert run("postal", "update").exit_code == 0
    status = run("postal", "status").stdout
    assert ("2020-05-29" in status, "is newer" in status) == (True, True)
    assert [code_of(f"架空県見本市長町{lot}") for lot in ("5-1-1", "4-1-1")] == ["100-0002", "100-0003"]
    assert code_of("架空県見本市本町1", "--postal-code", "1008501") == "100-8501"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932"])
def test_an_unzipped_town_file_alone_keeps_the_business_codes(tmp_path, encoding):
    (tmp_path / "towns.csv").write_bytes(TOWNS.encode(encoding))
    assert run("postal", "update", tmp_path / "towns.csv").exit_code == 0
    assert code_of("架空県見本市本町1") == "100-0001"
    assert code_of("架空県見本市本町1", "--postal-code", "9998501") == "999-8501"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"PK\x03\x04 cut off", "postal_file_unreadable"),
        (b"<html>Moved</html>", "postal_file_unreadable"),
        (TOWNS[:-20].encode(), "postal_file_unknown"),
        (town_line("1000009", "架空県", "本町").encode(), "postal_file_partial"),
        (None, "postal_download_failed"),
    ],
)
def test_a_failed_update_leaves_the_data_as_it_was(site, content, code):
    (site / "jigyosyo.zip").unlink()
    if content:
        (site / "jigyosyo.zip").write_bytes(content)
    result = run("postal", "update")
    assert (result.exit_code, code in result.stderr) == (3 if content else 1, True)
    assert code_of("架空県見本市本町1") == "999-0001"


def test_an_update_outlives_its_index_until_it_is_undone(tmp_path):
    run("postal", "update")
    for index in (tmp_path / "cache").glob("*.index"):
        index.write_bytes(index.read_bytes()[:100])
    store._load.cache_clear()
    assert code_of("架空県見本市本町1") == "100-0001"
    run("postal", "update", "--bundled")
    assert code_of("架空県見本市本町1") == "999-0001"


def test_a_damaged_update_is_reported_and_can_be_replaced(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/postal-update-1.msgpack").write_bytes(b"damaged")
    assert "postal_data_damaged" in run("postal", "status").stderr
    assert run("postal", "update").exit_code == 0


def test_an_unwritable_cache_still_gives_an_index(tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    assert code_of("架空県見本市本町1") == "999-0001"
    assert "postal_data_unwritable" in run("postal", "update").stderr
