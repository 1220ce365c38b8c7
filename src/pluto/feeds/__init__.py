"""Job feed → judged postings in a database."""

from pluto.feeds.job import FeedsContext, FeedSettings, FeedTicket
from pluto.feeds.stages import FEEDS
from pluto.feeds.stages.split import check_settings

__all__ = ["FEEDS", "FeedSettings", "FeedTicket", "FeedsContext", "check_settings"]
