"""A tenant's SSH public keys, in the form of an `authorized_keys` file."""

import base64
import hashlib
import re
from contextlib import suppress
from typing import NamedTuple

from pluto.findings import UsageError
from pluto.service.home import write_config
from pluto.service.tenants.tenant import Tenant
from pluto.text import encoding_of

# Each type, and the length of a whole key of it.
TYPES = {
    "ssh-ed25519": 51,
    "ecdsa-sha2-nistp256": 104,
    "ecdsa-sha2-nistp384": 136,
    "ecdsa-sha2-nistp521": 172,
}
# PuTTY saves a public key as lines of base64 between markers and headers.
EXPORTED = re.compile(r"-- BEGIN SSH2 PUBLIC KEY --+\s+(?:.*:.*\s+)*([\w+/=\s]+)")


class PublicKey(NamedTuple):
    type: str
    data: str
    comment: str

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(base64.b64decode(self.data)).digest()
        return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def decoded(data: bytes) -> str:
    """The text of a key file, which is UTF-16 if PowerShell's `>` wrote it. A comment may be in any encoding."""
    return data.decode(encoding_of(data) or "utf-8", errors="replace").removeprefix("\ufeff")


def parse_keys(text: str) -> list[PublicKey]:
    """The keys in OpenSSH's or PuTTY's form. A line with options, such as `command=`, is refused."""
    if "PRIVATE KEY" in text or "PuTTY-User-Key-File" in text:
        raise UsageError("key_private")
    if exported := EXPORTED.search(text):
        return [_key("".join(exported[1].split()), "")]
    lines = [line.split() for line in text.removeprefix("\ufeff").splitlines()]
    keys = [_key("".join(words[1:2]), " ".join(words[2:])) for words in lines if words and words[0][0] != "#"]
    if not keys:
        raise UsageError("key_invalid")
    return keys


def keys_of(tenant: Tenant) -> list[PublicKey]:
    return [key for line in _lines(tenant) if (key := _key_in(line))]


def add_keys(tenant: Tenant, keys: list[PublicKey]) -> None:
    known = {key.data for key in keys_of(tenant)}
    new = {key.data: " ".join(key).strip() for key in keys if key.data not in known}
    _write(tenant, [*_lines(tenant), *new.values()])


def remove_keys(tenant: Tenant, which: str) -> list[PublicKey]:
    """Remove and return the keys that `which` names: a fingerprint, a comment, or the key itself."""
    unwrapped = "".join(which.split())
    gone = [
        key for key in keys_of(tenant) if which in (key.fingerprint, key.comment) or key.data in unwrapped
    ]
    if not which or not gone:
        raise UsageError("key_unknown", name=tenant.name)
    data = {key.data for key in gone}
    _write(tenant, [line for line in _lines(tenant) if not (key := _key_in(line)) or key.data not in data])
    return gone


def _lines(tenant: Tenant) -> list[str]:
    """The file's lines. They include any comments, options and other keys that the operator has added."""
    return decoded(tenant.keys_file.read_bytes()).splitlines() if tenant.keys_file.exists() else []


def _key_in(line: str) -> PublicKey | None:
    words = [] if line.lstrip().startswith("#") else line.split()
    for place, word in enumerate(words):
        with suppress(UsageError):
            return _key(word, " ".join(words[place + 1 :]))
    return None


def _key(data: str, comment: str) -> PublicKey:
    try:
        blob = base64.b64decode(data, validate=True)
        kind = blob[4 : 4 + int.from_bytes(blob[:4])].decode("ascii")
    except ValueError:
        raise UsageError("key_invalid") from None
    if kind not in TYPES and kind.startswith(("ssh-", "sk-", "ecdsa-")):
        raise UsageError("key_type", type=kind)
    if TYPES.get(kind) != len(blob):
        raise UsageError("key_invalid")
    return PublicKey(kind, data, "".join(filter(str.isprintable, comment)))


def _write(tenant: Tenant, lines: list[str]) -> None:
    # All may read it, because sshd does so as the tenant.
    write_config(tenant.keys_file, "".join(f"{line}\n" for line in lines), 0o644)
