"""What a user can say about how a list is read."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class ListOptions(BaseModel):
    # A ticket may say `sheet = 2` or `name = 3`.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    sheet: str | None = Field(
        default=None, description="The workbook's sheet, by name or number; else the first list."
    )
    column: dict[str, str] = Field(
        default_factory=dict,
        description="A field's column, by header, letter or number: name=お届け先名, address=C+D, ignore=E.",
    )
    send_to: Literal["home", "company"] | None = Field(
        default=None, description="The address to use where a row has both and no column chooses."
    )
    honorific: Literal["様", "さま", "殿", "先生", "御中", "行", "宛", "none"] = Field(
        default="様", description="The honorific for people whose row gives none."
    )
    as_written_column: str = Field(
        default="",
        description="A column in which any mark prints that row's address unrepaired, and not held.",
    )
    omit_company: bool = Field(
        default=False, description="Leave company, department and title off wherever a person is named."
    )

    def prints_as_field(self, header: str) -> bool:
        """Whether a `{field}` prints this column. Only a whole ticket has a design, and can say yes."""
        return False

    def prints_as_sender(self, header: str) -> bool:
        """The same, of the sender's keys alone."""
        return False
