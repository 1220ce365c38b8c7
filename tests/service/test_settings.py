"""pluto.toml."""

import re

import pytest

from pluto.findings import UsageError
from pluto.service.home import Home
from pluto.service.settings import ServiceSettings, TenantPlan


def test_each_commented_value_is_the_default(tmp_path):
    secret = Home.create(tmp_path).settings.webhook_secret
    file = tmp_path / "pluto.toml"
    file.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", file.read_text()))
    assert all(name in file.read_text() for name in ServiceSettings.model_fields)
    assert Home.create(tmp_path).settings == ServiceSettings(
        webhook_secret=secret, plans={"default": TenantPlan()}
    )


def test_the_environment_wins(tmp_path, monkeypatch):
    monkeypatch.setenv("PLUTO_SCAN_SECONDS", "0.25")
    assert Home.create(tmp_path).settings.scan_seconds == 0.25


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scan_second = 1", "Did you mean scan_seconds"),
        ("[plans.a]\nmax_rows = 0", "plans.a.max_rows"),
        ("database_url = 'mysql://u:hidden@h/d'", "database_url"),
        ("webhook_url = 'http://127.0.0.1/'", "no webhook_secret"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (tmp_path / "pluto.toml").write_text(text)
    with pytest.raises(UsageError, match=message) as caught:
        Home.open(tmp_path)
    assert "hidden" not in str(caught.value)
