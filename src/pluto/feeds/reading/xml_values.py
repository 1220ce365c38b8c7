"""A parsed `<job>`, RSS `<item>` or Atom `<entry>` → named texts."""

from functools import cache
from html import escape

from lxml import etree

from pluto.feeds.posting import PLACE_FIELDS
from pluto.feeds.reading.fields import FieldNames, fold_name
from pluto.feeds.reading.values import NamedTexts, side_by_side

DEEPEST = 4
_RSS_CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"


def job_values(job: etree._Element) -> NamedTexts:
    values: NamedTexts = {child.tag: child.text or "" for child in job if not (len(child) or child.attrib)}  # type: ignore[misc]
    if len(values) < len(job) or job.attrib:  # nested or repeated elements, which few feeds have
        return {str(name): str(text) for name, text in job.attrib.items()} | _children(job, "", DEEPEST)
    return values


def news_values(item: etree._Element) -> NamedTexts:
    """RSS and Atom have the whole text apart from a summary, and may identify an item by its link alone."""
    for link in item.findall("{*}link[@href]"):
        if link.get("rel", "alternate") == "alternate" and not (item.findtext("{*}link") or "").strip():
            link.text = link.get("href")
        else:
            item.remove(link)
    values = job_values(item)

    def take(*names: str) -> str:
        return next(filter(str.strip, [values.pop(name, "") for name in names]), "")

    values["description"] = take(_RSS_CONTENT, "content", "description", "summary")
    values["pubDate"] = take("pubDate", "published", "updated")
    values["guid"] = take("guid", "id", _RDF_ABOUT) or values.get("link", "")
    if not values.get("link") and values["guid"].startswith("http"):
        values["link"] = values["guid"]
    return values


def _children(parent: etree._Element, prefix: str, depth: int) -> NamedTexts:
    by_tag: dict[str, list[NamedTexts]] = {}
    for child in parent:
        name = f"{prefix}{child.tag!s}"
        by_tag.setdefault(name, []).append(_element(child, name, depth))
    return {name: text for items in by_tag.values() for name, text in side_by_side(items).items()}


def _element(element: etree._Element, name: str, depth: int) -> NamedTexts:
    """An element with children may be HTML or a group of fields, so it is offered as both."""
    values = {f"{name}.{key!s}": str(text) for key, text in element.attrib.items()}
    text = element.text or ""
    if len(element):
        if depth > 1:
            values |= _children(element, name + ".", depth - 1)
        if not text.strip() and any(_is_part_of_address(one) for one in values):
            return values
        text = escape(text, False) + "".join(etree.tostring(part, encoding="unicode") for part in element)
    return values | {name: text}


def _is_part_of_address(name: str) -> bool:
    return _usual().field_of(fold_name(name)) in PLACE_FIELDS


@cache
def _usual() -> FieldNames:
    return FieldNames({})
