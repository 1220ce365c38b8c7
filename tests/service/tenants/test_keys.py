"""Public keys as people hand them in."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.findings import UsageError
from pluto.service.tenants.keys import parse_keys


@pytest.mark.parametrize(("kind", "bits"), [("ed25519", 256), ("ecdsa", 256), ("ecdsa", 384), ("ecdsa", 521)])
def test_every_form_of_a_key(program, tmp_path, kind, bits):
    def keygen(*words):
        return subprocess.check_output([program("ssh-keygen"), "-f", tmp_path / "key", *words], text=True)

    keygen("-t", kind, "-b", str(bits), "-N", "")
    line = (tmp_path / "key.pub").read_text()
    for text in (line, f"\ufeff# ours\r\n{line}\r\n", keygen("-e"), keygen("-e").replace("\n", "\r\n")):
        assert [key.fingerprint for key in parse_keys(text)] == [keygen("-l").split()[1]]
    wrong = {
        (tmp_path / "key").read_text(): "key_private",
        f"restrict {line}": "key_invalid",
        line[:60]: "key_invalid",
    }
    for text, code in wrong.items():
        with pytest.raises(UsageError) as caught:
            parse_keys(text)
        assert caught.value.code == code


@given(st.text())
def test_other_text_is_no_key(text):
    with pytest.raises(UsageError):
        parse_keys(text)
