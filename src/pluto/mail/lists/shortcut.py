"""The fast path: most rows of most lists need nothing done to them."""

import re
from collections.abc import Callable

from pluto.mail.lists.mapping import NONE, Mapping
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.recipient import Recipient
from pluto.mail.lists.shapes import is_plain_name

Reader = Callable[[list[str]], Recipient]


# What a date, damage or a second value would leave in an address.
_odd_address = re.compile(r"[/.月#&?？〓\ufffd:a-z]").search
_plain_code = re.compile(r"\d{3}-?\d{4}|").fullmatch


def with_shortcut(read: Reader, mapping: Mapping, options: ListOptions) -> Reader:
    """A reader that gives the same results as `read`."""
    place, person = mapping.places[0] if mapping.places else None, mapping.person
    if (
        place is None
        or (len(mapping.places), len(place.postal_code), len(place.parts)) != (1, 1, 1)
        or len(mapping.printed_columns()) != 3
        or mapping.flags
        or {place.country, mapping.order, mapping.status, person.surname} != {NONE}
        or person.name == NONE
        or options.honorific == "御中"
    ):
        return read
    code_at, address_at, name_at, width = place.postal_code[0], place.parts[0][1], person.name, mapping.named
    honorific = "" if options.honorific == "none" else options.honorific
    new = tuple.__new__

    def read_plain(cells: list[str]) -> Recipient:
        if len(cells) == width:
            code, address = cells[code_at], " ".join(cells[address_at].split())
            name = cells[name_at].replace("\u3000", " ")
            if (
                is_plain_name(name)
                and _plain_code(code)
                and address > "あ"
                and len(address) > 4
                and address.isprintable()
                and not _odd_address(address)
                and "-0" not in address
            ):
                return new(Recipient, (code, (address,), "", "", "", name, honorific, (), False, ()))
        return read(cells)

    return read_plain
