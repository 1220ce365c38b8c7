"""XML: Indeed's style with a `<job>` for each posting, RSS with an `<item>`, or Atom with an `<entry>`.

The parser only ever sees one posting, never the DOCTYPE, so no entity can be defined, let alone fetched.
"""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Self

import msgspec
from lxml import etree

from pluto.feeds.reading.fields import FieldNames
from pluto.feeds.reading.values import NamedColumns, NamedTexts, without_controls
from pluto.feeds.reading.window import STAMP, AnyFormat, FeedRecord, FeedWindow, malformed
from pluto.feeds.reading.xml_values import job_values, news_values
from pluto.findings import Refusal

_QUOTE_ENDS = {b"<![CDATA[": b"]]>", b"<!--": b"-->"}
_NEWS_ROOTS = {b"rss": "item", b"rdf:rdf": "item", b"feed": "entry"}

_COMMENT = rb"<!--.*?-->"
_INSTRUCTION = rb"<\?.*?\?>"
_LITERAL = rb""""[^"]*+"|'[^']*+'"""
_DOCTYPE = rb"""<!(?i:DOCTYPE)(?:[^\[>"']|%s|\[(?:%s|%s|[^\]"'])*+\])*+>""" % (_LITERAL, _COMMENT, _LITERAL)
_ASIDE = rb"(?:\s|%s|%s|%s)*+" % (_COMMENT, _INSTRUCTION, _DOCTYPE)
_ROOT = re.compile(_ASIDE + rb"<(?P<name>[^\s<>/!?]+)[^<>]*?(?P<empty>/?)>", re.DOTALL)
_NAMESPACE = re.compile(rb"\sxmlns:([\w.-]+)\s*=\s*(?:%s)" % _LITERAL)
_POSTING_FIELD = re.compile(rb"(?i)<(?:title|url|referencenumber|description|company)[\s>]")
_SIMPLE_ELEMENT = re.compile(r"<(\w+)>\s*+(?:<!\[CDATA\[)?([^<>]{0,300}?)(?:\]\]>)?\s*+</\1>")
_PLACE = re.compile(r",? line \d+(?:, column \d+)?")  # counted from the record's start, so it would mislead

_NAME = re.compile(rb"</([A-Za-z][A-Za-z0-9_]*+)>")
# The text in CDATA, or bare text that has no entity.
_VALUE = r"(?:<!\[CDATA\[|)((?<=\[)[^\]]*+(?=\])|(?<=>)[^<&\]]*+(?=<))(?:\]\]>|)"
MOST_USUAL_NAMES, SAMPLE_BYTES = 60, 100_000
_TEXT = r"(?:<!\[CDATA\[[^\]]*+\]\]>|[^<]*+)"
_FLAT_JOB = rf"<job>(?:\s*+<(?![Jj][Oo][Bb]>)(?P<name>\w++)>{_TEXT}</(?P=name)>)*\s*+</job>"
_FORBIDDEN = bytes(set(range(32)) - set(b"\t\n"))


class _PostingTags:
    """The patterns for the element that holds one posting."""

    def __init__(self, name: str) -> None:
        any_case = "".join(f"[{letter.upper()}{letter}]" for letter in name).encode()
        tag = rb"<(?P<close>/?)%s(?:\s[^<>]*?)?(?P<empty>/?)>" % any_case
        self.any, self.any_or_quote = re.compile(tag), re.compile(tag + rb"|<!\[CDATA\[|<!--")
        self.end = re.compile(rb"</%s\s*>|(?=<%s[\s>])" % (any_case, any_case))
        self.end_then_start = re.compile(rb"</%s\s*>(?=\s*<(?:%s[\s>]|/))" % (any_case, any_case))


_tags = cache(_PostingTags)


class _ThreadsParser(threading.local):
    def __init__(self) -> None:
        self.parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
        )


_local = _ThreadsParser()


class XmlFormat(AnyFormat, tag="Xml"):
    """A record is one element, named `tag`. `namespaces` holds the prefix declarations above it.

    `usual` has the first postings' fields, in order. A posting with only those, as plain text, is read by
    a pattern, in a third of the parser's time.
    """

    namespaces: bytes
    usual: tuple[str, ...] = ()
    tag: str = "job"

    def parse_usual(self, datas: Sequence[bytes]) -> tuple[NamedColumns, Iterable[int]]:
        if any(map(b"".join(datas).__contains__, _FORBIDDEN)):
            datas = [data if len(data.translate(None, _FORBIDDEN)) == len(data) else b"" for data in datas]
        matches = list(map(_layout(self.usual).fullmatch, map(_text_or_nothing, datas)))
        blank = ("",) * len(self.usual)
        rows = [found.groups("") if found else blank for found in matches]
        columns = zip(self.usual, zip(*rows, strict=True), strict=True) if any(matches) else ()
        return dict(columns), [index for index, found in enumerate(matches) if not found]

    def without_shortcuts(self) -> Self:
        return msgspec.structs.replace(self, usual=())

    def stamp(self, names: FieldNames) -> re.Pattern[bytes] | None:
        name = next((name.encode() for name in self.usual if names.field_of(name) == "posted"), None)
        other = rf"\s*+<(\w++)>{_TEXT}</\1>".encode()
        return (
            name and re.compile(rb"<job>(?:%s)*?\s*+<%s>(?:<!\[CDATA\[)?+%s(?=[<\]])" % (other, name, STAMP))
        ) or None

    def parse(self, record: FeedRecord) -> NamedTexts:
        try:
            job = self.element(record.data)
        except etree.XMLSyntaxError as error:
            rest = dict(_SIMPLE_ELEMENT.findall(without_controls(record.data.decode(errors="replace")))[::-1])
            raise malformed(record, _PLACE.sub("", error.msg.partition("\n")[0]), rest) from None
        return job_values(job) if self.tag == "job" else news_values(job)

    def element(self, data: bytes) -> etree._Element:
        if self.namespaces:
            return etree.fromstring(b"<_%s>%s</_>" % (self.namespaces, data), _local.parser)[0]
        return etree.fromstring(data, _local.parser)


def _text_or_nothing(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return ""


def _job_of(names: tuple[str, ...], value: str) -> str:
    """The pattern of a posting that has some of these fields, in this order."""
    space = r"[ \n\t]*+"
    return f"<job>{space}{''.join(f'(?:<{name}>{value}</{name}>{space}|)' for name in names)}</job>"


@lru_cache(8)
def _layout(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(_job_of(names, _VALUE))


def _next_flat_job(names: tuple[str, ...]) -> re.Pattern[bytes]:
    """Matches up to the end of a posting without nested elements. With the usual names it is twice as fast."""
    return re.compile(f"[^<]*+({_job_of(names, _TEXT)}|{_FLAT_JOB})".encode())


def _usual_names(data: bytes) -> tuple[str, ...]:
    """The fields of the postings in `data`, each after the one that it follows there."""
    names: list[str] = []
    for found in re.finditer(_FLAT_JOB.encode(), data):
        at = 0
        for name in map(bytes.decode, _NAME.findall(re.sub(rb"<!\[CDATA\[[^\]]*+\]\]>", b"", found[0]))[:-1]):
            if name not in names:
                names.insert(at, name)
            at = names.index(name) + 1
    return tuple(names[:MOST_USUAL_NAMES])


def open_xml(window: FeedWindow) -> tuple[XmlFormat, Iterator[FeedRecord]]:
    root = _ROOT.match(window.data, window.at)
    if not root:
        raise Refusal("feed_truncated", line=1)
    if root["name"].lower() in (b"html", b"job"):
        raise Refusal("feed_no_jobs")
    tag = _NEWS_ROOTS.get(root["name"].lower(), "job")
    window.take(root.end())
    first = _next_tag(_tags(tag), window.data, window.at, len(window.data))
    if not first and (job := _next_tag(_tags("job"), window.data, window.at, len(window.data))):
        tag, first = "job", job
    above = root[0] + window.data[window.at : first.start() if first else window.at]
    declarations = {found[1]: found[0] for found in _NAMESPACE.finditer(above)}
    usual = _usual_names(window.data[window.at : window.at + SAMPLE_BYTES]) if tag == "job" else ()
    xml = XmlFormat(b"".join(declarations.values()), usual, tag)
    ending = _ASIDE if root["empty"] else rb".*</%s\s*>%s" % (re.escape(root["name"]), _ASIDE)
    return xml, _records(window, xml, re.compile(ending + rb"\0*", re.DOTALL))


def _records(window: FeedWindow, xml: XmlFormat, ending: re.Pattern[bytes]) -> Iterator[FeedRecord]:
    row, tags, flat_job = 0, _tags(xml.tag), _next_flat_job(xml.usual)
    while window.ahead():
        if usual := window.records(flat_job, row + 1):
            row += len(usual)
            yield from usual
            continue
        if not (tag := _next_tag(tags, window.data, window.at, len(window.data))):
            break
        row += 1
        if tag["close"]:  # a posting whose start tag is lost or misspelt
            line = window.line
            yield FeedRecord(row, line, tag[0] + window.take(tag.end())[-window.limit :])
            continue
        window.take(tag.start())
        window.ahead()
        body = window.at + len(tag[0])
        end = body if tag["empty"] else _end_of_job(window, xml, body)
        yield window.record(row, end) if end else window.long_record(row, tags.end)
    rest = window.data[window.at :]
    # An RSS channel has a title of its own, and may be empty.
    has_other_postings = len(_POSTING_FIELD.findall(rest)) > (0 if xml.tag == "job" else 4)
    if not row and (has_other_postings or not window.ended):
        raise Refusal("feed_no_jobs")
    if not window.ended or not ending.fullmatch(rest):
        raise Refusal("feed_truncated", line=window.line)


def _end_of_job(window: FeedWindow, xml: XmlFormat, body: int) -> int | None:
    """Where the posting ends, even if it is malformed: a fault must not cost the next posting."""
    data, reach, tags = window.data, window.at + 2 * window.limit, _tags(xml.tag)
    first = tags.any.search(data, body, reach)
    if not first:
        return None
    stop = first.start()
    if data.rfind(b"<![CDATA[", body, stop) <= data.rfind(b"]]>", body, stop) and (
        data.rfind(b"<!--", body, stop) <= data.rfind(b"-->", body, stop)
    ):
        return _end_at(first)
    # The tag stands in CDATA or a comment. Either it is text, or that was never closed.
    tag = _next_tag(tags, data, body, reach)
    if tag and _is_well_formed(xml, data[window.at : tag.end()]):
        return tag.end()
    boundary = tags.end_then_start.search(data, body, tag.end() if tag else reach)
    return boundary.end() if boundary else _end_at(tag or first)


def _end_at(tag: re.Match[bytes]) -> int:
    return tag.end() if tag["close"] else tag.start()


def _next_tag(tags: _PostingTags, data: bytes, at: int, reach: int) -> re.Match[bytes] | None:
    """The next start or end tag of a posting outside CDATA and comments."""
    while (found := tags.any_or_quote.search(data, at, reach)) and found[0] in _QUOTE_ENDS:
        at = data.find(_QUOTE_ENDS[found[0]], found.end(), reach)
        if at < 0:
            return None
    return found


def _is_well_formed(xml: XmlFormat, data: bytes) -> bool:
    try:
        xml.element(data)
    except etree.XMLSyntaxError:
        return False
    return True
