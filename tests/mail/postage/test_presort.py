from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.mail import Ticket
from pluto.mail.postage.districts import Districts
from pluto.mail.postage.presort import presort, sort_key
from tests.jobs import page_texts, people, read_csv, typeset

CODES = ["001-0010", "154-0023", "154-0024", "154-1000", "155-0031", "900-0015", ""]
DISTRICTS = {
    "306-0001": "306",
    "306-0433": "30604",
    "306-8601": "306",
    "154-0023": "154",
    "155-0031": "155",
    "": "",
}


def bundles_of(pieces, **options):
    keys = [sort_key(*piece) for piece in pieces]
    return presort(range(len(keys)), keys, Ticket(**options), Districts())


@given(st.lists(st.tuples(st.sampled_from(list(DISTRICTS)), st.booleans()), max_size=60), st.integers(1, 12))
def test_a_bundle_holds_one_district_and_a_district_has_the_fewest_bundles(pieces, most):
    order, bundles = bundles_of(pieces, bundle_max=most)
    assert sorted(order) == list(range(len(pieces)))
    for bundle in bundles:
        held = [pieces[at] for at in order[bundle.first - 1 : bundle.last]]
        assert {(DISTRICTS[code], barcoded) for code, barcoded in held} == {(bundle.prefix, bundle.barcoded)}
    sizes = Counter((DISTRICTS[code], barcoded) for code, barcoded in pieces)
    assert len(bundles) == sum(-(-count // most) for count in sizes.values())


def test_small_groups_fall_back_to_two_digits_and_then_to_the_mixed_bundle():
    codes = ["900-0015", "155-0031", *["154-0023"] * 7, "154-1000", "001-0010", "156-0043"]
    order, bundles = bundles_of(
        [(code, True) for code in codes] + [("154-0023", False)], bundle_depth=5, bundle_min=3, bundle_max=5
    )
    assert [(one.barcoded, one.prefix, one.count) for one in bundles] == [
        (True, "15400", 4),
        (True, "15400", 3),
        (True, "15", 3),
        (True, "", 2),
        (False, "", 1),
    ]
    assert list(order) == [2, 3, 4, 5, 6, 7, 8, 9, 1, 11, 10, 0, 12]


@given(
    st.lists(st.tuples(st.sampled_from(CODES), st.booleans()), max_size=60),
    st.integers(2, 7),
    st.integers(1, 4),
    st.integers(8, 12),
)
def test_every_piece_is_in_one_bundle_that_fits_it(pieces, depth, least, most):
    order, bundles = bundles_of(pieces, bundle_depth=depth, bundle_min=least, bundle_max=most)
    assert sorted(order) == list(range(len(pieces)))
    assert [piece for one in bundles for piece in range(one.first, one.last + 1)] == list(
        range(1, len(pieces) + 1)
    )
    for bundle in bundles:
        assert (least if bundle.prefix else 1) <= bundle.count <= most
        for code, barcoded in (pieces[at] for at in order[bundle.first - 1 : bundle.last]):
            assert code.replace("-", "").startswith(bundle.prefix)
            assert barcoded == bundle.barcoded


@pytest.mark.parametrize("pages_per_file", [1, 7, 1000])
def test_a_presorted_job_has_its_slips_numbers_and_counts(tmp_path, pages_per_file):
    rows = [*people(45), ("306-0400", "茨城県猿島郡境町字架空1", "架空 無印")]
    options = {"bundle_max": 12, "block_rows": 10, "pages_per_file": pages_per_file}
    result = typeset(tmp_path, rows, presort=True, barcode=True, **options)
    bundles, files = read_csv(result.folder / "bundles.csv"), result.pages()
    in_order = [(name, str(page)) for name, texts in files.items() for page in range(1, len(texts) + 1)]
    texts = [text for texts in files.values() for text in texts]
    assert len(texts) == len(rows) + len(bundles)
    assert (bundles[-1]["lot"], bundles[-1]["last_piece"]) == ("plain", result.rows[-1]["piece"])

    by_piece = {int(row["piece"]): row for row in result.rows}
    for slips_before, bundle in enumerate(bundles):
        first = int(bundle["first_piece"])
        assert f"{bundle['pieces']}通" in texts[first - 1 + slips_before]
        for piece in range(first, int(bundle["last_piece"]) + 1):
            row, text = by_piece.pop(piece), texts[piece + slips_before]
            assert in_order[piece + slips_before] == (row["file"], row["page"])
            assert row["name"].replace(" ", "") in text
            assert bundle["prefix"] in text
            assert ("★" in text) == (piece == first)
    assert by_piece == {}
    assert "合計46" in page_texts(result.folder / "bundles.pdf")[-1]
    districts = Counter(row["postal_code"][:3].replace("306", "30604") for row in result.rows)
    assert {
        one["district"]: int(one["pieces"]) for one in read_csv(result.folder / "districts.csv")
    } == districts
    assert f"合計45146{len(bundles)}" in page_texts(result.folder / "districts.pdf")[-1]
    assert [one["pieces"] for one in read_csv(result.folder / "declaration.csv")] == ["45", "1"]
    assert "estimate" not in result.summary


def test_the_offices_list_decides_the_districts(tmp_path):
    (tmp_path / "office.csv").write_text("郵便区番号\n154-00\n306\n", "cp932")
    rows = [("306-0433", "茨城県猿島郡境町1", "架空 一"), ("154-0023", "東京都世田谷区若林1-2-3", "架空 二")]
    result = typeset(tmp_path, rows, presort=True, districts=tmp_path / "office.csv")
    assert [one["prefix"] for one in read_csv(result.folder / "bundles.csv")] == ["15400", "306"]


def test_slips_can_be_left_out(tmp_path):
    assert len(typeset(tmp_path, people(20), presort=True, slips=False).pages()["pages-0001.pdf"]) == 20
