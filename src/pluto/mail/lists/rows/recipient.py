"""One row as it is to be printed: tidied, with its honorifics decided and its damage found."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from pluto.findings import Finding, Level
from pluto.mail.lists import notes, shapes
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.rows import damage, honorifics
from pluto.mail.lists.rows.cleaning import clean_code, clean_part, is_clean_office, tidy
from pluto.mail.lists.rows.companies import write_out
from pluto.mail.lists.rows.honorifics import Addressed, split_honorific
from pluto.mail.lists.rows.people import as_joint, has_note
from pluto.mail.lists.shapes import ENDINGS_BY_LAST, has_plain_letters, is_plain_name

People = Sequence[tuple[str, str]]  # (name, honorific)

MOST_PEOPLE = 6
_SEVERAL_PEOPLE = re.compile(rf"(?![ァ-ヶー]){shapes.LETTER} ?[・、,，/／&＆] ?{shapes.LETTER}|様 ?(?!方)\S")
_JOINT_HONORIFICS = {honorifics.NONE: "", "御中": "様"}
_may_hold_aside = re.compile("[(（【※喪逝]").search
_asides = re.compile("[(（【※].*|.*(?:喪中|逝去).*").findall
_HOST = re.compile(r"(.+?(?:様方|気付)) ?(.+)")


class Recipient(Struct, frozen=True, gc=False):
    """The words of one piece. `excluded`: the list itself leaves the row out."""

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
    """The recipient for values that are typed in, as in a correction."""
    findings: list[Finding] = []
    parts = tuple([clean_part(part, findings) for part in address])
    code = clean_code(postal_code)
    return build_recipient(
        code, parts, company, department, title, name, honorific, list(joint), options, findings
    )


def build_recipient(
    code: str,
    address: tuple[str, ...],
    company: str,
    department: str,
    title: str,
    written: str,
    asked: str,
    joint: Sequence[tuple[str, str]],
    options: ListOptions,
    findings: list[Finding],
) -> Recipient:
    """The recipient at a clean address. `written` is the name cell, and `asked` the honorific cell.

    Every row passes through here, so each step first tests cheaply whether it has anything to do.
    """
    name, default = written.replace("\u3000", " "), options.honorific
    plain = has_plain_letters(name) is not None and name[-1] not in ENDINGS_BY_LAST
    if name and not plain:
        plain = is_plain_name(name := tidy(name))
    clean_office = not (company or department or title) or is_clean_office(company, department, title)
    if not clean_office:
        company, department, title = tidy(company), department and tidy(department), title and tidy(title)
    if asked:
        asked = asked.strip()
    if joint:
        joint = [(person, own.strip()) for cell, own in joint if (person := tidy(cell))]
        if joint and (company or department or not plain):
            row, joint = _find_first_person(Addressed(company, department, title, name, asked), joint)
            company, department, title, name, asked = row
            plain, clean_office = is_plain_name(name), False
    if not plain and ("様方" in name or "気付" in name) and (guest := _HOST.fullmatch(name)):
        host, name = guest.groups()
        address = (*address[:-1], f"{address[-1]} {host}".strip()) if address[1:] else (*address, host)
        plain = is_plain_name(name)

    if asked:
        asked = honorifics.read_honorific(asked, findings)
    after = ("", "")
    if not clean_office:
        company, department, title, after = honorifics.strip_office(company, department, title)
    if plain and asked != "御中" != default:
        honorific = asked or default
    else:
        row = honorifics.address(Addressed(company, department, title, name, asked), after, default, findings)
        if name:  # it may have moved, or lost its honorific
            plain, clean_office = is_plain_name(row.name), False
        company, department, title, name, honorific = row
    if honorific == honorifics.NONE:
        honorific = ""
    if not clean_office:
        company = write_out(company, findings)

    if not plain:
        _check_name(name, honorific, "\n" in written.strip(), len(joint), findings)
        if not (name or company or department):
            findings.append(Finding("addressee_missing"))
    if options.omit_company and name:
        company = department = title = ""
    elif not clean_office:
        _check_office((company, department, title), findings)
    others = _joint(name, honorific, joint, default, findings) if joint else ()
    return Recipient(
        code, address, company, department, title, name, honorific, others, False, tuple(findings)
    )


def _check_name(name: str, honorific: str, has_lines: bool, joint: int, findings: list[Finding]) -> None:
    """Looks at a name that is not plain: it may be damaged, be several people, or carry a note."""
    if not name:
        return
    damage.check_name(name, findings)
    if 0 < len(several := as_joint(name, honorific)) <= MOST_PEOPLE - joint:
        findings.append(Finding("name_made_joint", name, " / ".join(several)))
    elif _SEVERAL_PEOPLE.search(name) or (has_lines and name.count(" ") > 1):
        findings.append(Finding("name_holds_several", name))
    elif has_note(name) and not any(finding.level >= Level.ERROR for finding in findings):
        findings.append(Finding("name_has_note", name))
    elif name.endswith(shapes.NOTE_ENDINGS):
        findings += notes.find_notes([("", name)])


def _check_office(office: tuple[str, str, str], findings: list[Finding]) -> None:
    whole = "".join(office)
    if damage.suspect(whole):
        for text in office:
            damage.check_text(text, findings)
    if _may_hold_aside(whole):  # 架空引越社 is a name, but 架空商店(廃業) has a note
        findings += notes.find_notes(("", aside) for text in office for aside in _asides(text))


def as_printed(recipient: Recipient) -> Recipient:
    """The recipient with the people of one name cell as joint names. Off the piece, the cell stays whole."""
    if not any(finding.code == "name_made_joint" for finding in recipient.findings):
        return recipient
    first, *others = as_joint(recipient.name, recipient.honorific) or [recipient.name]
    joint = dict.fromkeys(others, recipient.honorific) | dict(recipient.joint)
    return replace(recipient, name=first, joint=tuple(joint.items()))


def _find_first_person(row: Addressed, people: People) -> tuple[Addressed, People]:
    """Sorts numbered names: 宛名1, 宛名2 and 宛名3 may be a company, its department and a person."""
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
    first: str, honorific: str, people: People, default: str, findings: list[Finding]
) -> tuple[tuple[str, str], ...]:
    """The joint names with their honorifics. A shared surname appears once. 先生 is the first person's alone."""
    usual = (
        honorific
        if honorific in ("様", "さま", "殿", "行", "宛", "", default) and honorific != "御中"
        else "様"
    )
    surname = first.partition(" ")[0] + " " if " " in first else " "
    joint = []
    for name, asked in people:
        if asked:
            asked = honorifics.read_honorific(asked, findings)
        if not is_plain_name(name):
            name, own = split_honorific(name)
            asked = honorifics.stronger(own, asked)
            damage.check_name(name, findings)
            if has_note(name) or name.endswith(shapes.NOTE_ENDINGS):
                findings += notes.find_notes([("", name)])
        if name != first:
            asked = _JOINT_HONORIFICS.get(asked, asked) if asked else usual
            joint.append((name.removeprefix(surname), asked))
    if len(joint) >= MOST_PEOPLE:
        findings.append(Finding("joint_too_many", "、".join(name for name, _ in joint[MOST_PEOPLE - 1 :])))
    return tuple(joint[: MOST_PEOPLE - 1])
