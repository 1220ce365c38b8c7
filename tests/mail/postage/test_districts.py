import pytest

from pluto.findings import Refusal
from pluto.mail.postage.districts import Districts

WANTED = {
    "5090201": "50902",
    "5090301": "509",
    "0680101": "06801",
    "0680001": "068",
    "1540023": "154",
    "": "",
}


def test_without_a_list_the_old_codes_tell_five_digits_from_three():
    assert [Districts().of(code) for code in ("1540023", "1541000", "3060400", "1008798")] == [
        "154",
        "154",
        "30604",
        "100",
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("50902\n06801\n154\n", "utf-8"),
        (
            "郵便区番号一覧（2026年10月現在）\n\nNo.,局名,郵便区番号\n1,架空,509-02\n2,見本,6801\n3,例,154\n※注\n",
            "cp932",
        ),
        ("1\t架空\t５０９－０２、０６８－０１\r\n2\t見本\t154\r\n", "utf-16"),
        ("局コード,郵便区番号\n50903,50902\n6800,06801\n", "utf-8-sig"),
    ],
)
def test_the_offices_list_is_read_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "list.csv").write_text(text, encoding, newline="")
    districts = Districts(tmp_path / "list.csv")
    assert {code: districts.of(code) for code in WANTED} == WANTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("局名\n架空\n", "has no"),
        ("154\n50901～50905\n", "Row 2 has"),
        ("154-0023\n", "has no"),
        ("", "list.csv"),
    ],
)
def test_a_list_that_would_be_misread_is_refused(tmp_path, text, message):
    (tmp_path / "list.csv").write_text(text, "utf-8")
    with pytest.raises(Refusal, match=message):
        Districts(tmp_path / "list.csv")
