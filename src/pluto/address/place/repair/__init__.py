"""Reads an address that has a mistake in it, where there is one good answer, or else lists the near ones."""

from pluto.address.place.repair.steps import repair

__all__ = ["repair"]
