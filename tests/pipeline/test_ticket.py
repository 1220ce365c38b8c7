from pathlib import Path

import pytest

from pluto.findings import UsageError
from pluto.mail.ticket import load_ticket

CLEAN = 'direction = "horizontal"\nbarcode = true\npages_per_file = 50\nsender_name = "見本 花子"\n'


def ticket(folder, text, encoding="utf-8", **flags):
    (folder / "job.toml").write_bytes(text.encode(encoding))
    return load_ticket(folder / "job.toml", flags)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "cp932"),
        (CLEAN, "utf-16"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.replace("\n", "　\r　"), "utf-8"),
        (
            'Direction=" Horizontal"\nBARCODE="TRUE"\nPages-Per-File="５０"\n"sender name"=" 見本 花子 "',
            "utf-8",
        ),
        (CLEAN.replace("true", "True").replace("50", "50.0"), "utf-8"),
    ],
)
def test_a_ticket_saved_in_an_ordinary_way_reads_like_a_clean_one(tmp_path, text, encoding):
    assert ticket(tmp_path, text, encoding) == ticket(tmp_path, CLEAN)
    assert ticket(tmp_path, CLEAN).pages_per_file == 50


def test_flags_win(tmp_path):
    read = ticket(tmp_path, CLEAN + '[column]\nname = "A"\ntitle = "B"', barcode=False, column={"name": "C"})
    assert (read.barcode, read.direction, read.column) == (False, "horizontal", {"name": "C", "title": "B"})


def test_files_lie_beside_the_ticket_but_a_flag_names_them_from_here(tmp_path):
    read = ticket(tmp_path, 'suppress = "a.csv"\npaper = "mine.toml"', corrections="review.xlsx")
    assert set(read.files()) == {tmp_path / "a.csv", tmp_path / "mine.toml", Path("review.xlsx")}


def test_a_number_serves_as_text(tmp_path):
    assert ticket(tmp_path, "sender_postal_code = 1040061").sender_postal_code == "1040061"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("barcod = true", "Did you mean barcode"),
        ("[sender]\nname = 'x'", "Did you mean sender_"),
        ("zzz = 1", "no option 'zzz'"),
        ("pages_per_file = 0", "pages_per_file cannot be '0'"),
        ("pages_per_file = true", "pages_per_file cannot be"),
        ("direction = 'sideways'", "'vertical' or 'horizontal'"),
        ("barcode = true\nBarcode = false", "given twice"),
        ("barcode = true\npaper = = 1", "line 2"),
        ("format = 2", "format cannot be '2'"),
        ("bundle_min = 9\nbundle_max = 8", "is above bundle_max"),
        ("#" * 2_000_000, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_ticket_is_told_its_fault(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        ticket(tmp_path, text)


def test_free_text_keeps_its_indent(tmp_path):
    assert ticket(tmp_path, 'text = "　拝啓"').text == "　拝啓"
