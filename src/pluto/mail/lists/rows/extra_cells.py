"""Judges a row with more cells than the header has: a stray note, or a comma that has shifted the rest."""

from pluto.mail.lists import shapes
from pluto.mail.lists.mapping import Mapping


def has_shifted(cells: list[str], mapping: Mapping) -> bool:
    """Whether a row with text past the header's end has shifted. It has, unless it plainly looks sound."""
    cells = [cell.strip() for cell in cells] + [""]
    for place in mapping.places:
        if (
            len(place.postal_code) == 1
            and (code := cells[place.postal_code[0]])
            and not shapes.may_be_code(code)
        ):
            return True
        after = cells[max(place.columns()) + 1]
        if shapes.has_building(after) or (
            shapes.is_lot(after) and not after.startswith("0") and not shapes.is_code(after)
        ):
            return True
    if not (columns := mapping.person.name_columns() or mapping.company):
        return True
    name, after = cells[max(columns) : max(columns) + 2]
    if shapes.is_full_name(after):
        return True
    if (
        shapes.is_full_name(name)
        or (shapes.is_latin_name(name) and not shapes.is_latin_name(after))
        or (not mapping.person.name_columns() and shapes.is_organisation(name))
    ):
        return False
    return not shapes.may_be_name(name) or shapes.may_be_name(after)


def may_have_shifted(cells: list[str], mapping: Mapping) -> bool:
    """Whether a row with only empty cells past the end has shifted. A trailing comma gives those too."""
    expects_name = {column for person in (mapping.person, *mapping.joint) for column in person.name_columns()}
    for column in mapping.person.name_columns():
        name, after = cells[column].strip(), cells[column + 1].strip()
        if shapes.has_building(name) or shapes.has_digit(name) or name.endswith(("荘", "寮", "館", "棟")):
            return True
        if shapes.is_full_name(after) and not shapes.is_full_name(name) and column + 1 not in expects_name:
            return not shapes.is_kana(after)
    return False
