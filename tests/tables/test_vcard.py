import random

import pytest

from pluto.findings import Refusal
from tests.mail.lists.reading import ADDRESS, CODE, Read, card, codes
from tests.tables.vcards import HOME, NAME, SAME_PERSON, vcard

OFFICE = ";;銀座4-5-6;中央区;東京都;104-0061;"


def read(folder, content, **options):
    (path := folder / "contacts.vcf").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Read(path, **options)


@pytest.mark.parametrize("content", SAME_PERSON.values(), ids=SAME_PERSON)
def test_every_program_s_card_gives_the_same_piece(tmp_path, content):
    result = read(tmp_path, content)
    one = result.only
    assert (f"{one.postal_code}{''.join(one.address)}".lstrip("〒"), one.company, one.name, one.findings) == (
        CODE + ADDRESS,
        "",
        "髙橋 架空",
        (),
    )
    assert (result.numbers, set(result.codes) - {"column_not_printed"}) == ([1], set())


def test_files_of_several_programs_may_be_joined(tmp_path):
    files = [
        content.rstrip() for name, content in SAME_PERSON.items() if name.startswith(("goo", "and", "o"))
    ]
    assert [one.name for one in read(tmp_path, b"".join(files)).recipients] == ["髙橋 架空"] * 5


def test_a_card_to_the_office(tmp_path):
    lines = (
        NAME,
        "ORG:見本商事\\, Inc.;営業部",
        "TITLE:部長",
        f"ADR;TYPE=HOME:{HOME}",
        f"ADR;TYPE=WORK:{OFFICE}",
    )
    assert codes(read(tmp_path, vcard(*lines)).only) == ["address_not_chosen"]
    one = read(tmp_path, vcard(*lines), send_to="company").only
    assert card(one) == "104-0061|東京都|中央区|銀座4-5-6|見本商事, Inc.|営業部|部長|髙橋 架空様"


def test_a_company_s_own_card(tmp_path):
    one = read(tmp_path, vcard("N:;;;;", "FN:見本商事", "ORG:見本商事;", f"ADR:{OFFICE}")).only
    assert (one.company, one.name, one.honorific) == ("見本商事", "", "御中")


def test_a_note_is_read(tmp_path):
    assert codes(read(tmp_path, vcard(NAME, f"ADR:{HOME}", "NOTE:恩師\\n喪中")).only) == ["note_mourning"]


@pytest.mark.parametrize(
    "damaged",
    [
        vcard(NAME, f"ADR:{HOME}").removesuffix("END:VCARD\r\n"),
        vcard(NAME, f"ADR:{HOME}").removeprefix("BEGIN:VCARD\r\n"),
        vcard(NAME, "ADR:;;若林1-2", "-3;世田谷区;東京都;154-0023;"),
        vcard(),
    ],
)
def test_a_damaged_card_is_held_and_costs_no_other(tmp_path, damaged):
    sound = vcard(NAME, f"ADR:{HOME}")
    recipients = read(tmp_path, sound + damaged + sound).recipients
    assert ["card_damaged" in codes(one) for one in recipients] == [False, True, False]


def test_a_photo_may_be_of_any_size_but_a_note_may_not(tmp_path):
    long = "QUJD" * 400_000
    assert read(tmp_path, vcard(NAME, f"PHOTO;ENCODING=b:{long}", f"ADR:{HOME}")).only.findings == ()
    with pytest.raises(Refusal):
        read(tmp_path, vcard(NAME, f"NOTE:{long}"))


def test_lines_may_be_folded_anywhere(tmp_path):
    rng, lines = random.Random(1), SAME_PERSON["4.0"].split(b"\r\n")
    expected = read(tmp_path, SAME_PERSON["4.0"]).rows
    for _ in range(40):
        cuts = [(line, rng.randint(1, len(line))) for line in lines[2:-2]]
        folded = [line[:at] + rng.choice((b"\r\n ", b"\n\t")) + line[at:] for line, at in cuts]
        assert read(tmp_path, b"\r\n".join([*lines[:2], *folded, *lines[-2:]])).rows == expected


@pytest.mark.parametrize(
    ("line", "name"),
    [("FN;CHARSET=UTF-7:+Z7Z6eg- +2AA-", "架空 \ufffd"), ("FN;CHARSET=punycode:架空 太郎", "架空 太郎")],
)
def test_a_charset_that_gives_no_text_stops_nothing(tmp_path, line, name):
    assert read(tmp_path, vcard(line, f"ADR:{HOME}")).only.name == name
