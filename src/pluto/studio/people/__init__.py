"""住所録: the list, and beside it the chosen person's form and card."""

from pluto.studio.people.screen import PeopleScreen

__all__ = ["PeopleScreen"]
