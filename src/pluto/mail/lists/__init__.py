"""A customer's table → its columns' meaning → one recipient for each row."""

from pluto.mail.lists.listing import Listing, open_list, open_optouts
from pluto.mail.lists.mapping import Mapping
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.people import people_in
from pluto.mail.lists.reader import recipient_reader
from pluto.mail.lists.recipient import Recipient, as_printed, make_recipient

__all__ = [
    "ListOptions",
    "Listing",
    "Mapping",
    "Recipient",
    "as_printed",
    "make_recipient",
    "open_list",
    "open_optouts",
    "people_in",
    "recipient_reader",
]
