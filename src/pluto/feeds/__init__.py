"""Job feed → judged postings in a database."""

from pluto.feeds.job import FeedsContext, FeedSettings, Ticket
from pluto.feeds.stages import FEEDS

__all__ = ["FEEDS", "FeedSettings", "FeedsContext", "Ticket"]
