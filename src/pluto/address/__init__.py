"""Address text in, a checked and split `Address` out."""

from pluto.address.analyzer import Analyzer
from pluto.address.folding import fold_name
from pluto.address.identity import address_key, lot_key, room_key
from pluto.address.options import AddressOptions
from pluto.address.result import Address, Candidate

__all__ = [
    "Address",
    "AddressOptions",
    "Analyzer",
    "Candidate",
    "address_key",
    "fold_name",
    "lot_key",
    "room_key",
]
