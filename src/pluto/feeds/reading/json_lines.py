"""JSON Lines: an object on each line."""

import re
from collections.abc import Iterator

import msgspec

from pluto.feeds.reading.window import Malformed, Record, Window, gather, malformed, without_controls
from pluto.findings import Refusal

BOM = b"\xef\xbb\xbf"  # files that were joined have one in the middle
_LINE_END = re.compile(rb"\n")
_ONE_DOCUMENT = re.compile(rb'\s*(?:\[|\{\s*\n|\{\s*"(?:jobs?|postings|items|data)"\s*:\s*\[\s*\{)')
_SIMPLE_PAIR = re.compile(r'"(\w+)"\s*:\s*"?([^",{}\\]*)["},]')
_decode = msgspec.json.Decoder(dict[str, object], float_hook=str).decode


class JsonLines(msgspec.Struct, tag=True):
    def parse(self, record: Record) -> dict[str, str]:
        try:
            return gather(_named_texts(_decode(record.data.removeprefix(BOM))))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            rest = dict(_SIMPLE_PAIR.findall(without_controls(record.data.decode(errors="replace")))[::-1])
            raise malformed(record, str(error), rest) from None


def open_json_lines(window: Window) -> tuple[JsonLines, Iterator[Record]]:
    if _ONE_DOCUMENT.match(window.data, window.at):
        raise Refusal("feed_json_document")
    return JsonLines(), _records(window)


def _records(window: Window) -> Iterator[Record]:
    while window.ahead():
        end = window.data.find(b"\n", window.at) + 1
        if not end and not window.ended:
            yield window.long_record(window.line, _LINE_END)
            continue
        record = window.record(window.line, end or len(window.data))
        if record.data.isspace():
            continue
        if not end:
            try:
                JsonLines().parse(record)
            except Malformed:
                raise Refusal("feed_truncated", line=record.line) from None
        yield record


def _named_texts(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Nested names are joined by dots. The items of a list share its name."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _named_texts(item, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        for item in value:
            yield from _named_texts(item, name)
    elif value is not None:
        yield name, without_controls(str(value))
