"""Prints one bucket's policy for SeaweedFS, from the roles' policies in this folder.

    python3 seaweedfs.py pluto-tenants worker=worker front=picker front=delivery acme=tenant

Each argument after the bucket is IDENTITY=ROLE. A tenant's identity has the tenant's name.
"""

import json
import sys
from pathlib import Path

ARN = "arn:aws:s3:::"
MULTIPART = ["s3:CreateMultipartUpload", "s3:UploadPart", "s3:CompleteMultipartUpload"]


def statements(bucket, identity, role):
    text = Path(__file__).with_name(f"{role}.json").read_text().replace("NAME", identity)
    for rule in json.loads(text)["Statement"]:
        places = [arn for arn in rule["Resource"] if arn.partition("/")[0] == ARN + bucket]
        if not places:
            continue
        allow = {"Effect": "Allow", "Principal": f"arn:aws:iam::*:user/{identity}"}
        actions = rule["Action"]
        if "s3:ListBucket" in actions:  # it checks a listing against the prefix, as if that were an object
            prefixes = rule.get("Condition", {}).get("StringLike", {}).get("s3:prefix")
            places = [f"{ARN}{bucket}/{one}" for one in prefixes or ["*"]] + ([] if prefixes else places)
        if "s3:PutObject" in actions:  # which in S3 includes these
            actions = actions + MULTIPART
        yield allow | {"Action": actions, "Resource": places}
        # It checks a deletion of several objects against the bucket. A picker takes uploads one by one.
        if "s3:DeleteObject" in actions and not places[0].endswith("/in/*"):
            yield allow | {"Action": ["s3:DeleteObject"], "Resource": [ARN + bucket]}


if __name__ == "__main__":
    if len(sys.argv) < 3 or not all("=" in word for word in sys.argv[2:]):
        sys.exit(__doc__)
    rules = [rule for word in sys.argv[2:] for rule in statements(sys.argv[1], *word.split("=", 1))]
    print(json.dumps({"Version": "2012-10-17", "Statement": rules}, indent=2))
