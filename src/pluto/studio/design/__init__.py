"""デザイン: how the pieces look."""

from pluto.studio.design.screen import DesignScreen

__all__ = ["DesignScreen"]
