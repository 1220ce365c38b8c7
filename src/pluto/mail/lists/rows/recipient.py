"""One row as it is to be printed: tidied, with its honorifics decided and its damage found."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from pluto.findings import Finding, Level
from pluto.mail.lists import shapes, words
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.rows import damage, honorifics
from pluto.mail.lists.rows.honorifics import Addressed
from pluto.mail.lists.rows.people import as_joint, has_note

People = list[tuple[str, str]]  # (name, honorific)

MOST_PEOPLE = 6
# Joiners and variation selectors stay: they are part of how a name is written.
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
NOTHING = {spelling for word in words.NOTHING for spelling in (word, word.upper())} | {"None", "NaN", "－"}
_CODE_AS_TEXT = re.compile(r"""'(.*)|="(.*)"|(\d+)\.0+|(\d{1,3}(?:,\d{3})+)""")
_SEVERAL_PEOPLE = re.compile(rf"(?![ァ-ヶー]){shapes.LETTER} ?[・、,，/／&＆] ?{shapes.LETTER}|様 ?(?!方)\S")
_HOST = re.compile(r"(.+?(?:様方|気付)) ?(.+)")


class Recipient(Struct, frozen=True, gc=False):
    postal_code: str
    address: tuple[str, ...]
    company: str
    department: str
    title: str
    name: str
    honorific: str
    joint: tuple[tuple[str, str], ...]
    excluded: bool
    findings: tuple[Finding, ...]

    @property
    def words(self) -> tuple[str, str, str, str, str]:
        return self.company, self.department, self.title, self.name, self.honorific


def make_recipient(
    postal_code: str,
    address: Sequence[str],
    company: str,
    department: str,
    title: str,
    name: str,
    honorific: str,
    joint: Iterable[tuple[str, str]],
    options: ListOptions,
) -> Recipient:
    """The recipient for values that come from a row, or from a correction."""
    findings: list[Finding] = []
    parts = [tidy(part) for part in address]
    for part in parts:
        if damage.suspect(part):
            damage.check_lot(part, findings)
            damage.check_text(part, findings)

    has_lines = "\n" in name.strip()
    row = Addressed(tidy(company), tidy(department), tidy(title), tidy(name), honorific.strip())
    people = [(tidy(person), asked.strip()) for person, asked in joint if tidy(person)]
    if people:
        row, people = _find_first_person(row, people)
    if ("様方" in row.name or "気付" in row.name) and (guest := _HOST.fullmatch(row.name)):
        host, row = guest[1], row._replace(name=guest[2])
        parts = [*parts[:-1], f"{parts[-1]} {host}".strip()] if len(parts) > 1 else [*parts, host]
    company, department, title, name, honorific = honorifics.address(row, options.honorific, findings)
    if name and options.omit_company:
        company = department = title = ""

    if name and not shapes.is_plain_name(name):
        damage.check_name(name, findings)
        if 0 < len(several := as_joint(name, honorific)) <= MOST_PEOPLE - len(people):
            findings.append(Finding("name_made_joint", name, " / ".join(several)))
        elif _SEVERAL_PEOPLE.search(name) or (has_lines and name.count(" ") > 1):
            findings.append(Finding("name_holds_several", name))
        elif has_note(name) and not any(finding.level >= Level.ERROR for finding in findings):
            findings.append(Finding("name_has_note", name))
    elif not (name or company or department):
        findings.append(Finding("addressee_missing"))
    if (office := company + department + title) and damage.suspect(office):
        for text in (company, department, title):
            damage.check_text(text, findings)
    others = _joint(name, honorific, people, options, findings) if people else ()
    return Recipient(
        _code(postal_code),
        tuple(parts),
        company,
        department,
        title,
        name,
        honorific,
        others,
        False,
        tuple(findings),
    )


def as_printed(recipient: Recipient) -> Recipient:
    """With the people of one name cell as joint names. Everywhere but on the piece, the cell stays whole."""
    if not any(finding.code == "name_made_joint" for finding in recipient.findings):
        return recipient
    first, *others = as_joint(recipient.name, recipient.honorific) or [recipient.name]
    joint = dict.fromkeys(others, recipient.honorific) | dict(recipient.joint)
    return replace(recipient, name=first, joint=tuple(joint.items()))


def tidy(text: str) -> str:
    """One line with single ASCII spaces. The characters are left as the customer wrote them."""
    if not text:
        return text
    text = " ".join((text if text.isprintable() else _INVISIBLE.sub("", text)).split())
    return "" if text in NOTHING else text


def _code(cell: str) -> str:
    """Without what programs wrap a code in: '0950045, ="0950045", 950045.0, 950,045."""
    cell = tidy(cell)
    wrapped = None if cell[3:4] == "-" else _CODE_AS_TEXT.fullmatch(cell)
    return "".join(wrapped.groups("")).replace(",", "") if wrapped else cell


def _find_first_person(row: Addressed, people: People) -> tuple[Addressed, People]:
    """宛名1, 宛名2 and 宛名3 may be a company, its department and a person."""
    if not row.company and shapes.is_organisation(row.name):
        row = row._replace(company=row.name, name="")
    people = [person for person in people if person[0] not in (row.company, row.department)]
    if row.company and not row.department and people and shapes.is_unit(people[0][0]):
        row = row._replace(department=people.pop(0)[0])
    if not row.name and people:
        name, asked = people.pop(0)
        row = row._replace(name=name, honorific=asked or row.honorific)
    return row, people


def _joint(
    first: str, honorific: str, people: People, options: ListOptions, findings: list[Finding]
) -> tuple[tuple[str, str], ...]:
    """A shared surname appears once. 先生 is the first person's alone."""
    usual = honorific if honorific in ("様", "さま", "殿", "行", "宛", "", options.honorific) else "様"
    surname = first.partition(" ")[0] + " " if " " in first else " "
    joint = []
    for name, asked in people:
        name, own = honorifics.split_honorific(name)
        asked = honorifics.stronger(own, honorifics.read_honorific(asked, findings))
        damage.check_name(name, findings)
        if name != first:
            asked = asked or usual
            joint.append((name.removeprefix(surname), {honorifics.NONE: "", "御中": "様"}.get(asked, asked)))
    if len(joint) >= MOST_PEOPLE:
        findings.append(Finding("joint_too_many", "、".join(name for name, _ in joint[MOST_PEOPLE - 1 :])))
    return tuple(joint[: MOST_PEOPLE - 1])
