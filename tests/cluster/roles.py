"""A SeaweedFS that allows each key only what its roles' policies in deploy/policies allow."""

import subprocess
import sys
from contextlib import contextmanager

from pluto.pipeline.bucket import Credentials
from tests.seaweed import ADMIN, Seaweed
from tests.service.rig import ROOT

BUCKETS = tuple(f"pluto-{area}" for area in ("sources", "work", "results", "tenants"))
ROLES = {
    "worker": ["worker"],
    "picker": ["picker"],
    "delivery": ["delivery"],
    "front": ["picker", "delivery"],
    "acme": ["tenant"],
}


def key_of(identity):
    return Credentials(identity, f"secret-of-{identity}")


@contextmanager
def store_with_roles(folder, curl):
    pairs = [f"{identity}={role}" for identity, roles in ROLES.items() for role in roles]
    signed = ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", ":".join(ADMIN)]
    signed += ["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
    with Seaweed(folder, BUCKETS, {key_of(identity): [] for identity in ROLES}) as store:
        for bucket in BUCKETS:
            policy = subprocess.check_output(
                [sys.executable, ROOT / "deploy/policies/seaweedfs.py", bucket, *pairs]
            )
            request = ["--request", "PUT", "--json", "@-", f"{store.endpoint}/{bucket}?policy="]
            subprocess.run(
                [curl, "--silent", "--fail-with-body", *signed, *request], input=policy, check=True
            )
        yield store


def put(store, key, content=b"x"):
    with store.create(key) as file:
        file.write(content if isinstance(content, bytes) else content.encode())


def keys(store):
    return [entry.key for entry in store.entries()]
