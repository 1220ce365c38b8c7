"""Where the recipient's lines land on a はがき."""

from itertools import pairwise

import pytest

from pluto.layout import Composer, Design
from pluto.layout.geometry import Box
from tests.pdf.pages import HARD, RENDERERS, boxes_of, characters, codes, ink, pdf_of, render, texts, to

BOTH = ["vertical", "horizontal"]


def column(pdf, first):
    """The characters that stand in one vertical line with `first`."""
    found = characters(pdf)
    x = dict(found)[first].centre[0]
    return "".join(character for character, box in found if abs(box.centre[0] - x) < 1.5 and box.top > 22)


@pytest.mark.parametrize("renderer", RENDERERS)
def test_the_name_is_on_the_centre_line_and_the_address_under_the_last_boxes(renderer):
    picture = render(pdf_of(to()), renderer)
    name, address = ink(picture, Box(30, 22, 40, 120)), ink(picture, Box(70, 22, 30, 120))
    assert name.centre[0] == pytest.approx(50, abs=0.3)
    assert 79.5 < address.left < address.right < 92
    assert 24 < address.top < 28 < name.top
    assert name.width > 1.7 * address.width


def test_the_name_is_spread_evenly_with_a_small_gap_at_its_space():
    pdf = pdf_of(to(name="架架架 架架"))
    steps = [after.top - before.top for before, after in pairwise(boxes_of(pdf, "架"))]
    em = 28 * 25.4 / 72
    assert steps[0] == pytest.approx(steps[1], abs=0.02) == pytest.approx(steps[3], abs=0.02)
    assert steps[0] > em * 1.1
    assert 0.1 * em < steps[2] - steps[0] < 0.6 * em


def test_a_variant_counts_as_one_character():
    plain, variant = (boxes_of(pdf_of(to(name=f"{first}西 太郎")), "様") for first in ("葛", "葛\U000e0100"))
    assert plain[0] == pytest.approx(variant[0], abs=0.02)


def test_short_lines_join_and_a_longer_second_line_ends_with_the_box():
    assert column(pdf_of(to(line2="寮101")), "東") == "東京都世田谷区若林一︱二︱三寮一〇一"
    for building in ("架空グランドハイツ101号室", "見本ステーションタワーレジデンス101号室"):
        pdf = pdf_of(to(line2=building))
        assert column(pdf, "東") == "東京都世田谷区若林一︱二︱三"
        assert boxes_of(pdf, "室")[0].bottom == pytest.approx(135.7, abs=0.4)


@pytest.mark.parametrize("line2", ["101", "3F", "三井荘"])
@pytest.mark.parametrize("direction", BOTH)
def test_a_second_line_that_starts_with_a_number_never_joins_the_lot(direction, line2):
    def lines(line2):
        runs = Composer(Design(direction=direction)).compose(to(line2=line2)).runs[2:]
        return len({pen.x if pen.vertical else pen.y for pen, _ in runs})

    assert (lines("寮101"), lines(line2)) == (2, 3)


def test_a_place_that_ends_in_a_numeral_stands_apart_from_its_lot():
    found = dict(characters(pdf_of(to("成田市十余三", "45"))))
    assert found["四"].top - found["三"].bottom > found["四"].height


@pytest.mark.parametrize("paper", ["28369", "window"])
def test_joint_names_share_lines_where_each_cannot_have_its_own(paper):
    given = ["花子", "翔太", "さくら", "蓮", "見本 ゆい"]
    family = to(line2="架空グランドハイツ見本台101号室", joint=tuple((name, "様") for name in given))
    text = texts(pdf_of(family, paper=paper, barcode=True, numbered=True))[0]
    assert "架空太郎様花子様翔太様さくら様蓮様見本ゆい様" in text


@pytest.mark.parametrize("font", [{}, {"font": "gothic"}])
def test_vertical_forms(font):
    found = dict(characters(pdf_of(to(line2="コーポ（架空）"), **font)))
    assert found["ー"].height > 3 * found["ー"].width
    assert found["︱"].height > 3 * found["︱"].width
    assert found["（"].width > 2 * found["（"].height


def test_words_are_turned_acronyms_upright_and_two_digits_across():
    found = dict(characters(pdf_of(to(lot="28", line2="NTT Ｉ棟 tall"), numerals="arabic")))
    assert found["l"].width > 1.5 * found["l"].height
    assert found["Ｉ"].height > 1.5 * found["Ｉ"].width
    assert found["2"].right < found["東"].centre[0] + 0.2 < found["8"].left + 0.4
    assert found["2"].top == pytest.approx(found["8"].top, abs=0.1)


def test_six_names_are_the_most():
    assert codes(to(joint=(("花", "様"),) * 5)) == []
    assert codes(to(joint=(("花", "様"),) * 6)) == ["too_many_names"]


def test_the_characters_of_joint_names_are_closer_than_their_columns():
    found = dict(characters(pdf_of(to(joint=(("国男", "様"), ("園子", "様"), ("花江", "様"))))))
    assert found["男"].centre[1] - found["国"].centre[1] < found["国"].centre[0] - found["園"].centre[0]


def test_right_to_left_address_company_department_title_name():
    found = dict(characters(pdf_of(to(company="甲商事", department="乙部", title="代表取締役社長"))))
    assert [found[first].left for first in "東甲乙代架"] == sorted(
        (found[first].left for first in "東甲乙代架"), reverse=True
    )


def test_a_short_title_stands_above_the_name():
    assert column(pdf_of(to(title="部長")), "架") == "部長架空太郎様"
    assert column(pdf_of(to(title="部長"), short_title=0), "架") == "架空太郎様"


@pytest.mark.parametrize(
    ("units", "last"),
    [({"company": "甲商事"}, "甲商事御中"), ({"company": "乙商事", "department": "甲部"}, "甲部御中")],
)
def test_without_a_name_the_smallest_unit_takes_the_honorific(units, last):
    assert column(pdf_of(to(name="", honorific="御中", **units)), "甲") == last


@pytest.mark.parametrize(
    ("line2", "own"),
    [
        ("見本様方", "見本様方"),
        ("ハイツ203見本 一郎様方", "見本一郎様方"),
        ("見本ホテル気付", "見本ホテル気付"),
        ("第2見本ホテル気付", "第２見本ホテル気付"),
        ("ハイツ2-5見本様方", "見本様方"),
        ("ハイツ2号室見本様方", "見本様方"),
    ],
)
def test_care_of_has_its_own_line_sized_between_address_and_name(line2, own):
    pdf = pdf_of(to("見見市", line2=line2, name="見 太郎"))
    assert column(pdf, "本") == own
    address, _, host, name = (box.height for box in boxes_of(pdf, "見"))
    assert address < host < name


def test_a_line_shrinks_to_the_floor_then_condenses_then_is_held():
    def glyph(count):
        return boxes_of(pdf_of(to("国" * count, "")), "国")[0]

    full, shrunk, floor, condensed = glyph(10), glyph(30), glyph(39), glyph(55)
    assert shrunk.width < full.width
    assert shrunk.width / shrunk.height == pytest.approx(full.width / full.height, rel=0.02)
    assert (
        floor.width
        == pytest.approx(full.width * 8 / 14, rel=0.02)
        == pytest.approx(condensed.width, rel=0.02)
    )
    assert condensed.height == pytest.approx(floor.height * 39 / 55, rel=0.03)
    assert Composer(Design()).compose(to("国" * 55, "")).smallest == pytest.approx(8 * 39 / 55, rel=0.01)
    assert codes(to("国" * 61, "")) == ["line_too_long"]


@pytest.mark.parametrize("direction", BOTH)
@pytest.mark.parametrize("paper", ["hagaki", "nenga"])
def test_the_longest_usual_recipient_prints_on_a_postcard(paper, direction):
    assert (len(HARD.line1), len(HARD.line2)) == (28, 36)
    text = texts(pdf_of(HARD, paper=paper, direction=direction, barcode=True, sender_name="見本 花子"))[0]
    assert all(part in text for part in (HARD.line2[:-4], HARD.company, HARD.department, HARD.title))


@pytest.mark.parametrize("direction", BOTH)
def test_wrapping_is_asked_for_and_breaks_at_a_meaningful_point(direction):
    first, second = "グランドメゾン" * 5, "ステーションタワー" * 4
    long = to(line2=f"{first} {second}")
    assert codes(long, direction=direction) == ["line_too_long"]
    (finding,) = Composer(Design(direction=direction, allow_wrap=True)).compose(long).findings
    assert (finding.code, finding.suggested) == ("line_wrapped", f"{first} / {second}")
    assert codes(to(line2="あ" * 80), direction=direction, allow_wrap=True) == ["line_too_long"]
    company = to(name="", honorific="御中", company=f"株式会社{first}・{second}")
    assert codes(company, direction=direction, allow_wrap=True) == ["line_wrapped"]
