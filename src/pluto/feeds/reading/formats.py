"""Tells a feed's format by its content."""

import re
from collections.abc import Iterator
from pathlib import Path

from pluto.feeds.job import FeedSettings
from pluto.feeds.reading.delimited import Delimited, open_delimited
from pluto.feeds.reading.fields import Fields
from pluto.feeds.reading.json_lines import JsonLines, open_json_lines
from pluto.feeds.reading.unpack import read_text
from pluto.feeds.reading.window import Record, Window
from pluto.feeds.reading.xml import Xml, open_xml
from pluto.findings import Refusal

Format = Xml | Delimited | JsonLines  # each can be stored, and has `parse(record)`
_JSON = rb'\{|\[\s*[{\]]|[^\n]*+\n\{\s*"\w'  # the first line may be the malformed one
_START = re.compile(rb"\s*+(?:(?P<xml><[?!A-Za-z])|(?P<json>%s)|(?P<nothing>\Z))" % _JSON)


def open_feed(path: Path, fields: Fields, settings: FeedSettings) -> tuple[Format, Iterator[Record]]:
    """The format, and the records. A truncated feed is refused when they run out."""
    window = Window(read_text(path, settings.max_feed_mb << 20), settings.max_record_kb << 10)
    window.ahead()
    match start.lastgroup if (start := _START.match(window.data)) else None:
        case "nothing":
            raise Refusal("feed_empty")
        case "xml":
            return open_xml(window)
        case "json":
            return open_json_lines(window)
    return open_delimited(window, fields.field_of)
