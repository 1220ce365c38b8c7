"""JSON: an object on each line, or a document that has the postings somewhere inside."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import msgspec

from pluto.feeds.reading.fields import FieldNames
from pluto.feeds.reading.json_document import HOLDS_POSTINGS, DocumentWalk
from pluto.feeds.reading.schema_org import normalise, short_name
from pluto.feeds.reading.values import NamedTexts, side_by_side, without_controls
from pluto.feeds.reading.window import STAMP, AnyFormat, FeedRecord, FeedWindow, MalformedRecord, malformed
from pluto.findings import Refusal

BOM = b"\xef\xbb\xbf"  # files that were joined have one in the middle
LINKED_BYTES = 32 << 20  # of the nodes that postings refer to by @id
_LINE_END = re.compile(rb"\n")
_DOCUMENT = re.compile(rb"\s*+(?:\[|\{\s*\n)")
_ANOTHER_LINE = re.compile(rb'\s*+[^\n]*+(?<![\[{,:])\s++(?:%s)?\{\s*"' % BOM)
_LINK = re.compile(
    rb'"(?:hiringOrganization|jobLocation|address|baseSalary)"\s*:\s*\[?\s*(?:\{[^{}]{0,80}"@id"|"(?:#|_:|http))'
)
_DATE_NAMES = (b"date", b"datePosted", b"postDate")
_LINKED_NAMES = {"hiringOrganization", "jobLocation", "address", "baseSalary"}
_SIMPLE_PAIR = re.compile(r'"(\w+)"\s*:\s*"?([^",{}\\]*)["},]')
_decode = msgspec.json.Decoder(dict[str, object], float_hook=str).decode


class JsonFormat(AnyFormat, tag="JsonLines"):
    """A record is one JSON object."""

    def parse(self, record: FeedRecord) -> NamedTexts:
        try:
            return normalise(_named_texts(_decode(record.data.removeprefix(BOM)), "", {}))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            rest = dict(_SIMPLE_PAIR.findall(without_controls(record.data.decode(errors="replace")))[::-1])
            raise malformed(record, str(error), rest) from None

    def stamp(self, names: FieldNames) -> re.Pattern[bytes] | None:
        dates = b"|".join(name for name in _DATE_NAMES if names.field_of(name.decode()) == "posted")
        other = rb'\s*+"[^"\\]*+"\s*+:\s*+(?:"(?:[^"\\]++|\\.)*+"|[\w.]++|\{(?:[^{}"]++|"[^"\\]*+")*+\})\s*+,'
        return (
            re.compile(rb'\{(?:%s)*?\s*+"(?:%s)"\s*+:\s*+"%s(?=")' % (other, dates, STAMP)) if dates else None
        )


def open_json(
    window: FeedWindow, names: FieldNames, reopen: Callable[[], FeedWindow]
) -> tuple[JsonFormat, Iterator[FeedRecord]]:
    """`reopen` gives the feed from its start, for a posting that refers to a node elsewhere in it."""
    first_line = window.data[window.at :].lstrip().partition(b"\n")[0]
    is_wrapper = first_line.startswith(b"{") and re.search(
        rb":\s*\[\s*(?:\{|\]|$)|:\s*\{\s*$|,\s*$", first_line
    )
    is_document = _DOCUMENT.match(window.data, window.at) or (
        is_wrapper and not _ANOTHER_LINE.match(window.data, window.at)
    )
    records = _in_document(window, names, reopen) if is_document else _in_lines(window, names)
    return JsonFormat(), records


def _in_document(
    window: FeedWindow, names: FieldNames, reopen: Callable[[], FeedWindow]
) -> Iterator[FeedRecord]:
    """A record's row is its place among the postings."""

    @cache
    def nodes() -> dict[str, bytes]:
        return DocumentWalk(reopen(), names).other_nodes(LINKED_BYTES)

    for record in DocumentWalk(window, names).postings():
        yield _with_linked_nodes(record, nodes) if _LINK.search(record.data) else record


def _in_lines(window: FeedWindow, names: FieldNames) -> Iterator[FeedRecord]:
    """A record's row is its line, or later if an earlier line has held several."""
    row = 0
    while window.ahead():
        end = window.data.find(b"\n", window.at) + 1
        if not end and not window.ended:
            records = [window.long_record(window.line, _LINE_END)]
        else:
            record = window.record(window.line, end or len(window.data))
            if not end and not record.data.isspace():
                _must_be_whole(record)
            records = [] if record.data.isspace() else _postings_on_line(record, names, window.limit)
        for record in records:
            record.row = row = max(row + 1, record.row)
            yield record


def _must_be_whole(last: FeedRecord) -> None:
    try:
        JsonFormat().parse(last)
    except MalformedRecord:
        raise Refusal("feed_truncated", line=last.line) from None


def _postings_on_line(line: FeedRecord, names: FieldNames, limit: int) -> list[FeedRecord]:
    """A line may be a page's whole JSON-LD, or one page of an API's answer."""
    if line.too_large or not HOLDS_POSTINGS.search(line.data):
        return [line]

    def window() -> FeedWindow:
        return FeedWindow(iter([line.data]), limit)

    try:
        return [FeedRecord(line.row, line.line, one.data) for one in _in_document(window(), names, window)]
    except Refusal as refusal:
        return [] if refusal.code == "feed_no_jobs" and b'"@graph"' in line.data else [line]


def _with_linked_nodes(record: FeedRecord, nodes: Callable[[], dict[str, bytes]]) -> FeedRecord:
    """The posting with the employer and the places that it names by `@id` written into it."""

    def filled(value: Any, name: str, depth: int) -> Any:
        if isinstance(value, list):
            return [filled(item, name, depth) for item in value]
        link = value.get("@id") if isinstance(value, dict) and value.keys() <= {"@id", "@type"} else value
        if name in _LINKED_NAMES and isinstance(link, str) and link in nodes():
            value = _decode(nodes()[link])
        if not isinstance(value, dict) or not depth:
            return value
        return {key: filled(item, short_name(key), depth - 1) for key, item in value.items()}

    try:
        return FeedRecord(record.row, record.line, msgspec.json.encode(filled(_decode(record.data), "", 2)))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return record  # parsing it will say why


def _named_texts(value: object, name: str, texts: NamedTexts) -> NamedTexts:
    if isinstance(value, str):
        texts[name] = without_controls(value)
    elif isinstance(value, dict):
        if "@value" in value:
            return _named_texts(value["@value"], name, texts)
        for key, item in value.items():
            _named_texts(item, f"{name}.{short_name(key)}" if name else short_name(key), texts)
    elif isinstance(value, list):
        texts |= side_by_side([_named_texts(item, name, {}) for item in value])
    elif value is not None:
        texts[name] = str(value)
    return texts
