"""Address text in, a checked and split `Address` out."""

from pluto.address.analyzer import Analyzer
from pluto.address.folding import fold_name
from pluto.address.identity import address_key, lot_key, room_key
from pluto.address.options import AddressOptions
from pluto.address.postal.districts import five_digit_districts
from pluto.address.postal_data import PostalStatus, lookup, postal_status, update_postal_data
from pluto.address.result import Address, Candidate

__all__ = [
    "Address",
    "AddressOptions",
    "Analyzer",
    "Candidate",
    "PostalStatus",
    "address_key",
    "five_digit_districts",
    "fold_name",
    "lookup",
    "lot_key",
    "postal_status",
    "room_key",
    "update_postal_data",
]
