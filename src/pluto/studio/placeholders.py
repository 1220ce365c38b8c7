"""What a new text or code holds until the user has typed their own."""

from pluto.book.keys import Keys
from pluto.studio.wording import words

PLACEHOLDERS = {"qr": "https://example.com/", "code128": "0123456789"}


def placeholders_in(design: Keys) -> list[str]:
    """Those that the design's elements still have, in either language."""
    given = (*PLACEHOLDERS.values(), *words("design")["new_text"].values())
    return [one for one in given if any(one in element.values() for element in design.get("element", ()))]
