"""`pluto papers`: lists the papers, or shows one's file."""

import click

from pluto.cli.options import lang_option
from pluto.cli.screen import aligned
from pluto.findings import Lang, phrase
from pluto.layout.paper.stock import Paper, bundled_papers, paper_file


@click.command()
@click.argument("name", required=False)
@lang_option
def papers(name: str | None, lang: Lang) -> None:
    """List the papers. With NAME, print that paper's file, to copy and edit.

    \b
    Examples:
      pluto papers
      pluto papers nenga > mine.toml
    """
    if name:
        click.echo(paper_file(name).read_bytes(), nl=False)
        return
    rows = [phrase("layout.papers_header", lang).split("\t")]
    rows += [[own, *_described(paper, lang)] for own, paper in bundled_papers().items()]
    click.echo(aligned(rows))
    click.echo(f"\n{phrase('layout.papers_footer', lang)}")


def _described(paper: Paper, lang: Lang) -> list[str]:
    width, height = paper.orientations[paper.direction].size
    directions = sorted(paper.orientations, key=lambda direction: direction != paper.direction)
    title = paper.title[lang]
    if lang == "en" and not paper.labels:
        title += f" ({paper.title['ja']})"
    if paper.labels and paper.aliases:
        title = phrase("layout.papers_also", lang, title=title, aliases=", ".join(paper.aliases))
    return [
        f"{width:g} × {height:g}",
        ", ".join(phrase(f"layout.papers_{way}", lang) for way in directions),
        title,
    ]
