"""One real store, and real converter hosts, for all the tests here."""

import pytest

from pluto.documents import DocumentSettings
from pluto.documents.remote import RemoteConverter, routing
from tests.documents.remote.running import TOKEN, Host
from tests.seaweed import Seaweed


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with Seaweed(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture(autouse=True)
def no_grudges(monkeypatch):
    monkeypatch.setattr(routing, "_shunned_until", {})


@pytest.fixture
def store(s3, tmp_path):
    return s3.store(f"jobs/{tmp_path.name}", cache=tmp_path / "cache")


@pytest.fixture
def remote(store):
    def make(*hosts, token=TOKEN, owner="acme", wait_seconds=20, **settings):
        scratch, settings = store.within("scratch"), DocumentSettings(**settings)
        return RemoteConverter(hosts, token, scratch, settings, owner, "job-7", wait_seconds)

    return make


@pytest.fixture(scope="session")
def office_host(s3, program, tmp_path_factory):
    """With LibreOffice, in the sandbox."""
    program("bwrap")
    program("soffice")
    with Host(tmp_path_factory.mktemp("office"), f"{s3.endpoint}/pluto/jobs", "--slots=1") as host:
        yield host


@pytest.fixture(scope="session")
def site_host(s3, tmp_path_factory):
    with Host.of_site(
        tmp_path_factory.mktemp("site"), f"{s3.endpoint}/pluto/jobs", "--max-document-mb=1"
    ) as host:
        yield host
