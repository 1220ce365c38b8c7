"""Ways to find the end of a place name that the postal data knows only in part, or not at all."""

from pluto.address.extenders.choice import Extender, choose_extender

__all__ = ["Extender", "choose_extender"]
