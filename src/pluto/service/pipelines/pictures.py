"""The pictures that a mail job's cells name: which files of an upload may be some, and where a name leads."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath

from pluto.findings import Refusal
from pluto.layout.template import FIELD
from pluto.mail import Ticket
from pluto.mail.picture_files import in_store, spelling
from pluto.pipeline import JobTicket
from pluto.service.pipelines.served import NamePattern
from pluto.service.storage.sources import JobSources


def picture_patterns(ticket: JobTicket) -> list[NamePattern]:
    """For each template such as `photos/{会員番号}.png`, a test of the names that it can give."""
    assert isinstance(ticket, Ticket)
    return [_pattern(str(template)) for template in ticket.picture_templates()]


def _pattern(template: str) -> NamePattern:
    path = PureWindowsPath(FIELD.sub("\0", template))
    if path.anchor or ".." in path.parts:
        raise Refusal("ticket_path_outside", file=template)
    pieces = spelling(path.as_posix()).split("\0")

    def matches(name: str) -> bool:
        # Piece by piece: a regular expression would take exponential time for a template of many fields.
        rest, (first, *middle, last) = spelling(name), pieces
        if not rest.startswith(first):
            return False
        rest = rest.removeprefix(first)
        for piece in middle:
            if piece not in rest:
                return False
            rest = rest[rest.index(piece) + len(piece) :]
        return rest.endswith(last)

    return matches


@dataclass(frozen=True)
class StoredPictures:
    """Finds a picture among a job's stored files. A cell only chooses from their list, so it can reach no other."""

    sources: JobSources

    def __call__(self, name: str, template: str) -> Path:
        if not FIELD.search(template):
            return in_store(self.sources.files, name, template)
        path = PurePosixPath(name.replace("\\", "/"))
        if re.match(r"/|[A-Za-z]:/", str(path)) or ".." in path.parts:
            raise Refusal("picture_outside", name=name)
        alike = _by_spelling(self.sources).get(spelling(str(path)), [])
        found = [one for one in alike if one == str(path)] or alike
        if len(found) != 1:
            raise Refusal("artwork_missing", name=name)
        return self.sources.files.path(found[0])


@lru_cache(4)
def _by_spelling(sources: JobSources) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in sources.names():
        names.setdefault(spelling(name), []).append(name)
    return names
