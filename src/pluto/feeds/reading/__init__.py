"""Feed file → records, cut on bytes; record → named values, parsed in the workers."""

from pluto.feeds.reading.fields import Fields, default_names
from pluto.feeds.reading.formats import Format, open_feed
from pluto.feeds.reading.window import Malformed, Record, malformed

__all__ = ["Fields", "Format", "Malformed", "Record", "default_names", "malformed", "open_feed"]
