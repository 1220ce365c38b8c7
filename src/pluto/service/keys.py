"""A tenant's SSH public keys, in the form of an `authorized_keys` file."""

import base64
import hashlib
import re
from typing import NamedTuple

from pluto.findings import UsageError
from pluto.service.home import write_config
from pluto.service.tenants import Tenant

# Each type, and the length of a whole key of it.
TYPES = {
    "ssh-ed25519": 51,
    "ecdsa-sha2-nistp256": 104,
    "ecdsa-sha2-nistp384": 136,
    "ecdsa-sha2-nistp521": 172,
}
# PuTTY saves a public key as lines of base64 between markers and headers.
EXPORTED = re.compile(r"-- BEGIN SSH2 PUBLIC KEY --+\s+(?:.*:.*\s+)*([\w+/=\s]+)")


class Key(NamedTuple):
    type: str
    data: str
    comment: str

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(base64.b64decode(self.data)).digest()
        return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def parse_keys(text: str) -> list[Key]:
    """Options before a key, such as `command=`, are never taken."""
    if "PRIVATE KEY" in text or "PuTTY-User-Key-File" in text:
        raise UsageError("key_private")
    if exported := EXPORTED.search(text):
        return [_key("".join(exported[1].split()), "")]
    lines = [line.split() for line in text.removeprefix("\ufeff").splitlines()]
    keys = [_key("".join(words[1:2]), " ".join(words[2:])) for words in lines if words and words[0][0] != "#"]
    if not keys:
        raise UsageError("key_invalid")
    return keys


def keys_of(tenant: Tenant) -> list[Key]:
    text = tenant.keys_file.read_text("utf-8") if tenant.keys_file.exists() else ""
    return parse_keys(text) if text.strip() else []


def add_keys(tenant: Tenant, keys: list[Key]) -> None:
    _write(tenant, list({key.data: key for key in (*keys_of(tenant), *keys)}.values()))


def remove_keys(tenant: Tenant, which: str) -> list[Key]:
    """`which` is a fingerprint, a comment, or the key itself."""
    keys = keys_of(tenant)
    gone = [key for key in keys if which in (key.fingerprint, key.comment) or key.data in which]
    if not which or not gone:
        raise UsageError("key_unknown", name=tenant.name)
    _write(tenant, [key for key in keys if key not in gone])
    return gone


def _key(data: str, comment: str) -> Key:
    try:
        blob = base64.b64decode(data, validate=True)
        kind = blob[4 : 4 + int.from_bytes(blob[:4])].decode("ascii")
    except ValueError:
        raise UsageError("key_invalid") from None
    if kind not in TYPES and kind.startswith(("ssh-", "sk-", "ecdsa-")):
        raise UsageError("key_type", type=kind)
    if TYPES.get(kind) != len(blob):
        raise UsageError("key_invalid")
    return Key(kind, data, "".join(filter(str.isprintable, comment)))


def _write(tenant: Tenant, keys: list[Key]) -> None:
    # sshd reads the file as the tenant.
    write_config(tenant.keys_file, "".join(" ".join(key).strip() + "\n" for key in keys), 0o644)
