"""Finds the prefecture, city and town that an address begins with, and repairs their names."""

from pluto.address.place.known import KnownPlace
from pluto.address.place.steps import find_place

__all__ = ["KnownPlace", "find_place"]
