"""Every option of a mail job."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from pydantic import Field

from pluto.address import AddressOptions
from pluto.layout import Design
from pluto.layout.parts.sender import SENDER_KEYS
from pluto.layout.template import FIELD
from pluto.mail.lists import ListOptions
from pluto.mail.postage import PostageOptions
from pluto.mail.postage.marking import marked
from pluto.mail.selection import Unit
from pluto.pipeline import JobTicket, read_ticket
from pluto.pipeline.ticket import NO_FLAG
from pluto.text import fold_tight


class Ticket(JobTicket, AddressOptions, ListOptions, PostageOptions):
    """The options of each part, and those of the job as a whole."""

    more_lists: tuple[Path, ...] = Field(
        (),
        description="Further lists of the same mailing. An earlier one wins a duplicate.",
        json_schema_extra=NO_FLAG,
    )
    dedupe: bool = Field(False, description="Leave duplicates out. Unset, only those of an earlier list are.")
    dedupe_by: Unit = Field("person", description="Who gets one piece under --dedupe.")
    suppress: tuple[Path, ...] = Field(
        (), description="A list of people to leave out: opt-outs, 喪中, returns."
    )
    suppress_by: Unit = Field("person", description="Whom an entry of a --suppress list stands for.")
    corrections: Path | None = Field(
        None, description="An edited review.xlsx from an earlier run of this list."
    )
    proof: bool = Field(False, description="Also write proof.pdf: the hardest rows, marked as a proof.")
    pages_per_file: int = Field(10_000, ge=1, le=1_000_000, description="Pages in one PDF, at most.")
    pdf: bool = Field(
        True, description="False checks the list, as `pluto check` does.", json_schema_extra=NO_FLAG
    )

    def design(self) -> Design:
        return marked(self)

    def prints_as_field(self, header: str) -> bool:
        return _has_field(self.model_dump_json(include=set(Design.model_fields)), header)

    def prints_as_sender(self, header: str) -> bool:
        return any(_has_field(getattr(self, key), header) for key in SENDER_KEYS)

    def picture_templates(self) -> list[Path]:
        return [path for path in self.pictures() if FIELD.search(str(path))]

    def with_files(self, move: Callable[[Path], Path]) -> Self:
        """A picture that is named by `{column}` is not one file, and stays as it is."""
        templates = self.picture_templates()
        moved = super().with_files(lambda path: path if path in templates else move(path))
        if not self.paper.lower().endswith(".toml"):
            return moved
        return moved.model_copy(update={"paper": str(move(Path(self.paper)))})


def _has_field(text: str, header: str) -> bool:
    return any(fold_tight(name) == fold_tight(header) for name in FIELD.findall(text))


def load_ticket(path: Path | None, flags: Mapping[str, object]) -> Ticket:
    return read_ticket(Ticket, path, flags)
