"""確認: all that needs a look, grouped by cause."""

from pluto.studio.review.screen import ReviewScreen

__all__ = ["ReviewScreen"]
