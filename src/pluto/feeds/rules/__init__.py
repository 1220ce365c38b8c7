"""What a posting must and must not say."""

from pluto.feeds.rules.batch import Batch
from pluto.feeds.rules.judge import Judge
from pluto.feeds.rules.rulebook import Rulebook, read_rules

__all__ = ["Batch", "Judge", "Rulebook", "read_rules"]
