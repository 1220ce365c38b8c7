"""The code of each answer of a store, through the real obstore."""

import io
from functools import lru_cache, partial

import pytest
from obstore.store import S3Store

from pluto.findings import Problem
from pluto.pipeline import bucket
from tests.pipeline.s3_mock import mock_server

NAME = "status: 403, HttpError { <Code>SlowDown<"  # a file's name must not be taken for the answer


def store_at(url, tmp_path):
    return bucket.BucketStore(
        endpoint=url, bucket="pluto", credentials=bucket.Credentials("a", "b"), cache=tmp_path
    )


@pytest.fixture(autouse=True)
def no_retries(monkeypatch):
    def connect(*arguments, **options):
        return S3Store(*arguments, **options | {"retry_config": {"max_retries": 0}})

    monkeypatch.setattr(bucket, "S3Store", connect)
    monkeypatch.setattr(bucket, "_connect", lru_cache(bucket._connect.__wrapped__))


@pytest.mark.parametrize(
    ("status", "own_code", "code"),
    [
        (None, "", "storage_down"),
        *((status, "", "storage_down") for status in (408, 429, 500, 502, 503)),
        (400, "RequestTimeout", "storage_down"),
        *((status, "", "storage_denied") for status in (301, 401, 403)),
        (400, "ExpiredToken", "storage_denied"),
        (400, "EntityTooLarge", "storage_rejected"),
        *((status, "", "storage_rejected") for status in (405, 409, 412, 501)),
        (400, "KeyTooLongError", "storage_key"),
    ],
)
def test_only_an_outage_is_storage_down(tmp_path, status, own_code, code):
    body = f'<?xml version="1.0"?>\n<Error><Code>{own_code}</Code></Error>'
    with mock_server(lambda _: status and (status, body)) as (url, _):
        store = store_at(url, tmp_path)
        put, delete = partial(store._put, NAME, io.BytesIO(b"a")), partial(store.delete, [NAME])
        for ask in (partial(store.read, NAME), put, delete, store.entries, store.permit_deletion(NAME, 9)):
            with pytest.raises(Problem) as caught:
                ask()
            assert caught.value.code == code, ask
            assert caught.value.message("ja")


def test_a_missing_file_a_missing_bucket_and_a_server_that_is_no_store(tmp_path):
    answers = [(404, "<Code>NoSuchKey</Code>"), (404, "<Code>NoSuchBucket</Code>"), (200, "Welcome")]
    with mock_server(lambda _: answers.pop(0)) as (url, _):
        store = store_at(url, tmp_path)
        with pytest.raises(FileNotFoundError):
            store.read(NAME)
        with pytest.raises(Problem, match="denies"):
            store.read(NAME)
        with pytest.raises(Problem, match="makes no sense"):
            store.entries()


def test_an_error_of_this_machines_disk_is_no_outage_of_the_store(tmp_path):
    class Unreadable(io.BytesIO):
        def read(self, *_):
            raise OSError(5, "Input/output error")

    with mock_server(lambda _: (200, "")) as (url, _), pytest.raises(OSError, match="Input/output"):
        store_at(url, tmp_path)._put("a", Unreadable(b"a"))
