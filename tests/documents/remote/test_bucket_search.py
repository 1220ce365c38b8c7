"""`pluto search` over the results that a service keeps in a bucket. It is here for this folder's store."""

import json

from click.testing import CliRunner

from pluto.cli.main import pluto
from pluto.service.home import Home
from pluto.service.pipelines.builtin import bucket_search_index
from tests.documents.remote.running import stored
from tests.documents.samples import write
from tests.seaweed import ADMIN


def test_a_tenants_results_are_found_in_the_bucket_and_in_the_home(s3, store, tmp_path, monkeypatch):
    home = Home.create(tmp_path / "home").root
    url = f"s3://{store.bucket}/{store.prefix}"
    settings = {"URL": url, "ENDPOINT": s3.endpoint, "KEY_ID": ADMIN.key_id, "SECRET": ADMIN.secret}
    for name, value in settings.items():
        monkeypatch.setenv(f"PLUTO_STORAGE_{name}", value)
    summary = json.dumps({"kind": "documents", "name": "議事録.pdf"}).encode()

    def deliver(place, text):
        stored(store, f"tenants/{place}/text.txt", text.encode())
        stored(store, f"tenants/{place}/summary.json", summary)

    def found(word, tenant="acme"):
        result = CliRunner().invoke(pluto, ["search", word, "--in", str(home), "--tenant", tenant, "--json"])
        assert result.exit_code == 0, result.output
        return [(hit["folder"], hit["page"]) for hit in map(json.loads, result.stdout.splitlines())]

    deliver("acme/out/1", "表紙\f髙橋の発言\f")
    deliver("acme2/out/2", "髙橋\f")
    stored(store, "tenants/acme/out/unfinished/text.txt", "髙橋\f".encode())
    first = f"{url}/tenants/acme/out/1"
    assert (found("高橋"), found("議事録")) == ([(first, 2)], [(first, 1)])

    deliver("acme/out/1", "差し替え\f")
    write(home / "tenants/acme/out/3/text.txt", "差し替え\f".encode())
    local = write(home / "tenants/acme/out/3/summary.json", summary).parent
    assert (found("高橋"), found("差し替え")) == ([], [(first, 1), (str(local), 1)])

    index = bucket_search_index(Home.open(home), "acme")
    index.drop("1")
    with index._connect() as database:
        assert database.execute("SELECT count(*) FROM page").fetchone() == (0,)
