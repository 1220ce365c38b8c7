"""One card in memory."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import pluto
from tests.jobs import HEADER, TARO, people, read_csv, run, typeset, write_list
from tests.pdf.pages import SENDER, render

EXAMPLES = Path(__file__).parents[2] / "examples"
ROW = dict(zip(HEADER, TARO, strict=True))


@pytest.fixture(scope="module")
def typesetter():
    return pluto.Typesetter(paper="nenga")


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("addresses.csv", {"barcode": True, "offset_x": 2, **SENDER}),
        ("campaign/list.csv", {"ticket": EXAMPLES / "campaign/job.toml"}),
        ("nenga/list.csv", {"ticket": EXAMPLES / "nenga/job.toml"}),
    ],
)
def test_a_card_is_the_jobs_own_pixel_for_pixel(tmp_path, source, options):
    result, typesetter = run(EXAMPLES / source, tmp_path, **options), pluto.Typesetter(**options)
    pdf = (tmp_path / "pages-0001.pdf").read_bytes()
    for row, cleaned in zip(read_csv(EXAMPLES / source), result.rows, strict=True):
        card = typesetter.render(row)
        assert (card.status, card.address.line1) == (cleaned["status"], cleaned["line1"])
        for side in range(2 if "ticket" in options else 1 if card.pdf else 0):
            page = int(cleaned["page"]) - 1 + side
            assert render(card.pdf, page=side, dpi=100) == render(pdf, page=page, dpi=100)


def test_a_label_lies_where_a_job_puts_it(tmp_path):
    options = {"paper": "28362", "start_position": 4}
    pdf = (typeset(tmp_path, [TARO], **options).folder / "pages-0001.pdf").read_bytes()
    assert pluto.Typesetter(**options).render(ROW).pdf == pdf


def test_a_picture_has_the_resolution_asked_for(typesetter):
    card = typesetter.render(ROW)
    assert Image.open(BytesIO(card.png(dpi=254))).size == pytest.approx((1000, 1480), abs=1)
    for wrong in ({"dpi": 0}, {"dpi": 1e6}, {"page": 2}):
        with pytest.raises(pluto.UsageError):
            card.png(**wrong)


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ({}, "row_columns_unclear"),
        ({"氏名": "架空 太郎"}, "row_columns_unclear"),
        (ROW | {"氏名": None}, "addressee_missing"),
        (ROW | {"氏名": "架空 😀"}, "glyph_missing"),
        (ROW | {"住所": "あ" * 5000}, "row_too_large"),
    ],
)
def test_a_bad_row_is_a_held_card(typesetter, row, code):
    card = typesetter.render(row)
    assert (card.status, card.pdf, card.png()) == ("held", None, None)
    assert code in [finding.code for finding in card.findings]


@settings(max_examples=150)
@given(
    st.dictionaries(
        st.sampled_from([*HEADER, "会社名", "連名", "印刷", "name", "", 3]),
        st.sampled_from([*TARO, None, 1540023, 1.5, float("nan"), "\ud800", "\x00"]) | st.text(max_size=8),
    )
)
def test_any_row_gives_a_card(typesetter, row):
    card = typesetter.render(row)
    assert (card.pdf is not None) == (card.status == "printed")
    assert card.pdf or (all(finding.message("ja") for finding in card.findings) and card.findings)


def test_cells_need_not_be_text(typesetter):
    assert (
        typesetter.render(ROW | {"郵便番号": 1540023.0, "会社名": float("nan")}).pdf
        == typesetter.render(ROW).pdf
    )


@pytest.mark.parametrize(
    "options",
    [
        {"papr": "nenga"},
        {"paper": "x"},
        {"logo": "gone.png"},
        {"suppress": "gone.csv"},
        {"column": {"x": "y"}},
    ],
)
def test_a_bad_option_is_a_usage_error(options):
    with pytest.raises(pluto.UsageError):
        pluto.Typesetter(**options)


def test_a_stop_list_is_obeyed(tmp_path):
    typesetter = pluto.Typesetter(suppress=write_list(tmp_path / "stop.csv", [TARO]))
    assert (typesetter.render(ROW).status, typesetter.render(ROW).pdf) == ("excluded", None)
    assert typesetter.render(ROW | {"氏名": "見本 花子"}).status == "printed"


def test_threads_get_their_own_cards(typesetter):
    rows, other = [dict(zip(HEADER, row, strict=True)) for row in people(40)], pluto.Typesetter(paper="nenga")

    def both(number):
        card = (typesetter if number % 3 else other).render(rows[number])
        return card.pdf, card.png(dpi=30)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(both, range(40)))
    finally:
        sys.setswitchinterval(interval)
    assert together == list(map(both, range(40)))


def test_rendering_writes_no_file_and_starts_no_process():
    script = f"""
import sys, pluto
typesetter = pluto.Typesetter()
typesetter.render({ROW!r}).png()
def watch(event, args):
    assert event not in ("open", "os.fork", "subprocess.Popen", "os.mkdir"), (event, args)
sys.addaudithook(watch)
assert typesetter.render({ROW | {"氏名": "見本 花子"}!r}).png()
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""


@pytest.mark.parametrize("code", ["1540023", "〒154-0023", "１５４００２３", 1540023, 1540023.0])
def test_a_postal_code_is_looked_up_however_it_is_written(code):
    assert [(one.prefecture, one.city, one.town) for one in pluto.lookup(code)] == [
        ("東京都", "世田谷区", "若林")
    ]


def test_an_unknown_postal_code_has_no_places():
    assert pluto.lookup("0000001") == pluto.lookup("x") == []


class Missing:
    """Behaves as the NA of pandas does."""

    def __ne__(self, other):
        return self

    def __bool__(self):
        raise TypeError


@pytest.mark.parametrize("value", [Missing(), Decimal("NaN"), float("nan"), []])
def test_a_missing_value_is_blank(typesetter, value):
    assert typesetter.render(ROW | {"建物名": value, "会社名": value}).pdf == typesetter.render(ROW).pdf
    assert pluto.lookup(value) == []
    assert pluto.analyze(value, value) == pluto.analyze("")


def test_bytes_and_lists_print_as_their_text(typesetter):
    card = typesetter.render(ROW | {"氏名": ROW["氏名"].encode(), "住所": [ROW["住所"], None]})
    assert card.pdf == typesetter.render(ROW).pdf
    assert typesetter.render(ROW | {"氏名": ROW["氏名"].encode("cp932")}).status == "held"


def test_a_row_of_a_database_is_a_row(typesetter):
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        row = database.execute(
            f"select {', '.join(f'? as {key}' for key in ROW)}", [*ROW.values()]
        ).fetchone()
    assert typesetter.render(row).pdf == typesetter.render(ROW).pdf


@pytest.mark.parametrize("row", [None, "住所", ["住所"]])
def test_what_is_no_row_is_held(typesetter, row):
    assert typesetter.render(row).status == "held"


def test_a_column_that_a_field_prints_is_not_called_unprinted(typesetter):
    row = ROW | {"担当者": "見本 一郎"}
    assert "name_column_unused" in [one.code for one in typesetter.render(row).findings]
    for design in ({"sender_name": "{担当者}"}, {"element": [{"box": [8, 60, 20, 20], "text": "{担当者}"}]}):
        card = pluto.Typesetter(**design).render(row)
        assert "name_column_unused" not in [one.code for one in card.findings]


def test_a_senders_column_that_is_read_as_the_recipient_is_reported():
    row = {
        "郵便番号": "154-0023",
        "住所": "東京都世田谷区若林1-2-3",
        "会社名": "架空商事",
        "担当者": "見本 一郎",
    }
    for column, expected in (({}, ["sender_is_recipient"]), ({"ignore": "担当者"}, [])):
        card = pluto.Typesetter(sender_name="{担当者}", column=column).render(row)
        assert [one.code for one in card.findings] == expected


def test_a_picture_that_has_gone_since_it_was_used_holds_the_card(tmp_path):
    typesetter = pluto.Typesetter(logo=tmp_path / "{絵}.png")
    for number in range(10):  # more than are kept in memory
        Image.new("1", (8, 8)).save(tmp_path / f"{number}.png")
        assert typesetter.render(ROW | {"絵": number}).status == "printed"
    (tmp_path / "0.png").unlink()
    assert typesetter.render(ROW | {"絵": 0}).status == "held"
