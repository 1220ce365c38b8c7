"""Splits a name cell that holds several people, or a note beside the name."""

import re

from pluto.mail.lists import shapes
from pluto.mail.lists.rows.honorifics import split_honorific
from pluto.text import compile_late

# ・ parts two people, except between katakana, where it parts one foreign name.
SEPARATOR = r"[/／、,，;；&＆\r\n]+|(?<![ァ-ヶーA-Za-z])・|・(?![ァ-ヶーA-Za-z])"
AFTER_HONORIFIC = r"(?<=様)(?![方 ]*$|方) ?"  # 太郎様 花子
REMARK = r"※.*|\S*\d{3}\S*|^故 "  # ※喪中, a telephone number
BRACKETED = r"[(（【\[][^)）】\]]*[)）】\]]"  # (喪中), a reading
FORMER_NAME = r".旧姓"  # which is printed on purpose

between_people = re.compile(SEPARATOR).split
has_note = re.compile(rf"{REMARK}|(?!{FORMER_NAME}){BRACKETED}").search
_between_addressees = re.compile(f"{SEPARATOR}|{AFTER_HONORIFIC}").split
_NOTE = compile_late(f"{REMARK}|{BRACKETED}")
SHORTEST_FULL_NAME = 3


def people_in(name: str) -> list[tuple[str, str]]:
    """Each person of 架空 太郎様・花子(喪中), with the honorific written after them, and without the note."""
    if shapes.is_plain_name(name):
        return [(name, "")]
    bare = _NOTE.sub("", name).strip() or name
    people = [split_honorific(part.strip()) for part in _between_addressees(bare) if part.strip()]
    # 架空・太郎 and Kaku, Taro are one person each.
    if len(people) > 1 and (len(people[0][0]) < SHORTEST_FULL_NAME or people[0][0].isascii()):
        return [(bare, "")]
    return people or [(name, "")]


def as_joint(name: str, honorific: str) -> list[str]:
    """The people of 架空 太郎・花子, or none unless they can safely be set as joint names."""
    if has_note(name) or len(people := people_in(name)) < 2:
        return []
    first, *others = (person for person, _ in people)
    is_clear = (
        shapes.is_full_name(first)
        and all(map(shapes.may_be_name, others))
        # 先生 may be one person's alone.
        and honorific != "先生"
        and all(own in ("", honorific) for _, own in people)
    )
    return (
        [first, *(other.removeprefix(first.partition(" ")[0] + " ") for other in others)] if is_clear else []
    )
