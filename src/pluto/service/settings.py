"""The operator's settings, from `pluto.toml` and `PLUTO_*` variables."""

import base64
import math
import os
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pluto.findings import Lang, UsageError
from pluto.pipeline.toml_file import read_toml

LONGEST_OUTAGE_PAUSE = 15
ModelT = TypeVar("ModelT", bound=BaseModel)
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Days = Annotated[float, Field(gt=0)]
WebhookUrl = Annotated[str, Field(pattern=r"^(https?://[^\s/]+\S*)?$")]
WebhookSecret = Annotated[
    str, Field(pattern=r"^(whsec_([A-Za-z0-9+/]{4}){6,}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)?$")
]


class SettingsTable(BaseModel):
    """A TOML table in which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class TenantPlan(SettingsTable):
    """A tenant's share of the workers, and the most that one of its jobs may hold."""

    parallel_blocks: int = Field(default=8, ge=1, le=10_000)
    block_rows: int = Field(default=10_000, ge=1, le=10_000_000)
    max_rows: int = Field(default=10_000_000, ge=1)
    max_bytes: int = Field(default=4 << 30, ge=1)


class RetentionDays(SettingsTable):
    """Days from a job's end until its result, source and history are deleted."""

    mail: Days = 30
    documents: Days = math.inf
    feeds: Days = 30


class ServiceSettings(SettingsTable):
    """All of `pluto.toml`. The commented copy beside this module explains each setting."""

    format: Literal[1] = 1
    lang: Lang = "ja"
    database_url: str = Field(default="", pattern=r"^(sqlite:///.+|postgres(ql)?(\+psycopg)?://.*)?$")
    feeds_database_url: str = ""
    storage_url: str = ""
    storage_endpoint: str = ""
    storage_region: str = ""
    storage_key_id: str = Field(default="", repr=False)
    storage_secret: str = Field(default="", repr=False)
    converter_token: str = Field(default="", repr=False)
    clamd: str = ""
    workers: int | None = Field(default=None, ge=1, le=256)
    idle_seconds: Seconds = 30
    scan_seconds: Seconds = 1
    settle_seconds: Seconds = 30
    upload_deadline_seconds: Seconds = 3600
    attempts: int = Field(default=4, ge=1, le=20)
    retry_seconds: Seconds = 1
    task_seconds: Seconds = 1800
    deadline_seconds: Seconds = 86_400
    dead_after_seconds: Seconds = 30
    sweep_seconds: Seconds = 60
    metrics_address: str = Field(default="127.0.0.1:9464", pattern=r"^(.+:\d{1,5})?$")
    webhook_url: WebhookUrl = ""
    webhook_secret: WebhookSecret = ""
    retention_days: RetentionDays = Field(default_factory=RetentionDays)
    plans: dict[str, TenantPlan] = {}
    # Each pipeline has a model for its own table, which is imported only where that pipeline runs.
    documents: dict[str, Any] = {}
    feeds: dict[str, Any] = {}
    converters: list[dict[str, Any]] = []

    def plan(self, name: str) -> TenantPlan:
        if name not in self.plans and name != "default":
            raise UsageError("plan_unknown", plan=name, plans=", ".join(sorted({"default", *self.plans})))
        return self.plans.get(name) or TenantPlan()

    def outage_pause(self, tries: int) -> float:
        """Seconds before the next try of a task that waits for an outage to end."""
        return min(self.retry_seconds * max(1, tries), LONGEST_OUTAGE_PAUSE)


def read_settings(file: Path) -> ServiceSettings:
    given = {}
    for name in ServiceSettings.model_fields:
        if (variable := f"PLUTO_{name.upper()}") in os.environ:
            given[name] = os.environ[variable]
            # Alone, so that an error says where to look.
            validated(ServiceSettings, {name: given[name]}, f"${variable}")
    settings = validated(ServiceSettings, read_toml(file) | given, file.name)
    if settings.webhook_url and not settings.webhook_secret:
        raise UsageError("webhook_unsigned", file=file.name)
    return settings


def validated(model: type[ModelT], values: Mapping[str, object], file: str) -> ModelT:
    """Check the values of `file` against `model`. An error never quotes a value, which may be a secret."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        if first["type"] != "extra_forbidden":
            raise UsageError("setting_invalid", file=file, key=key, cause=first["msg"]) from None
        known = {*model.model_fields, *TenantPlan.model_fields, *RetentionDays.model_fields}
        close = get_close_matches(str(first["loc"][-1]), known, 1)
        code = "setting_misspelt" if close else "setting_unknown"
        raise UsageError(code, file=file, key=key, close=", ".join(close)) from None


def new_secret() -> str:
    return "whsec_" + base64.b64encode(os.urandom(32)).decode()
