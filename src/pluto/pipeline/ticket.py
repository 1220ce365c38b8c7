"""Reads a job's options from a TOML ticket and from flags, forgiving how people type them."""

import types
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, Union, cast, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pluto.findings import Lang, UsageError
from pluto.pipeline.toml_file import read_toml
from pluto.text import VERBATIM, fold

NO_FLAG: dict[str, Any] = {"flag": False}  # marks a key that only a ticket can have


class JobTicket(BaseModel):
    """The options that every pipeline has."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    format: Literal[1] = Field(1, description="The version of the ticket format.", json_schema_extra=NO_FLAG)
    strict: bool = Field(False, description="Exit with 4 if any row is held or rejected.")
    lang: Lang | None = Field(
        None,
        description="Language of messages. By default the screen follows the locale, and files are Japanese.",
    )
    workers: int | None = Field(None, ge=1, le=256, description="Processes to use. By default, one a core.")
    block_rows: int = Field(10_000, ge=1, le=10_000_000, description="Rows in one unit of work.")

    @property
    def file_lang(self) -> Lang:
        return self.lang or "ja"

    def files(self) -> list[Path]:
        """Every input file that the ticket names."""
        found: list[Path] = []

        def note(path: Path) -> Path:
            found.append(path)
            return path

        self.with_files(note)
        return found

    def with_files(self, move: Callable[[Path], Path]) -> Self:
        """A copy in which `move` has replaced each file's path."""

        def moved(value: Any) -> Any:
            if isinstance(value, BaseModel):
                return value.model_copy(
                    update={name: moved(getattr(value, name)) for name in value.model_fields_set}
                )
            if type(value) is tuple:
                return tuple(map(moved, value))
            return move(value) if isinstance(value, Path) else value

        return cast(Self, moved(self))


TicketT = TypeVar("TicketT", bound=JobTicket)


def read_ticket(model: type[TicketT], path: Path | None, flags: Mapping[str, object]) -> TicketT:
    """The ticket at `path`, if any, with `flags` over it. Its files are found from its own folder."""
    given = {name: value for name, value in _tidy(model, flags).items() if value is not None}
    if path is None:
        return _validate(model, given)
    written = _tidy(model, read_toml(path))
    for name, value in written.items():
        if isinstance(value, dict) and isinstance(over := given.get(name), dict):
            given[name] = value | over
    ticket = _validate(model, written | given)
    beside = ticket.with_files(lambda file: path.parent / file)
    return ticket.model_copy(update={name: getattr(beside, name) for name in written.keys() - given.keys()})


def plain_type(annotation: Any) -> Any:
    """The type without `| None` and constraints."""
    while get_origin(annotation) in (Annotated, Union, types.UnionType):
        annotation = get_args(annotation)[0]
    return annotation


def _tidy(model: type[JobTicket], values: Mapping[str, object]) -> dict[str, object]:
    tidied: dict[str, object] = {}
    for key, value in values.items():
        name = fold(key).replace("-", "_").replace(" ", "_")
        if name not in model.model_fields:
            keys = model.model_fields
            close = [key for key in keys if key.startswith(f"{name}_")] or get_close_matches(name, keys, 1)
            raise UsageError(
                "option_misspelt" if close else "option_unknown", key=key, close=", ".join(close)
            )
        if name in tidied:
            raise UsageError("option_repeated", key=name)
        field = model.model_fields[name]
        as_typed = VERBATIM in field.metadata and isinstance(value, str)
        tidied[name] = value if as_typed else _tidy_value(plain_type(field.annotation), value)
    return tidied


def _tidy_value(kind: Any, value: object) -> object:
    if value is None:
        return None
    if get_origin(kind) is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(_tidy_value(plain_type(get_args(kind)[0]), item) for item in items)
    if get_origin(kind) is dict and isinstance(value, dict):
        return {fold(key): _tidy_value(str, item) for key, item in value.items()}
    if kind is str and not isinstance(value, bool | list | tuple | dict):
        return str(value).strip()  # TOML reads 1000001 as a number and 2026-12-25 as a date
    if kind in (int, float) and isinstance(value, bool):
        return str(value)  # and so refused, where Pydantic would read 0 or 1
    if not isinstance(value, str):
        return value
    if get_origin(kind) is Literal:
        return next((choice for choice in get_args(kind) if fold(str(choice)) == fold(value)), value)
    if kind in (bool, int, float):
        return fold(value)
    return value.strip()


def _validate(model: type[TicketT], values: Mapping[str, object]) -> TicketT:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), UsageError):
            raise cause from None
        key = first["loc"][0] if first["loc"] else ""
        raise UsageError("option_invalid", key=key, value=first["input"], cause=first["msg"]) from None
