"""A customer's table → its columns' meaning → one recipient for each row.

From a file, `open_list` gives the mapping and the rows. In memory:

    mapping, findings = map_columns(header, rows, options)
    read = recipient_reader(mapping, options)
    recipient = read(rows[0])
"""

from pluto.mail.lists.columns.meanings import column_meanings, map_columns, reassign_column
from pluto.mail.lists.columns.shared import column_key, comparable, identifies_person
from pluto.mail.lists.fields import FIELDS
from pluto.mail.lists.listing import Listing, open_list, open_optouts
from pluto.mail.lists.mapping import Mapping
from pluto.mail.lists.marks import marks_opt_outs
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.rows.people import people_in
from pluto.mail.lists.rows.reader import recipient_reader
from pluto.mail.lists.rows.recipient import Recipient, as_printed, make_recipient

__all__ = [
    "FIELDS",
    "ListOptions",
    "Listing",
    "Mapping",
    "Recipient",
    "as_printed",
    "column_key",
    "column_meanings",
    "comparable",
    "identifies_person",
    "make_recipient",
    "map_columns",
    "marks_opt_outs",
    "open_list",
    "open_optouts",
    "people_in",
    "reassign_column",
    "recipient_reader",
]
