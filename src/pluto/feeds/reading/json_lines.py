"""JSON Lines: an object on each line."""

import re
from collections.abc import Iterator

import msgspec

from pluto.feeds.reading.window import Malformed, Record, Window, malformed, without_controls
from pluto.findings import Refusal

BOM = b"\xef\xbb\xbf"  # files that were joined have one in the middle
_LINE_END = re.compile(rb"\n")
_ONE_DOCUMENT = re.compile(rb'\s*(?:\[|\{\s*\n|\{\s*"\w+"\s*:\s*\[\s*\{)')
_SIMPLE_PAIR = re.compile(r'"(\w+)"\s*:\s*"?([^",{}\\]*)["},]')
_decode = msgspec.json.Decoder(dict[str, object], float_hook=str).decode


class JsonLines(msgspec.Struct, tag=True):
    def parse(self, record: Record) -> dict[str, str]:
        values: dict[str, str] = {}
        try:
            _flatten(_decode(record.data.removeprefix(BOM)), "", values)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            rest = dict(_SIMPLE_PAIR.findall(without_controls(record.data.decode(errors="replace")))[::-1])
            raise malformed(record, str(error), rest) from None
        return values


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


def _flatten(value: object, name: str, values: dict[str, str]) -> None:
    """Nested names are joined by dots, and the items of a list by line ends."""
    if isinstance(value, dict):
        for key, item in value.items():
            _flatten(item, f"{name}.{key}" if name else key, values)
    elif isinstance(value, list):
        for item in value:
            _flatten(item, name, values)
    elif value is not None:
        text = without_controls(str(value))
        values[name] = f"{values[name]}\n{text}" if name in values else text
