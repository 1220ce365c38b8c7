"""Tells a feed's format by its content."""

import re
from collections.abc import Iterator
from pathlib import Path

from pluto.feeds.job import FeedSettings
from pluto.feeds.reading.delimited import DelimitedFormat, open_delimited
from pluto.feeds.reading.fields import FieldNames
from pluto.feeds.reading.json import JsonFormat, open_json
from pluto.feeds.reading.unpack import read_text
from pluto.feeds.reading.window import FeedRecord, FeedWindow
from pluto.feeds.reading.workbook import WorkbookFormat, is_workbook, open_workbook
from pluto.feeds.reading.xml import XmlFormat, open_xml
from pluto.findings import Refusal

FeedFormat = XmlFormat | DelimitedFormat | JsonFormat | WorkbookFormat  # each can be stored
_JSON = rb'\{|\[\s*[{\[\]]|[^\n]*+\n\{\s*"[\w@]'  # the first line may be the malformed one
_START = re.compile(rb"\s*+(?:(?P<xml><[?!A-Za-z])|(?P<json>%s)|(?P<nothing>\Z))" % _JSON)


def open_feed(
    path: Path, fields: FieldNames, settings: FeedSettings, sheet: str | None = None
) -> tuple[FeedFormat, Iterator[FeedRecord]]:
    """The format, and the records. A truncated feed is refused when they run out."""
    feed_bytes, record_bytes = settings.max_feed_mb << 20, settings.max_record_kb << 10
    if is_workbook(path, feed_bytes):
        return open_workbook(path, sheet, fields, record_bytes)

    def from_the_start() -> FeedWindow:
        return FeedWindow(read_text(path, feed_bytes), record_bytes)

    window = from_the_start()
    window.ahead()
    form: FeedFormat
    match start.lastgroup if (start := _START.match(window.data)) else None:
        case "nothing":
            raise Refusal("feed_empty")
        case "xml":
            form, records = open_xml(window)
        case "json":
            form, records = open_json(window, fields, from_the_start)
        case _:
            return open_delimited(window, fields)
    form.chosen = fields.chosen
    return form, records
