"""Who and where a row is, in the form in which rows are compared."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from xxhash import xxh3_64_intdigest

from pluto.address import Address, fold_name, lot_key, room_key
from pluto.findings import Finding
from pluto.mail.lists import Recipient, column_key, comparable, identifies_person, marks_opt_outs, people_in
from pluto.text import compile_late

OPTED_OUT, NOT_NOW = "opted out", "not now"

Unit = Literal["person", "household"]
Joint = tuple[tuple[str, str], ...]  # the names after the first, each with its honorific

# Different characters that people write for one another in names: 齋藤 and 斉藤, 太郎 and 太朗, さくら and サクラ.
_ALIKE = str.maketrans("斉阪朗巳己河庄ヶヵ之乃ヱヰヂヅ", "斎坂郎已已川荘ケケノノエイジズ", "・.,'-‐=")
_ALIKE |= str.maketrans(
    "郞凛萠晄每晚尙悅姬圡𡈽𠀋㓛𦚰厡冱", "郎凜萌晃毎晩尚悦姫土土丈功脇原冴"
)  # forms that only names keep
_ALIKE |= {code: _ALIKE.get(code + 0x60, code + 0x60) for code in range(ord("ぁ"), ord("ゖ") + 1)}
_REPEATED = compile_late("(.)々")
_LEGAL_FORM = compile_late(
    r" ?(?:(?:株式|有限|合同|合資|合名)会社|(?:一般|公益)?[社財]団法人|医療法人(?:[社財]団)?"
    r"|(?:学校|宗教|社会福祉|特定非営利活動|NPO)法人) ?"
)


class Identity(NamedTuple):
    """One row as `select` needs it. It is plain data, which an address book can store beside the row."""

    row: int  # any number that is the row's own; findings name rows by it
    lot: int  # an unsigned 64-bit hash of `lot_key`; 0 for a row without an address
    room: str  # see `room_key`
    postal_code: str
    company: str
    department: str
    name: str
    joint: Joint
    held: bool
    excluded: bool  # by the list itself
    flag: str  # `OPTED_OUT`, `NOT_NOW` or ""
    numbers: str = ""  # see `numbers_in`


def identify(
    row: int,
    recipient: Recipient,
    address: Address,
    *,
    held: bool = False,
    cells: Mapping[str, str] | None = None,
) -> Identity:
    """The identity of a row that has been read and analysed.

    `held`: an error keeps it from printing. `cells` are the row's by header, for a customer number among them.
    """
    lot, beyond = lot_key(address)
    return Identity(
        row, xxh3_64_intdigest(lot.encode()) if address.line1 else 0, room_key(beyond, address.building),
        address.postal_code, recipient.company, recipient.department, recipient.name, recipient.joint,
        held, recipient.excluded, flag_among(recipient.findings), numbers_in(cells.items()) if cells else "",
    )  # fmt: skip


def flag_among(findings: Iterable[Finding]) -> str:
    """What a row's own flags say. A blank, or a mark that cannot be read, is no opt-out."""
    flag = ""
    for code, found, _ in findings:
        if code == "print_flag_off":
            header, has_mark, mark = found.rpartition(": ")
            if has_mark and marks_opt_outs(header, mark):
                return OPTED_OUT
        if code in ("print_flag_off", "print_flag_unclear"):
            flag = NOT_NOW
    return flag


def numbers_in(cells: Iterable[tuple[str, str]]) -> str:
    """The customer numbers, e-mail addresses and telephone numbers among (header, cell), parted by spaces."""
    keys = ((column_key(header), cell) for header, cell in cells if cell)
    return " ".join(
        f"{key}={text}" for key, cell in keys if identifies_person(key) and (text := comparable(cell))
    )


def loose(folded: str) -> str:
    """A folded name without the differences that may be slips. Two people may differ in just these."""
    return (_REPEATED.sub(r"\1\1", folded) if "々" in folded else folded).translate(_ALIKE)


def is_phonetic(name: str) -> bool:
    """Whether a name is all in kana or Latin letters, and so cannot be compared with one in kanji."""
    return not any("\u3400" <= letter <= "\u9fff" for letter in name)


def bare_company(company: str) -> str:
    """A company's folded name without its legal form, which one list has and another lacks."""
    return fold_name(_LEGAL_FORM.sub("", company) or company)


def every_spelling(name: str, joint: Joint) -> list[str]:
    """`full_names`, and what else they may be where no space shows a surname's end, or whether there is one."""
    names = full_names(name, joint)
    for other, _ in joint:
        names += [surname + fold_name(other) for surname in ("", *surnames(name)[1:])]
    return names


def full_names(name: str, joint: Joint) -> list[str]:
    """Everyone on a piece, folded. A joint given name takes the first person's surname."""
    people = people_in(name)
    names = [fold_name(first := people[0][0])]
    for other, _ in (*people[1:], *joint):
        surname, folded = surnames(first)[0], fold_name(other)
        names.append(folded if " " in other or folded[:-1].startswith(surname) else surname + folded)
    return names


def surnames(name: str) -> list[str]:
    """The folded surname. Where no space shows its end, its two likeliest lengths."""
    surname, space, _ = name.partition(" ")
    folded = fold_name(surname)
    return [folded] if space else [folded[:2], folded[:3]]
