"""`report.html`: what to print, who was held or left out, and every change, in one file that opens offline."""

from pluto.mail.report.page import write_report

__all__ = ["write_report"]
