"""`pluto fonts`: lists the fonts that `--font` and `--fallback-fonts` can name."""

import click

from pluto.cli.options import lang_option
from pluto.cli.screen import aligned, printable
from pluto.findings import Lang, phrase
from pluto.fonts import BUNDLED, installed_families, load_chain


@click.command()
@click.argument("characters", required=False, default="")
@lang_option
def fonts(characters: str, lang: Lang) -> None:
    """List the bundled fonts and the installed Japanese ones. With CHARACTERS, every font that has them.

    \b
    Examples:
      pluto fonts
      pluto fonts 张김
    """
    rows = [
        [name, phrase(f"layout.fonts_{name}", lang), "Regular"]
        for name in BUNDLED
        if all(load_chain(name).faces[0].glyph(one, False) for one in "".join(characters.split()))
    ]
    rows += [
        [one.name, one.japanese_name if one.japanese_name != one.name else "", ", ".join(one.styles)]
        for one in installed_families(characters)
    ]
    if not rows:
        click.echo(phrase("layout.fonts_none", lang, characters=printable(characters)))
        return
    header = phrase("layout.fonts_header", lang).split("\t")
    click.echo(aligned([header, *(list(map(printable, row)) for row in rows)]))
    click.echo(f"\n{phrase('layout.fonts_footer', lang)}")
