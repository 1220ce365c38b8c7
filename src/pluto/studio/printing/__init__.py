"""印刷: who gets the mailing, on what, at what postage, and the finished PDFs."""

from pluto.studio.printing.screen import PrintScreen

__all__ = ["PrintScreen"]
