"""The inboxes in the tenants' folders. An upload is claimed by renaming it into `.pluto/taken/`."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress

from pluto.pipeline.store import sync_folder
from pluto.service.inbox.folder_upload import FolderUpload, uploads_in
from pluto.service.inbox.uploads import STRAY_PLACES, Stray, Upload, UploadEntry, may_be_stray, sent_files
from pluto.service.outbox.folder import FolderOutbox
from pluto.service.tenants.tenant import Tenant
from pluto.service.tenants.tenant_table import TenantTable

TAKEN = "taken"
STRAY_ENTRIES = 200  # that are looked at in a stray folder, which may lie there for months


class FolderClaim:
    """The `Claim` that is a folder named `JOB_PIPELINE_TIME`, with the upload in it."""

    def __init__(self, tenant: Tenant, name: str) -> None:
        self.job, self.kind, accepted = name.split("_")
        self.tenant, self.accepted = tenant, float(accepted)
        self.folder = tenant.private / TAKEN / name

    def upload(self) -> FolderUpload:
        if uploads := uploads_in(self.folder):
            return uploads[0]
        raise FileNotFoundError

    def still_held(self) -> None:
        """No statement is needed: while the upload is in the folder, the claim cannot be given up."""

    def give_up(self) -> bool:
        self.release()
        return False  # the upload also goes when another picker has entered the job

    def delete_upload(self) -> None:
        with suppress(FileNotFoundError):  # another picker is finishing this claim too
            shutil.rmtree(self.folder)

    def release(self) -> None:
        with suppress(OSError):  # it is gone already, or its upload has just arrived
            self.folder.rmdir()


class FolderInbox:
    """The `Inbox` of `tenants/NAME/in/`, which SFTP writes to as well."""

    least_quiet_seconds = 0.0

    def __init__(self, tenant_table: TenantTable) -> None:
        self.tenant_table = tenant_table

    def tenants(self) -> list[Tenant]:
        return self.tenant_table.with_folders()

    def listings(self, kinds: Collection[str]) -> list[tuple[str, ...]]:
        return [(kind,) for kind in kinds]

    def uploads(self, tenant: Tenant, kinds: Collection[str]) -> list[tuple[str, FolderUpload]]:
        return [(kind, upload) for kind in kinds for upload in uploads_in(tenant.inbox(kind))]

    def strays(self, tenant: Tenant) -> Iterator[Stray]:
        for place in STRAY_PLACES:
            for name in os.listdir(tenant.folder / place):  # noqa: PTH208
                if may_be_stray(place, name):
                    with suppress(OSError):  # it has just been moved
                        upload = FolderUpload(tenant.folder / place, name)
                        files = sent_files(upload.entries(STRAY_ENTRIES))
                        if files and not upload.is_being_written(files):
                            modified = max(entry.modified for entry in files) / 1e9
                            yield Stray(f"{place}/{name}".lstrip("/"), modified, files)

    def prepare_outbox(self, tenant: Tenant, job: str) -> str:
        FolderOutbox(tenant).mark_origin(job)
        return tenant.home.folders_name

    def claim(
        self,
        tenant: Tenant,
        kind: str,
        upload: Upload,
        entries: tuple[UploadEntry, ...],
        job: str,
        now: float,
    ) -> FolderClaim | None:
        assert isinstance(upload, FolderUpload)
        claim = FolderClaim(tenant, f"{job}_{kind}_{now!r}")
        try:
            if entries:
                upload.sync(entries)
                if upload.entries() != entries:
                    return None
            claim.folder.mkdir(parents=True)
            (upload.place / upload.name).rename(claim.folder / upload.name)
            for folder in (claim.folder, claim.folder.parent, upload.place):
                sync_folder(folder)
        except FileNotFoundError:
            return None  # another picker was first, or the tenant has withdrawn it
        return claim

    def open_claims(self, tenants: list[Tenant]) -> Iterator[FolderClaim]:
        """Every claim in these folders. Two pickers may finish one at once without harm."""
        for tenant in tenants:
            with suppress(OSError):  # a folder out of reach is logged when its inboxes are listed
                for folder in (tenant.private / TAKEN).glob("*"):
                    with suppress(ValueError):  # it is no claim
                        yield FolderClaim(tenant, folder.name)
