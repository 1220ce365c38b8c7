import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.findings import UsageError
from pluto.mail import Ticket
from pluto.mail.postage import count_pieces, estimate_postage
from pluto.mail.postage.rates import BUNDLED
from tests.jobs import command_in_process, page_texts, people, read_csv, typeset, write_list

BULK = {"postage": "料金別納", "presort": True}
KUBUN, KOUKOKU = BULK | {"discount": "kubun"}, BULK | {"discount": "koukoku"}
KUNAI = {"postage": "料金後納", "discount": "kunai", "paper": "naga3"}


def estimate(counts, **options):
    return estimate_postage(Ticket(**options), counts)


def codes(made, kind):
    return {note.code for note in made.notes if note.kind == kind}


@pytest.mark.parametrize(
    ("options", "mail_class", "unit"),
    [
        ({}, "postcard", 85),
        ({"paper": "nenga"}, "postcard", 85),
        ({"paper": "oufuku"}, "reply_card", 170),
        ({"weight": 6.5}, "teikei", 110),
        ({"paper": "naga3", "weight": 50}, "teikei", 110),
        ({"paper": "younaga3", "weight": 50.1}, "kikakunai", 180),
        ({"paper": "naga3", "weight": 20, "thickness": 11}, "kikakunai", 140),
        ({"paper": "kaku2", "weight": 20}, "kikakunai", 140),
        ({"paper": "kaku2", "weight": 1000}, "kikakunai", 750),
        ({"paper": "kaku2", "weight": 1001}, "kikakugai", 1350),
        ({"paper": "kaku2", "weight": 120, "thickness": 31}, "kikakugai", 390),
        ({"paper": "28362", "weight": 20}, "teikei", 110),
        ({"paper": "28362", "mail_class": "postcard"}, "postcard", 85),
        ({"paper": "kaku2", "weight": 200, "marks": ["ゆうメール"]}, "yumail", 230),
    ],
)
def test_the_class_and_price_follow_from_size_and_weight(options, mail_class, unit):
    made = estimate(7, **options)
    assert (made.mail_class, made.unit, made.total, made.discount_percent) == (mail_class, unit, 7 * unit, 0)


@pytest.mark.parametrize(
    "options", [{"paper": "kaku2", "mail_class": "teikei"}, {"mail_class": "yumail", "weight": 1001}]
)
def test_a_class_that_cannot_take_the_piece_is_refused(options):
    with pytest.raises(UsageError, match="cannot go as"):
        estimate(1, **options)


@pytest.mark.parametrize(
    ("pieces", "options", "percent"),
    [
        (1000, {"postage": "kounou", "barcode": True}, 3),
        (1000, {"payment": "meter", "barcode": True, "paper": "oufuku"}, 1.5),
        (2000, KUBUN, 3),
        (9999, KUBUN | {"barcode": True}, 6),
        (10_000, KUBUN | {"postage_rules": 2}, 6),
        (10_000, KUBUN | {"bundle_min": 10}, 2),
        (49_999, KUBUN | {"regional_office": True}, 4),
        (50_000, KUBUN | {"regional_office": True, "delay": 3}, 8),
        (100_000, KUBUN | {"regional_office": True, "delay": 7, "barcode": True}, 13),
        (2000, KUBUN | {"paper": "oufuku", "barcode": True, "delay": 3}, 4),
        (2000, KUBUN | {"paper": "kaku2", "barcode": True}, 3),
        (200_000, KUBUN | {"paper": "kaku2", "regional_office": True, "pallets": True, "delay": 7}, 14),
        (2000, KOUKOKU, 8),
        (7500, KOUKOKU | {"paper": "naga3", "barcode": True}, 22),
        (10**6, KOUKOKU | {"paper": "naga3", "barcode": True, "regional_office": True, "delay": 7}, 43),
    ],
)
def test_the_points_that_a_job_earns_add_up(pieces, options, percent):
    made = estimate(pieces, **options)
    assert made.discount_percent == percent
    assert made.total == pieces * made.unit * int(1000 - 10 * percent) // 1000


@pytest.mark.parametrize(
    ("pieces", "options", "failed"),
    [
        (999, {"postage": "kounou", "barcode": True}, "too_few"),
        (5000, {"barcode": True}, "not_paid_in_bulk"),
        (5000, {"barcode": True, "payment": "kounou", "paper": "nenga"}, "issued_cards"),
        (5000, {"barcode": True, "postage": "kounou", "paper": "naga3", "thickness": 7}, "too_thick"),
        (5000, {"barcode": True, "postage": "kounou", "paper": "kaku2"}, "not_for_class"),
        (1999, KUBUN, "too_few"),
        (5000, KUBUN | {"presort": False}, "not_presorted"),
        (5000, KUBUN | {"mail_class": "yumail"}, "no_rate"),
        (5000, KOUKOKU | {"postage_rules": 1}, "no_delay"),
        (99, KUNAI, "too_few"),
        (500, KUNAI | {"paper": "hagaki"}, "kunai_class"),
        (500, KUNAI | {"paper": "kaku2"}, "no_rate"),
        ({("154", False): 500, ("155", False): 1}, KUNAI, "outside_district"),
    ],
)
def test_a_failed_condition_is_named_and_earns_nothing(pieces, options, failed):
    made = estimate(pieces, **options)
    assert (codes(made, "failed"), made.total, made.discount) == ({failed}, made.full_price, None)


def test_it_says_how_many_pieces_are_missing():
    assert "あと 150 通" in estimate(1850, **KUBUN).notes[0].ja
    assert (
        "400 more pieces, 3,000 in all, would raise it from 8% to 11%"
        in estimate(2600, **KOUKOKU).notes[0].en
    )
    assert codes(estimate(100_000, **KUBUN), "next_step") == {"try_barcode"}


def test_pieces_without_a_barcode_or_a_code_are_lots_of_their_own():
    pieces = [("154-0023", True)] * 1501 + [("306-0400", False)] * 499 + [("", False)] * 3
    ticket = Ticket(**KUBUN, barcode=True)
    made = estimate_postage(ticket, count_pieces(ticket, pieces))
    assert [(lot.pieces, lot.discount_percent, lot.total) for lot in made.lots] == [
        (1501, 6, 119_929),
        (499, 3, 41_142),
        (3, 0, 255),
    ]
    assert (made.pieces, made.total) == (2003, 161_326)
    few = estimate({("154", True): 999, ("154", False): 5000}, postage="kounou", barcode=True)
    assert few.total == few.full_price


def test_local_mail_has_flat_prices_and_no_barcode_discount():
    counts = {("154", True): 1000, ("155", False): 5}
    options = KUNAI | {"barcode": True, "office_districts": ["154", "１５５"]}
    made = estimate(counts, **options)
    assert [(lot.unit, lot.discount_percent) for lot in made.lots] == [(92, 0), (96, 0)]
    assert codes(made, "next_step") == {"price_with_delay"}
    assert "rate_unconfirmed" in codes(made, "assumption")
    assert estimate(counts, **options, delay=3).total == 1000 * 81 + 5 * 96


@given(
    st.dictionaries(st.tuples(st.sampled_from(["154", "50902", ""]), st.booleans()), st.integers(0, 60_000)),
    st.sampled_from([{}, KUBUN, KOUKOKU, KUNAI]),
    st.sampled_from(["hagaki", "nenga", "oufuku", "naga3", "kaku2", "28362"]),
    st.sampled_from([0, 3, 7]),
)
def test_the_lots_always_add_up(counts, options, paper, delay):
    made = estimate(counts, **options | {"paper": paper, "delay": delay, "barcode": True})
    assert sum(lot.pieces for lot in made.lots) == made.pieces == sum(counts.values())
    assert sum(lot.total for lot in made.lots) == made.total <= made.full_price
    assert made.discount or not options or "failed" in {note.kind for note in made.notes}


def test_a_users_table_replaces_the_bundled_one(tmp_path):
    table = tmp_path / "rates.toml"
    text = command_in_process("rates").stdout
    assert text == BUNDLED.read_text("utf-8")
    table.write_text(
        text.replace("[6, 85]", "[6, 100]").replace("date = 2024-10-01", "date = 2027-04-01"), "utf-16"
    )
    made = estimate(3, rates=table)
    assert (made.total, made.rates) == (300, "2027-04-01")
    table.write_text(re.sub("(?m)^date = .*", "", text), "utf-8")
    with pytest.raises(UsageError, match=r"rates\.toml cannot be used.*date"):
        estimate(3, rates=table)
    table.write_text(text.replace("thickest = 6", "thickest = nan"), "utf-8")
    with pytest.raises(UsageError, match="thickest"):
        estimate(3, rates=table)
    table.write_text("はがき,85", "utf-8")
    with pytest.raises(UsageError, match=r"rate table rates\.toml cannot be used.*line 1"):
        estimate(3, rates=table)


def test_a_job_estimates_what_it_prints(tmp_path):
    rows = [(code, f"東京都世田谷区若林1-2-{at + 1}", name) for at, (code, _, name) in enumerate(people(101))]
    rows = [("154-0023", *row[1:]) for row in rows]
    result = typeset(tmp_path, [*rows, rows[0], ("", "", "架空 保留")], **KUNAI, weight=20, dedupe=True)
    shown = {
        key: result.summary["estimate"][key] for key in ("pieces", "unit", "total", "rates", "mail_class")
    }
    assert shown == {"pieces": 101, "unit": 96, "total": 9696, "rates": "2024-10-01", "mail_class": "teikei"}
    assert all("郵便区内特別" in text for text in result.pages()["pages-0001.pdf"])
    assert [(row["pieces"], row["total"]) for row in read_csv(result.folder / "declaration.csv")] == [
        ("101", "9696")
    ]
    (sheet,) = page_texts(result.folder / "declaration.pdf")
    assert all(word in sheet for word in ("合計1019696", "料金後納", "概算", "未確認"))


def test_the_command_tells_the_estimate_and_why_a_discount_fails(tmp_path):
    source = write_list(tmp_path / "list.csv", people(3))
    done = command_in_process("check", source, "-o", tmp_path / "out", "--discount", "kubun", "--lang", "en")
    assert done.returncode == 0
    for words in ("Estimated postage: ¥255", "1,997 more", "Add --presort", "does not meet the conditions"):
        assert words in done.stdout
