"""Makes the extender that the options name."""

from collections.abc import Callable

from pluto.address.extenders import control, heuristic
from pluto.address.options import AddressOptions

Extender = Callable[[str, int], int]
"""Given a text and the end of its known place name, returns where the whole place name ends."""


def choose_extender(options: AddressOptions) -> Extender:
    """The extender that the options name. The two extras are imported only when they are chosen."""
    match options.extender:
        case "none":
            return lambda text, start: start
        case "control":
            return control.extend
        case "heuristic":
            return heuristic.extend
        case "morph":
            from pluto.address.extenders.morph import MorphExtender

            return MorphExtender().extend
        case "learned":
            from pluto.address.extenders.learned import LearnedExtender

            return LearnedExtender(options.extender_model).extend
