"""Which URLs count as the store's. These are compared as text: none is called."""

from urllib.parse import quote

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.documents.remote.signed_urls import AllowedStores

QUERY = "?X-Amz-Credential=id%2F20260101&X-Amz-Signature=ab12"
STORES = AllowedStores(["https://S3.example.test:443/work/", "http://127.0.0.1:8333/b/作業"])


@pytest.mark.parametrize(
    "url",
    ["https://s3.example.test/work/a/b%20c..d", f"http://127.0.0.1:8333/b/{quote('作業')}/a"],
)
def test_a_signed_url_of_the_store_is_allowed(url):
    assert STORES.allow(url + QUERY)
    for query in ("", "?", "?X-Amz-Date=1", f"{QUERY}&acl", f"{QUERY}#a", f"{QUERY}\n"):
        assert not STORES.allow(url + query)


@pytest.mark.parametrize(
    "url",
    [
        "http://s3.example.test/work/a",
        "https://s3.example.test:444/work/a",
        "https://s3.example.test.other.test/work/a",
        "https://s3.example.test@other.test/work/a",
        "https://s3.example.test\\@other.test/work/a",
        "https://other.test/https://s3.example.test/work/a",
        "https://s3.example.test/work2/a",
        "https://s3.example.test/work/",
        "https://s3.example.test/work/../other/a",
        "https://s3.example.test/work/%2e%2E/other/a",
        "https://s3.example.test/work/..%2Fother/a",
        "https://s3.example.test/work/..%5Cother/a",
        "http://127.0.0.1:83330/b/a",
        "file:///work/a",
    ],
)
def test_a_look_alike_is_not(url):
    assert not STORES.allow(url + QUERY)


PARTS = ["/", "/work", "/work/", "a", "..", ".", "%2e", "%2F", "%", "@", ":", "#", "?", "\\", "\t", "。"]


@given(st.lists(st.sampled_from(PARTS), max_size=6), st.sampled_from(["", "/work/"]))
def test_what_is_allowed_is_called_inside_the_store(parts, start):
    url = f"https://s3.example.test{start}{''.join(parts)}{QUERY}"
    if STORES.allow(url):
        called = httpx.URL(url)
        assert (called.scheme, called.host, called.port) == ("https", "s3.example.test", None)
        assert called.path.startswith("/work/")
        assert ".." not in called.path.split("/")
