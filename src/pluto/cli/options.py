"""Turns an options model into flags, so that each option is declared once."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from pluto.cli.screen import screen_lang
from pluto.pipeline.ticket import NO_FLAG, plain_type
from pluto.text import fold

Command = TypeVar("Command", bound=Callable[..., Any])


class _Choice(click.Choice[str]):
    """A choice in any case or width, as it comes out with the IME on."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return fold(str(choice))


def model_options(model: type[BaseModel]) -> Callable[[Command], Command]:
    """Add a flag for each field. Only the flags that were given reach the command, so a ticket keeps the rest."""

    def decorate(command: Command) -> Command:
        for name, field in reversed(model.model_fields.items()):
            if field.json_schema_extra != NO_FLAG:
                command = _flag(name, field)(command)
        return command

    return decorate


def lang_option(command: Command) -> Command:
    """Add `--lang`, for a command that only writes to the screen."""
    return click.option(
        "--lang",
        type=_Choice(["ja", "en"]),
        callback=lambda context, _, lang: screen_lang(lang),
        help="Language of messages. [default: from the locale]",
    )(command)


def job_options(model: type[BaseModel]) -> Callable[[Command], Command]:
    """Add what every pipeline's command takes: `-o`, `--ticket` and the ticket's keys as flags."""
    out = click.option(
        "-o",
        "--out",
        required=True,
        metavar="DIR",
        type=click.Path(path_type=Path),
        help="Folder for the result: new, empty, or an earlier result, which is replaced. Your own files stay.",
    )
    ticket = click.option(
        "--ticket",
        type=click.Path(path_type=Path),
        help="TOML file with any of these options, `_` for `-`. Flags win.",
    )
    return lambda command: out(ticket(model_options(model)(command)))


def _flag(name: str, field: FieldInfo) -> Callable[[Command], Command]:
    flag = "--" + name.replace("_", "-")
    kind = plain_type(field.annotation)
    text = field.description or ""
    if field.default and isinstance(field.default, str | int | float):
        text += f" [default: {'on' if field.default is True else field.default}]"
    shape: dict[str, Any]
    if kind is bool:
        flag, shape = f"{flag}/--no-{flag[2:]}", {"default": None}
    elif get_origin(kind) is dict:
        shape = {"multiple": True, "metavar": "KEY=VALUE", "type": _pair}
    elif get_origin(kind) is tuple and get_args(kind)[-1] is Ellipsis:
        shape = {"multiple": True, **_value(plain_type(get_args(kind)[0]))}
        text += " Can be repeated."
    elif get_origin(kind) is tuple:
        shape = {"nargs": len(get_args(kind)), **_value(plain_type(get_args(kind)[0]))}
    else:
        shape = _value(kind)
    if name == "paper":
        shape["shell_complete"] = _papers

    def pass_on(context: click.Context, _: click.Parameter, value: Any) -> None:
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            context.params[name] = dict(value) if get_origin(kind) is dict else value

    return click.option(flag, name, help=text, expose_value=False, callback=pass_on, **shape)


def _value(kind: Any) -> dict[str, Any]:
    if get_origin(kind) is Literal:
        return {"type": _Choice(get_args(kind))}
    if kind is Path:
        return {"type": click.Path(path_type=Path), "metavar": "FILE"}
    return {"type": kind if kind in (int, float) else str}


def _papers(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    from pluto.layout.paper.stock import bundled_papers

    return [name for name in bundled_papers() if name.startswith(typed)]


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.replace("＝", "=", "=" not in text).partition("=")
    if not equals:
        raise ValueError(f"{text!r} is not KEY=VALUE")
    return key, value
