"""The studio: an address book with the card beside it, in the user's own browser."""

from pluto.studio.launching import launch

__all__ = ["launch"]
