"""Credentials from the AWS chain. Every address that it asks is a mock on loopback."""

import json
import os
from datetime import UTC, datetime, timedelta

import pytest

from pluto.findings import Fault, UsageError
from pluto.pipeline import aws_chain, bucket
from tests.pipeline.s3_mock import mock_server


@pytest.fixture
def aws(monkeypatch, tmp_path):
    """Sets AWS_* variables, in an environment that has no others."""
    for name in [
        name for name in os.environ if name.startswith("AWS_") and name != "AWS_EC2_METADATA_DISABLED"
    ]:
        monkeypatch.delenv(name)

    def set_variables(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"AWS_{name}", str(value))

    monkeypatch.setenv("BOTO_CONFIG", str(tmp_path / "boto"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    set_variables(CONFIG_FILE=tmp_path / "config", SHARED_CREDENTIALS_FILE=tmp_path / "credentials")
    aws_chain._session.cache_clear()
    yield set_variables
    aws_chain._session.cache_clear()
    bucket._connect.cache_clear()


def signers(tmp_path, reads=1):
    """The key id and the token of each read."""
    with mock_server(lambda _: (200, "a")) as (url, requests):
        store = bucket.BucketStore(endpoint=url, bucket="pluto", credentials=None, cache=tmp_path)
        assert [store.read("a") for _ in range(reads)] == [b"a"] * reads
    return [
        (one["authorization"].split("=")[1].partition("/")[0], one["x-amz-security-token"])
        for one in requests
    ]


def role(key_id, minutes):
    end = (datetime.now(UTC) + timedelta(minutes=minutes)).isoformat()
    return 200, json.dumps({"AccessKeyId": key_id, "SecretAccessKey": "s", "Token": "t", "Expiration": end})


def test_the_environment_with_a_session_token(aws, tmp_path):
    aws(ACCESS_KEY_ID="from-variables", SECRET_ACCESS_KEY="s", SESSION_TOKEN="t")
    assert signers(tmp_path) == [("from-variables", "t")]


def test_a_profile(aws, tmp_path):
    (tmp_path / "credentials").write_text(
        "[print]\naws_access_key_id = from-file\naws_secret_access_key = s\n"
    )
    aws(PROFILE="print")
    assert signers(tmp_path) == [("from-file", None)]


def test_a_containers_role_is_renewed_before_it_ends(aws, tmp_path, monkeypatch):
    monkeypatch.setattr(aws_chain, "KEPT", timedelta(0))
    answers = [role("first", 1), role("second", 1), role("third", 60)]
    with mock_server(lambda _: answers.pop(0)) as (url, _):
        aws(CONTAINER_CREDENTIALS_FULL_URI=f"{url}/role")
        assert [key_id for key_id, _ in signers(tmp_path, 3)] == ["second", "third", "third"]


def test_an_instances_role(aws, tmp_path):
    with mock_server(lambda path: role("instance", 60) if path.endswith("/name") else (200, "name")) as (
        url,
        _,
    ):
        aws(EC2_METADATA_SERVICE_ENDPOINT=url, EC2_METADATA_DISABLED="false")
        assert signers(tmp_path) == [("instance", "t")]


@pytest.mark.parametrize("variables", [{}, {"PROFILE": "absent"}, {"ACCESS_KEY_ID": "half"}])
def test_a_chain_without_credentials_is_named_at_the_start_and_waited_out_later(aws, tmp_path, variables):
    aws(**variables)
    with pytest.raises(UsageError, match="needs credentials"):
        aws_chain.chain_credentials()
    with pytest.raises(Fault, match="denies access"):
        signers(tmp_path)
