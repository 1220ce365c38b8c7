"""The service's home folder: its settings, and the paths inside it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pluto.findings import UsageError
from pluto.service.settings import ServiceSettings, new_secret, read_settings

SETTINGS = "pluto.toml"
FOLDERS_ID = ".id"


@dataclass(frozen=True)
class Home:
    """A folder that `pluto init` made. A running service writes only in `state` and the tenants' folders."""

    root: Path
    settings: ServiceSettings

    @classmethod
    def open(cls, root: Path) -> Self:
        if not (root / SETTINGS).exists():
            raise UsageError("home_missing", home=root)
        return cls(root.resolve(), read_settings(root / SETTINGS))

    @classmethod
    def create(cls, root: Path) -> Self:
        """Make whatever is missing of a home. Settings that exist are kept."""
        try:
            for folder in (root, root / "tenants", root / "tenants.d"):
                folder.mkdir(0o755, parents=True, exist_ok=True)
            (root / "state").mkdir(0o700, exist_ok=True)
        except (NotADirectoryError, PermissionError, FileExistsError) as error:
            raise UsageError("output_unwritable", folder=root, cause=error.strerror) from None
        if not (root / "tenants" / FOLDERS_ID).exists():
            write_config(root / "tenants" / FOLDERS_ID, f"{os.urandom(4).hex()}\n", 0o644)
        if not (root / SETTINGS).exists():
            template = Path(__file__).with_name(SETTINGS).read_text("utf-8")
            write_config(root / SETTINGS, template.format(secret=new_secret()), 0o640)
        return cls.open(root)

    @property
    def state(self) -> Path:
        return self.root / "state"

    @property
    def tenants(self) -> Path:
        return self.root / "tenants"

    @property
    def tenant_settings(self) -> Path:
        """The folder of the tenants' settings and keys. It lies outside their own folders, which they can read."""
        return self.root / "tenants.d"

    @property
    def database_url(self) -> str:
        return self.settings.database_url or f"sqlite:///{self.state / 'pluto.db'}"

    @property
    def feeds_database_url(self) -> str:
        usual = self.database_url if self.is_cluster else f"sqlite:///{self.state / 'feeds.db'}"
        return self.settings.feeds_database_url or usual

    @property
    def is_cluster(self) -> bool:
        """Whether hosts with other homes can share the database."""
        return self.settings.database_url.startswith("postgres")

    @property
    def uses_bucket(self) -> bool:
        return self.settings.storage_url.lower().startswith("s3:")

    @property
    def storage_name(self) -> str:
        """The storage as hosts compare it: without an endpoint or a mount point, which may differ."""
        return self.settings.storage_url.rstrip("/") if self.uses_bucket else "file:"

    @property
    def folders_name(self) -> str:
        """The name of this `tenants` folder in a cluster, the same on every host that mounts it. Else empty."""
        if not self.is_cluster:
            return ""
        file = self.tenants / FOLDERS_ID
        return f"folders-{file.read_text('ascii').strip()}" if file.exists() else "folders"

    @property
    def copies(self) -> Path:
        """The folder for local copies of files in buckets, by area and job."""
        return self.state / "copies"

    @property
    def scratch(self) -> Path:
        """The folder for the temporary files of child processes, by server."""
        return self.state / "tmp"

    def hand_to_service(self, path: Path, *, writable: bool) -> None:
        """Give a file that root has made to the service's account, which is the owner of `state`."""
        if os.geteuid() == 0:
            owner = self.state.stat()
            os.chown(path, owner.st_uid if writable else -1, owner.st_gid, follow_symlinks=False)


def write_config(path: Path, text: str, mode: int) -> None:
    """Replace a file in one step, so that a running service or sshd never reads half of it."""
    draft = path.with_name(f".{path.name}.part")
    with os.fdopen(
        os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "w", encoding="utf-8"
    ) as file:
        os.fchmod(file.fileno(), mode)
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
