"""Arguments in, one call, a result on the screen."""

from pluto.cli.main import main

__all__ = ["main"]
