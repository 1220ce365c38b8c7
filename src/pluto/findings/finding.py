"""Something to tell the user about one row, or about a whole file."""

from typing import NamedTuple

from pluto.findings.wording import Lang, Level, entry_of


class Finding(NamedTuple):
    """A catalogue code, with the text as it was found and as it is, or could be, repaired."""

    code: str
    found: str = ""
    suggested: str = ""

    @property
    def level(self) -> Level:
        return entry_of(self.code).level

    def message(self, lang: Lang = "en") -> str:
        """The cause and what to do about it."""
        return entry_of(self.code).messages[lang].format(found=self.found, suggested=self.suggested)
