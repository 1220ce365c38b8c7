"""Decides who is addressed, and the one honorific that follows."""

from typing import NamedTuple

from pluto.findings import Finding
from pluto.mail.lists import shapes, words
from pluto.text import compile_late, fold

NONE = "none"
_FOR_ORGANISATIONS = ("御中", "各位", "殿", "行", "宛")

# Some honorifics also end names (神殿, 麗君, あさま, 正行), and so need more before them.
ALWAYS = r"(?<=.)(?:様|樣|先生|御中|各位|ちゃん|くん)"
AFTER_TWO_LETTERS = r"(?:(?<=\S\S)|(?<=\s)|(?<=\s\S))殿|(?<=..)宛て?"
NOT_AFTER_KANA = r"(?<=[^ぁ-ん\s])(?:さま|さん)"
APART = r"(?<=\s)(?:さま|サマ|さん|どの)"
_SUFFIX = compile_late(rf"(?:{ALWAYS}|{AFTER_TWO_LETTERS}|{NOT_AFTER_KANA}|{APART})$")
_THIRD_WORD = compile_late(r"(?<=\s)[君氏行]$")
LAST_LETTERS = "様樣生中位ん殿宛てまマの君氏行"


class Addressed(NamedTuple):
    company: str
    department: str
    title: str
    name: str
    honorific: str


def split_honorific(text: str) -> tuple[str, str]:
    """架空 太郎 先生様 → 架空 太郎, 先生."""
    honorific = ""
    while text and text[-1] in LAST_LETTERS:
        whole_before = text.count(" ") > 1 or shapes.is_organisation(text[:-2]) or shapes.is_unit(text[:-2])
        if not (match := _SUFFIX.search(text) or (_THIRD_WORD.search(text) if whole_before else None)):
            break
        text = text[: match.start()].rstrip()
        if not match[0].startswith("宛"):
            honorific = stronger(match[0].replace("樣", "様"), honorific)
    return text, honorific


def stronger(first: str, second: str) -> str:
    """The one of two honorifics to keep. Programs fill in 様, so any other was somebody's choice."""
    return second if not first or (first == "様" and second not in ("", NONE, "御中")) else first


def read_honorific(cell: str, findings: list[Finding]) -> str:
    """What an honorific column asks for: "" for nothing in particular, or `NONE`."""
    if not cell or cell in words.HONORIFICS:
        return cell
    folded = fold(cell)
    if folded in ("なし", "無し", "(なし)", "無", NONE):
        return NONE
    if folded in words.NOTHING or folded.rstrip(".") in words.ENGLISH_HONORIFICS:
        return ""
    rest, honorific = split_honorific("・・" + cell)
    if honorific:
        return honorific if rest == "・・" else rest[2:] + honorific  # 先生様, but ご一同様
    findings.append(Finding("honorific_unknown", cell))
    return ""


def strip_office(company: str, department: str, title: str) -> tuple[str, str, str, tuple[str, str]]:
    """The three without honorifics, and the honorifics that followed the company and the department."""
    after_company = after_department = ""
    if company and company[-1] in LAST_LETTERS:
        company, after_company = split_honorific(company)
    if department and department[-1] in LAST_LETTERS:
        department, after_department = split_honorific(department)
    if title and (title[-1] in LAST_LETTERS or title[0] < "\u3000"):
        title = "" if title.lower().rstrip(".") in words.ENGLISH_HONORIFICS else split_honorific(title)[0]
    return company, department, title, (after_company, after_department)


def address(row: Addressed, after: tuple[str, str], default: str, findings: list[Finding]) -> Addressed:
    """Moves words to the fields they belong in, and decides the honorific. `after` is from `strip_office`."""
    company, department, title, name, asked = row
    after_company, after_department = after
    if name and (not shapes.is_plain_name(name) or "御中" in (asked, default)):
        name, own = split_honorific(name)
        asked = stronger(own, asked)
        company, department, title, name = _sort_name(
            company, department, title, name, asked or default, findings
        )
    if not name and title.endswith(words.ROLES):
        name, title = title, ""
    elif not name and department.endswith(words.ROLES) and after_department == "様":
        name, department = department, ""

    if name:
        honorific = asked or default
        if honorific == "御中":
            honorific = "様" if default == "御中" else default
    else:
        honorific = (
            asked or after_department or after_company or (default if default in (NONE, "行", "宛") else "")
        )
        if honorific not in (*_FOR_ORGANISATIONS, NONE):
            honorific = "御中"
        if title and (company or department):
            findings.append(Finding("title_without_name", title))
            title = ""
    if asked and asked != honorific and (name or company or department):
        findings.append(Finding("honorific_changed", asked, honorific))
    honorific = "" if honorific == NONE or not (name or company or department) else honorific
    return Addressed(company, department, title, name, honorific)


def _sort_name(
    company: str, department: str, title: str, name: str, asked: str, findings: list[Finding]
) -> tuple[str, str, str, str]:
    """Company, department, title and name, after moving what is no name out of the name cell."""
    if name in ("様", "殿", "御中", "先生", "各位"):
        return company, department, title, ""
    if name.endswith(words.TITLES):  # never 部長様
        person, _, last = name.rpartition(" ")
        if shapes.is_full_name(person) or (shapes.may_be_name(person) and last in words.TITLES):
            findings.append(Finding("title_moved", name, last))
            title, name = title if last in title else f"{title} {last}".strip(), person
        else:
            findings.append(Finding("title_in_name", name))
            return company, department, title, name
    if shapes.has_legal_form(name) and (parted := _part_company_from_person(name)):
        findings.append(Finding("company_in_name", name, " / ".join(parted)))
        if not company or parted[0] == company:
            return parted[0], department, title, parted[1]
        return company, f"{department} {parted[0]}".strip(), title, parted[1]
    is_person = (
        shapes.is_full_name(name) or name.endswith(words.ROLES) or (company and shapes.may_be_name(name))
    )
    if is_person or not (asked == "御中" or shapes.is_organisation(name) or shapes.is_unit(name)):
        return company, department, title, name
    if not company or name == company:
        return name, department, title, ""
    return company, department if name == department else f"{department} {name}".strip(), title, ""


def _part_company_from_person(name: str) -> tuple[str, str] | None:
    """株式会社架空 見本 花子 → 株式会社架空, 見本 花子."""
    parts = name.split(" ")
    for count in (2, 1):
        company, person = " ".join(parts[:-count]), " ".join(parts[-count:])
        form = shapes.has_legal_form(company)
        if not form or company == form[0] or company.endswith("法人") or any(map(_is_office, parts[-count:])):
            continue
        if shapes.may_be_name(person) and not shapes.is_kana(person):
            return company, person
    return None


def _is_office(word: str) -> bool:
    return shapes.is_unit(word) or word.endswith(words.TITLES)
