"""A job's inputs in storage: the tenant's files under their own names, and the ticket beside them."""

import json
import shutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pluto.pipeline import Store
from pluto.service.storage import Area

if TYPE_CHECKING:
    from pluto.service.intake import Contents
    from pluto.service.uploads import Upload

TICKET = "ticket.json"


@dataclass(frozen=True)
class Sources:
    area: Area
    job: str

    @property
    def files(self) -> Store:
        return self.area.store(f"{self.job}/files")

    def names(self) -> list[str]:
        return self.area.keys(f"{self.job}/files")

    def put(self, upload: "Upload", contents: "Contents") -> None:
        for name, entry in contents.inputs.items():
            with upload.open(entry) as original, self.files.create(name) as copy:
                shutil.copyfileobj(original, copy, 1 << 20)
        with self.area.store(self.job).create(TICKET) as file:
            # Some defaults depend on whether a key was given.
            given = contents.ticket.model_dump(mode="json", exclude_unset=True)
            file.write(json.dumps(given | {"format": contents.ticket.format}).encode())

    def ticket(self) -> dict[str, Any]:
        values: dict[str, Any] = json.loads(self.area.store(self.job).read(TICKET))
        return values
