"""`pluto address`."""

import json
from typing import Any

import click
from msgspec.structs import asdict

from pluto.address import AddressOptions, Analyzer
from pluto.cli.options import lang_option, model_options
from pluto.cli.screen import output_is_utf8
from pluto.findings import Lang


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option(
    "--postal-code", default="", metavar="CODE", help="The postal code to check the address against."
)
@model_options(AddressOptions)
@lang_option
def address(text: tuple[str, ...], postal_code: str, lang: Lang, **options: Any) -> None:
    """Check, repair and split one address, and print it as JSON.

    Several arguments are read like a list's address columns.

    \b
    Examples:
      pluto address 世田谷区若林一丁目２番３号架空ハイツ203
      pluto address 兵庫県篠山市網掛999 --postal-code 669-2205 --repair suggest
    """
    analyzer = Analyzer(AddressOptions(**options))
    result = analyzer.analyze_lines(text, postal_code)
    fields = asdict(result) | {
        "findings": [
            {"level": str(each.level), "message": each.message(lang), **each._asdict()}
            for each in result.findings
        ],
        "candidates": [candidate._asdict() for candidate in result.candidates],
        "postal_data": analyzer.postal_data,
    }
    click.echo(json.dumps(fields, ensure_ascii=not output_is_utf8(), indent=2))
