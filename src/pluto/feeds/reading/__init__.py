"""Feed file → records, cut on bytes; record → named values, parsed in the workers."""

from pluto.feeds.reading.fields import FieldNames, default_names
from pluto.feeds.reading.formats import FeedFormat, open_feed
from pluto.feeds.reading.window import FeedRecord, MalformedRecord, malformed

__all__ = [
    "FeedFormat",
    "FeedRecord",
    "FieldNames",
    "MalformedRecord",
    "default_names",
    "malformed",
    "open_feed",
]
