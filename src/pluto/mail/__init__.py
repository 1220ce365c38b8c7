"""List → print job."""

from pluto.mail.job import MailContext
from pluto.mail.stages import MAIL
from pluto.mail.ticket import Ticket

__all__ = ["MAIL", "MailContext", "Ticket"]
