"""はじめに: the first screen."""

from pluto.studio.start.screen import StartScreen

__all__ = ["StartScreen"]
