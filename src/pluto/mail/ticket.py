"""Every option of a mail job."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from pluto.address import AddressOptions
from pluto.findings import UsageError
from pluto.layout import Design
from pluto.layout.template import FIELD
from pluto.mail.lists import ListOptions
from pluto.mail.selection import Unit
from pluto.pipeline import JobTicket, read_ticket
from pluto.pipeline.ticket import NO_FLAG


class Ticket(JobTicket, AddressOptions, ListOptions, Design):
    """The options of each part, and those of the job as a whole."""

    dedupe: bool = Field(False, description="Leave duplicates out. Without it they are only reported.")
    dedupe_by: Unit = Field("person", description="Who gets one piece under --dedupe.")
    suppress: tuple[Path, ...] = Field(
        (), description="A list of people to leave out: opt-outs, 喪中, returns."
    )
    suppress_by: Unit = Field("person", description="Whom an entry of a --suppress list stands for.")
    corrections: Path | None = Field(
        None, description="An edited review.xlsx from an earlier run of this list."
    )
    presort: bool = Field(False, description="Order the pieces in bundles by postal code, and number them.")
    bundle_depth: int = Field(
        5, ge=2, le=7, description="Leading digits of the postal code that a bundle shares."
    )
    bundle_min: int = Field(10, ge=1, description="Fewer pieces than this go into a wider bundle.")
    bundle_max: int = Field(200, ge=1, description="More pieces than this are split into several bundles.")
    slips: bool = Field(True, description="Print a slip before each bundle.")
    proof: bool = Field(
        False, description="Also write proof.pdf: the extreme cases, with the frames drawn in."
    )
    pages_per_file: int = Field(10_000, ge=1, le=1_000_000, description="Pages in one PDF, at most.")
    pdf: bool = Field(
        True, description="False checks the list, as `pluto check` does.", json_schema_extra=NO_FLAG
    )

    @model_validator(mode="after")
    def _bundle_sizes_agree(self) -> Self:
        if self.bundle_min > self.bundle_max and "bundle_min" in self.model_fields_set:
            raise UsageError("bundle_sizes", least=self.bundle_min, most=self.bundle_max)
        return self

    def design(self) -> Design:
        """Presorted pieces are numbered, unless the ticket says otherwise."""
        return (
            self.model_copy(update={"numbered": True})
            if self.presort and "numbered" not in self.model_fields_set
            else self
        )

    def picture_templates(self) -> list[Path]:
        return [path for path in self.pictures() if FIELD.search(str(path))]

    def with_files(self, move: Callable[[Path], Path]) -> Self:
        """A picture that is named by `{column}` is not one file, and stays as it is."""
        templates = self.picture_templates()
        moved = super().with_files(lambda path: path if path in templates else move(path))
        if not self.paper.lower().endswith(".toml"):
            return moved
        return moved.model_copy(update={"paper": str(move(Path(self.paper)))})


def load_ticket(path: Path | None, flags: Mapping[str, object]) -> Ticket:
    return read_ticket(Ticket, path, flags)
