"""The operator's settings for documents: converter commands, the sandbox and limits."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from pluto.documents.formats import FORMATS
from pluto.documents.programs.command import command_words
from pluto.findings import UsageError


class DocumentSettings(BaseModel):
    """The converter's programs and limits."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    converter: dict[str, str] = Field(
        {},
        description="A command that converts a type in place of LibreOffice: docx='topdf {input} {output}'.",
    )
    sandbox: Literal["all", "builtin", "none"] = Field(
        "all", description="What runs in the sandbox: builtin leaves the converter commands outside it."
    )
    ocr: bool = Field(True, description="Read the pages that have no text, if Tesseract is installed.")
    convert_seconds: float = Field(
        120,
        gt=0,
        le=86_400,
        description="Time for one conversion, one block of pages, or the OCR of one page.",
    )
    convert_memory_mb: int = Field(2048, ge=200, description="Memory for each process of the converter.")
    max_document_mb: int = Field(200, ge=1, description="A larger document is refused.")
    max_pages: int = Field(2000, ge=1, le=100_000, description="A document with more pages is refused.")
    max_pixels: int = Field(120_000_000, ge=1, description="A picture with more pixels is refused.")

    @field_validator("converter")
    @classmethod
    def _commands_can_run(cls, commands: dict[str, str]) -> dict[str, str]:
        convertible = [name for name, format in FORMATS.items() if format.filters]
        for name, command in commands.items():
            if name not in convertible:
                raise UsageError("converter_type", type=name, types=", ".join(convertible))
            command_words(command)  # an unclosed quote raises ValueError
            if "{input}" not in command or not ("{output}" in command or "{outdir}" in command):
                raise UsageError("converter_command", type=name)
        return commands
