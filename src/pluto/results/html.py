"""Renders a pipeline's template inside the shared shell: one file that opens offline."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pluto.findings import Finding, Lang, phrase

if TYPE_CHECKING:
    import jinja2


def render_page(template: Path, lang: Lang, **values: object) -> bytes:
    """The page as UTF-8. A template extends `shell.html`, and gets `say(key)` for phrases. All text is escaped."""
    return _compiled(template, lang).render(values).encode(errors="replace")


@cache
def _compiled(template: Path, lang: Lang) -> "jinja2.Template":
    """Compiling takes longer than all else in a small job."""
    import jinja2

    from pluto.results.template_cache import template_cache

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, Path(__file__).parent]),
        bytecode_cache=template_cache(),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.globals.update(
        lang=lang,
        say=partial(_say, lang),
        explain=lambda code, found="…", suggested="…": Finding(code, found, suggested).message(lang),
    )
    return environment.get_template(template.name)


def _say(lang: Lang, key: str, **values: object) -> str:
    return phrase(key, lang, **values)
