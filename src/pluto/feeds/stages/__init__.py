"""The feeds pipeline: a module for each stage."""

from pluto.feeds.stages.judge import judge
from pluto.feeds.stages.publish import publish
from pluto.feeds.stages.split import split
from pluto.pipeline import Each, Once, Pipeline

FEEDS = Pipeline("feeds", (Once("split", split), Each("judge", judge), Once("publish", publish)))

__all__ = ["FEEDS"]
