"""Who and where a row is, in the form in which rows are compared."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from xxhash import xxh3_64_intdigest

from pluto.address import Address, fold_name, lot_key, room_key
from pluto.findings import Finding
from pluto.mail.lists import Recipient, people_in

Unit = Literal["person", "household"]
Joint = tuple[tuple[str, str], ...]  # the names after the first, each with its honorific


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
    flag: str  # the header and the mark that exclude the row, if a flag does: "DM不可: 1"


def identify(row: int, recipient: Recipient, address: Address, *, held: bool = False) -> Identity:
    """The identity of a row that has been read and analysed. `held`: an error keeps it from printing."""
    lot, beyond = lot_key(address)
    return Identity(
        row, xxh3_64_intdigest(lot.encode()) if address.line1 else 0, room_key(beyond, address.building),
        address.postal_code, recipient.company, recipient.department, recipient.name, recipient.joint,
        held, recipient.excluded, flag_among(recipient.findings) if recipient.excluded else "",
    )  # fmt: skip


def flag_among(findings: Iterable[Finding]) -> str:
    return " / ".join(finding.found for finding in findings if finding.code == "print_flag_off")


def full_names(name: str, joint: Joint) -> list[str]:
    """Everyone on a piece, folded. A joint given name takes the first person's surname."""
    (first, _), *others = *people_in(name), *joint
    names = [fold_name(first)]
    for other, _ in others:
        surname, folded = surnames(first)[0], fold_name(other)
        names.append(folded if " " in other or folded[:-1].startswith(surname) else surname + folded)
    return names


def surnames(name: str) -> list[str]:
    """The folded surname. Where no space shows its end, its two likeliest lengths."""
    surname, space, _ = name.partition(" ")
    folded = fold_name(surname)
    return [folded] if space else [folded[:2], folded[:3]]
