"""履歴: what was sent to and heard from each person, year by year."""

from pluto.studio.history.screen import HistoryScreen

__all__ = ["HistoryScreen"]
