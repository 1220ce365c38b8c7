"""One person's form, and their card redrawn while it is typed in."""

from pluto.studio.person.pane import PersonPane

__all__ = ["PersonPane"]
