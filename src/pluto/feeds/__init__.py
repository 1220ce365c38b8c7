"""Job feed → judged postings in a database."""

from pluto.feeds.job import FeedsContext, FeedSettings, Ticket
from pluto.feeds.stages import FEEDS
from pluto.feeds.stages.report import FeedsSummary

__all__ = ["FEEDS", "FeedSettings", "FeedsContext", "FeedsSummary", "Ticket"]
