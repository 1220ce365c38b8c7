"""SeaweedFS identities that allow what the policies in deploy/policies allow, as far as it can say that."""

import json
from pathlib import Path

from pluto.pipeline.bucket import Credentials
from tests.seaweed import Seaweed

POLICIES = Path(__file__).resolve().parents[2] / "deploy" / "policies"
BUCKETS = tuple(f"pluto-{area}" for area in ("sources", "work", "results", "tenants"))
ROLES = ("worker", "picker", "delivery", "picker+delivery", "tenant")
VERBS = {"GetObject": "Read", "ListBucket": "List"}  # all else is Write


def key_of(role):
    return Credentials(role.replace("+", "-"), f"secret-of-{role}")


def actions_of(role):
    for name in role.split("+"):
        policy = json.loads((POLICIES / f"{name}.json").read_text().replace("NAME", "acme"))
        for rule in policy["Statement"]:
            places = [arn.removeprefix("arn:aws:s3:::") for arn in rule["Resource"]]
            if "Condition" in rule:
                places = [f"{places[0]}/{one}" for one in rule["Condition"]["StringLike"]["s3:prefix"]]
            for action in (action.removeprefix("s3:") for action in rule["Action"]):
                for bucket, _, keys in (place.partition("/") for place in places):
                    # It checks a deletion of several files, which delivery makes, against the whole bucket.
                    whole = keys in ("", "*") or (name, action) == ("delivery", "DeleteObject")
                    yield f"{VERBS.get(action, 'Write')}:{bucket}{'' if whole else f'/{keys}'}"


def store_with_roles(folder):
    return Seaweed(folder, BUCKETS, {key_of(role): sorted(set(actions_of(role))) for role in ROLES})


def put(store, key, content=b"x"):
    with store.create(key) as file:
        file.write(content if isinstance(content, bytes) else content.encode())


def keys(store):
    return [entry.key for entry in store.entries()]
