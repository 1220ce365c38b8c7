"""A job's inputs in storage: the tenant's files under their own names, and the ticket beside them."""

import json
import shutil
from dataclasses import dataclass
from typing import Any, BinaryIO

from pluto.pipeline import JobTicket, Store
from pluto.service.storage.areas import StorageArea

TICKET = "ticket.json"


@dataclass(frozen=True)
class JobSources:
    area: StorageArea
    job: str

    @property
    def files(self) -> Store:
        return self.area.store(f"{self.job}/files")

    def names(self) -> list[str]:
        return self.area.keys(f"{self.job}/files")

    def put_file(self, name: str, content: BinaryIO) -> None:
        with self.files.create(name) as copy:
            shutil.copyfileobj(content, copy, 1 << 20)

    def put_ticket(self, ticket: JobTicket) -> None:
        with self.area.store(self.job).create(TICKET) as file:
            # Only the keys that were given, because some defaults depend on that.
            given = ticket.model_dump(mode="json", exclude_unset=True)
            file.write(json.dumps(given | {"format": ticket.format}).encode())

    def ticket(self) -> dict[str, Any]:
        values: dict[str, Any] = json.loads(self.area.store(self.job).read(TICKET))
        return values
