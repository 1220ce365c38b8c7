"""The `pluto` command: finds the subcommand, and turns whatever stops it into a message and an exit code."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from pluto.cli.screen import printable, screen_lang
from pluto.findings import Problem, UsageError, as_problem, phrase

# Command → its module, and its line in `pluto --help`, which thus imports none of them.
COMMANDS = {
    "studio": ("studio", "Open the address book and the card designer in your browser."),
    "typeset": ("mail", "Check an address list and make print-ready PDFs."),
    "check": ("mail", "Check and clean an address list, without PDFs."),
    "reprint": ("reprint", "Make some pieces of a finished job again."),
    "address": ("address", "Analyse one address."),
    "papers": ("papers", "List the papers."),
    "fonts": ("fonts", "List the fonts."),
    "rates": ("rates", "Print the postage rates, to copy and edit."),
    "calibrate": ("calibrate", "Make a sheet for aligning the printer."),
    "postal": ("postal", "Show or update the postal data."),
    "train": ("train", "Train the learned address extender."),
    "preview": ("documents", "Turn a document into a PDF, page images, text and a viewer."),
    "search": ("documents", "Find text in previewed documents."),
    "ingest": ("feeds", "Judge a job feed and publish it to a database."),
    "postings": ("feeds", "List a source's live postings."),
    "changes": ("feeds", "List the changes that a search index must apply."),
    "init": ("init", "Make a home folder for the service."),
    "tenant": ("tenant", "Manage the service's tenants and their keys."),
    "serve": ("serve", "Run the service."),
    "jobs": ("jobs", "Show, retry or cancel the service's jobs."),
    "converter": ("converter", "Convert documents for the service's workers on other hosts."),
    "doctor": ("doctor", "Check this machine and the service's settings."),
}
OF_THE_SERVICE = ("init", "tenant", "serve", "jobs")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        if sys.platform == "win32" and cmd_name in OF_THE_SERVICE and not ctx.resilient_parsing:
            raise UsageError("service_needs_linux")
        command: click.Command = getattr(import_module(f"pluto.cli.{COMMANDS[cmd_name][0]}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, line) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            click.echo(phrase("job.interrupted", screen_lang()), err=True)
            ctx.exit(130)
        except Exception as error:
            if os.environ.get("PLUTO_DEBUG") and not isinstance(error, Problem):
                raise
            problem = as_problem(error)
            click.echo(f"pluto: {printable(problem.message(screen_lang()))} [{problem.code}]", err=True)
            ctx.exit(problem.exit_code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="pluto-atena")
def pluto() -> None:
    """Japanese address typesetting (宛名組版).

    \b
    Examples:
      pluto studio
      pluto typeset list.csv -o cards --barcode
      pluto check list.xlsx -o checked
      pluto address 東京都千代田区丸の内1-9-1
    """


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault(
        "PYDANTIC_DISABLE_PLUGINS", "1"
    )  # the search for them reads every installed package
    gc.set_threshold(200_000)  # importing makes many objects, and no garbage
    try:
        pluto(prog_name="pluto")
    finally:
        gc.freeze()  # spares the exit a search of all that was loaded
