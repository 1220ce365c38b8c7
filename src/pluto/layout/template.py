"""Text with `{column}` fields, which each row fills with its own cells."""

import re
from collections.abc import Callable, Mapping

from pluto.findings import UsageError

Cells = Mapping[str, str | None]  # by column; None where the list has no such column

FIELD = re.compile(r"\{([^{}]+)\}")
_FIELD_OR_BRACE = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


class Template:
    """A field that names no column prints as it stands.

    In a `strict` template every field must name one, and a brace is doubled to print it.
    """

    def __init__(self, text: str, *, strict: bool = False) -> None:
        self.text, self._pattern = text, _FIELD_OR_BRACE if strict else FIELD
        if strict and re.search("[{}]", self._pattern.sub("", text)):
            raise UsageError("text_braces", text=text)
        self.columns = tuple(dict.fromkeys(name.strip() for name in self._pattern.findall(text) if name))

    def fill(self, cells: Cells, escape: Callable[[str, int], str] | None = None) -> str:
        """`escape` is given each cell, and where in the template its field starts."""

        def filled(field: re.Match[str]) -> str:
            if field[1] is None:
                return field[0][0]
            cell = cells[field[1].strip()]
            return field[0] if cell is None else escape(cell, field.start()) if escape else cell

        return self._pattern.sub(filled, self.text)

    def blank_columns(self, cells: Cells) -> list[str]:
        return [column for column in self.columns if cells[column] == ""]
