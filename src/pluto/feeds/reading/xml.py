"""Indeed-style XML: a `<job>` for each posting.

The parser only ever sees one `<job>`, never the DOCTYPE, so no entity can be defined, let alone fetched.
"""

import re
import threading
from collections.abc import Iterator
from functools import lru_cache
from html import escape

import msgspec
from lxml import etree

from pluto.feeds.reading.window import Record, Window, gather, malformed, without_controls
from pluto.findings import Refusal

_JOB = rb"<(?P<close>/?)[Jj][Oo][Bb](?:\s[^<>]*?)?(?P<empty>/?)>"
_JOB_TAG = re.compile(_JOB)
_JOB_TAG_OR_QUOTE = re.compile(_JOB + rb"|<!\[CDATA\[|<!--")
_QUOTE_ENDS = {b"<![CDATA[": b"]]>", b"<!--": b"-->"}
_JOB_END = re.compile(rb"(?i)</job\s*>|(?=<job[\s>])")
_JOB_THEN_JOB = re.compile(rb"(?i)</job\s*>(?=\s*<(?:job[\s>]|/))")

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
_VALUE = r"(?:<!\[CDATA\[)?+(?P<%s>(?<=\[)[^\]]*+(?=\])|(?<=>)[^<&\]]*+(?=<))(?:\]\]>)?+"
MOST_USUAL_NAMES, SAMPLE_BYTES = 60, 100_000
_USUAL_JOB = re.compile(
    rb"<job>(?:\s*+<(?![Jj][Oo][Bb]>)(\w++)>(?:<!\[CDATA\[[^\]]*+\]\]>|[^<]*+)</\1>)*\s*+</job>"
)
_FORBIDDEN = bytes(set(range(32)) - set(b"\t\n"))


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
        )


_local = _PerThread()


class Xml(msgspec.Struct, tag=True):
    """`namespaces` holds the root's prefix declarations, which a `<job>` may use.

    `usual` has the first postings' fields, in order. A posting with only those, as plain text, is read by
    a pattern, in a third of the parser's time.
    """

    namespaces: bytes
    usual: tuple[str, ...] = ()

    def parse(self, record: Record) -> dict[str, str]:
        data = record.data
        try:
            found = _layout(self.usual).fullmatch(data.decode())
        except UnicodeDecodeError:
            found = None
        if found and len(data.translate(None, _FORBIDDEN)) == len(data):
            return found.groupdict("")
        return self._any_shape(record)

    def _any_shape(self, record: Record) -> dict[str, str]:
        try:
            job = self.element(record.data)
        except etree.XMLSyntaxError as error:
            rest = dict(_SIMPLE_ELEMENT.findall(without_controls(record.data.decode(errors="replace")))[::-1])
            raise malformed(record, _PLACE.sub("", error.msg.partition("\n")[0]), rest) from None
        values: dict[str, str] = {child.tag: child.text or "" for child in job if not len(child)}  # type: ignore[misc]
        if len(values) < len(job) or job.attrib:  # nested or repeated elements, which few feeds have
            return dict(job.attrib) | gather(_named_texts(job))
        return values

    def element(self, data: bytes) -> etree._Element:
        if self.namespaces:
            return etree.fromstring(b"<_%s>%s</_>" % (self.namespaces, data), _local.parser)[0]
        return etree.fromstring(data, _local.parser)


@lru_cache(8)
def _layout(names: tuple[str, ...]) -> re.Pattern[str]:
    space = r"[ \n\t]*+"
    return re.compile(
        f"<job>{space}{''.join(f'(?:<{name}>{_VALUE % name}</{name}>{space}|)' for name in names)}</job>"
    )


def _usual_names(data: bytes) -> tuple[str, ...]:
    """The fields of the postings in `data`, each after the one that it follows there."""
    names: list[str] = []
    for found in _USUAL_JOB.finditer(data):
        at = 0
        for name in map(bytes.decode, _NAME.findall(re.sub(rb"<!\[CDATA\[[^\]]*+\]\]>", b"", found[0]))[:-1]):
            if name not in names:
                names.insert(at, name)
            at = names.index(name) + 1
    return tuple(names[:MOST_USUAL_NAMES])


def open_xml(window: Window) -> tuple[Xml, Iterator[Record]]:
    root = _ROOT.match(window.data, window.at)
    if not root:
        raise Refusal("feed_truncated", line=1)
    if root["name"].lower() in (b"html", b"job"):
        raise Refusal("feed_no_jobs")
    declarations = {found[1]: found[0] for found in _NAMESPACE.finditer(root[0])}
    window.take(root.end())
    xml = Xml(
        b"".join(declarations.values()), _usual_names(window.data[window.at : window.at + SAMPLE_BYTES])
    )
    ending = _ASIDE if root["empty"] else rb".*</%s\s*>%s" % (re.escape(root["name"]), _ASIDE)
    return xml, _records(window, xml, re.compile(ending + rb"\0*", re.DOTALL))


def _records(window: Window, xml: Xml, ending: re.Pattern[bytes]) -> Iterator[Record]:
    row = 0
    while window.ahead():
        data, first = window.data, row
        while (start := data.find(b"<", window.at)) >= 0 and (usual := _USUAL_JOB.match(data, start)):
            window.take(start)
            row += 1
            yield window.record(row, usual.end())
        if row > first:
            continue
        if not (tag := _next_tag(window.data, window.at, len(window.data))):
            break
        row += 1
        if tag["close"]:  # a posting whose start tag is lost or misspelt
            line = window.line
            yield Record(row, line, b"</job>" + window.take(tag.end())[-window.limit :])
            continue
        window.take(tag.start())
        window.ahead()
        body = window.at + len(tag[0])
        end = body if tag["empty"] else _end_of_job(window, xml, body)
        yield window.record(row, end) if end else window.long_record(row, _JOB_END)
    rest = window.data[window.at :]
    if not row and (_POSTING_FIELD.search(rest) or not window.ended):
        raise Refusal("feed_no_jobs")
    if not window.ended or not ending.fullmatch(rest):
        raise Refusal("feed_truncated", line=window.line)


def _end_of_job(window: Window, xml: Xml, body: int) -> int | None:
    """Where the posting ends, even if it is malformed: a fault must not cost the next posting."""
    data, reach = window.data, window.at + 2 * window.limit
    first = _JOB_TAG.search(data, body, reach)
    if not first:
        return None
    stop = first.start()
    if data.rfind(b"<![CDATA[", body, stop) <= data.rfind(b"]]>", body, stop) and (
        data.rfind(b"<!--", body, stop) <= data.rfind(b"-->", body, stop)
    ):
        return _end_at(first)
    # The tag stands in CDATA or a comment. Either it is text, or that was never closed.
    tag = _next_tag(data, body, reach)
    if tag and _is_well_formed(xml, data[window.at : tag.end()]):
        return tag.end()
    boundary = _JOB_THEN_JOB.search(data, body, tag.end() if tag else reach)
    return boundary.end() if boundary else _end_at(tag or first)


def _end_at(tag: re.Match[bytes]) -> int:
    return tag.end() if tag["close"] else tag.start()


def _next_tag(data: bytes, at: int, reach: int) -> re.Match[bytes] | None:
    """The next `<job>` or `</job>` outside CDATA and comments."""
    while (found := _JOB_TAG_OR_QUOTE.search(data, at, reach)) and found[0] in _QUOTE_ENDS:
        at = data.find(_QUOTE_ENDS[found[0]], found.end(), reach)
        if at < 0:
            return None
    return found


def _is_well_formed(xml: Xml, data: bytes) -> bool:
    try:
        xml.element(data)
    except etree.XMLSyntaxError:
        return False
    return True


def _named_texts(parent: etree._Element, prefix: str = "") -> Iterator[tuple[str, str]]:
    """An element with children may be HTML or a group of fields, so it is offered as both."""
    for child in parent:
        name, text = f"{prefix}{child.tag!s}", child.text or ""
        if len(child) and not prefix:
            text = escape(text, False) + "".join(etree.tostring(part, encoding="unicode") for part in child)
            yield from _named_texts(child, name + ".")
        yield name, text
