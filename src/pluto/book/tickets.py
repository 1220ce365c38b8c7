"""Makes the engine's ticket from what a book holds. A ticket made here can name only the book's own files."""

import hashlib
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from pluto.book.columns import WORDS
from pluto.book.database import to_json
from pluto.book.designs import Designs, Presets, merged
from pluto.book.engine import Engine
from pluto.book.files import Files, safe_name
from pluto.book.keys import Keys, design_keys, mailing_keys, only
from pluto.book.settings import Settings
from pluto.book.undo import Journal
from pluto.findings import Refusal
from pluto.mail.ticket import load_ticket

_READING_KEYS = frozenset({"honorific", "omit_company", "repair", "extender", "keep_lines"})
_FIELD = re.compile(r"\{[^{}/\\]*\}")


class Tickets:
    """`scratch` is a private folder, in which the book's files are laid out for the engine."""

    def __init__(
        self,
        journal: Journal,
        settings: Settings,
        designs: Designs,
        printers: Presets,
        files: Files,
        scratch: Path,
    ) -> None:
        self._journal, self._settings, self._designs = journal, settings, designs
        self._printers, self._files, self._scratch = printers, files, scratch

    def options(self) -> Keys:
        """The mailing's keys that the user has set."""
        return only(mailing_keys(), self._settings.get("options"))

    def reading_options(self) -> Keys:
        """Those of them that say how a row is read."""
        return only(_READING_KEYS, self.options())

    def set_options(self, changes: Mapping[str, Any], run: str | None = None) -> None:
        """Change some of them; None takes one away. A value that no ticket takes is refused."""
        with self._journal.change("options", run):
            options = only(mailing_keys(), merged(self.options(), changes))
            self.named_files(options)
            self._settings.set("options", options)

    def for_card(self, design: Keys | None = None) -> Keys:
        """The keys for one card on a screen, in the current design or this one: no sheet, and no printer."""
        keys = self._designs.current().keys if design is None else only(design_keys(), design)
        own = {"column": self._settings.columns.overrides(), "adjust_column": WORDS["adjustment"]}
        return keys | self.reading_options() | own | {"as_written_column": WORDS["as_written"]}

    def for_job(self) -> Keys:
        printer = self._printers.all().get(self._settings.get("printer"), {})
        first = {"start_position": number} if (number := self.first_label()) != 1 else {}
        return self.for_card() | self.options() | printer | first

    def first_label(self) -> int:
        """The first free label of the sheet that is in use for the current paper."""
        return int(self._settings.get("first_labels", {}).get(self._paper(), 1))

    def set_first_label(self, number: int) -> None:
        with self._journal.change("options"):
            self._settings.set(
                "first_labels", self._settings.get("first_labels", {}) | {self._paper(): number}
            )

    def engine(self, keys: Keys) -> Engine:
        """The engine for these keys, with the book's files laid out. Raises a `Problem` if they cannot work."""
        self.named_files(keys)
        folder = self._scratch / _digest(self._files.digests())
        if not folder.exists():
            draft = Path(tempfile.mkdtemp(dir=self._scratch))
            self._files.write_into(draft)
            draft.rename(folder)
        ticket = load_ticket(None, keys).with_files(folder.joinpath)
        return Engine(ticket, folder, self._settings.columns)

    def named_files(self, keys: Keys) -> list[str]:
        """The book's files that these keys can name. Refuses keys that name any other."""
        names, named = self._files.names(), []
        ticket = load_ticket(None, keys)
        for text in map(str, (*ticket.files(), *ticket.picture_templates())):
            plain = _FIELD.sub("x", text)
            if plain != safe_name(plain) or (plain == text and text not in names):
                raise Refusal("book_file_missing", name=safe_name(text))
            named += [text] if plain == text else names
        return list(dict.fromkeys(named))

    def _paper(self) -> str:
        return str(self._designs.current().keys.get("paper"))


def ticket_text(keys: Keys) -> str:
    return tomli_w.dumps({"format": 1} | _without_nulls(keys))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value


def _digest(value: object) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:16]
