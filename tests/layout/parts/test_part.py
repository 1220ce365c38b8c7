"""Parts that vary by row, on either side."""

import json

import pytest

from pluto.findings import UsageError
from pluto.layout import Composer, Design
from pluto.layout.geometry import Box
from tests.pdf.pages import RENDERERS, SENDER, assert_clean, characters, codes, ink, pdf_of, render, texts, to


def note(text="見本", box=(10, 20, 60, 20), **more):
    return {"side": "back", "box": box, "text": text} | more


def test_every_key_with_text_takes_fields():
    design = {"sender_name": "{担当}", "sender_postal_code": "{〒}", "marks": ["{印}"], "postage": "kounou"}
    first, second = texts(
        pdf_of(
            to(cells=("104-0061", "見本 一郎", "銀座局", "親展")),
            to(cells=("100-0014", "例示 花子", "麹町局", "")),
            postage_office="{局}",
            **design,
        )
    )
    assert all(words in first for words in ("104-0061", "見本一郎", "銀座局", "親展"))
    assert all(words in second for words in ("100-0014", "例示花子", "麹町局"))
    assert "親展" not in second


def test_braces_that_name_no_column_print_as_they_stand_but_hold_an_element():
    assert "{見本}" in texts(pdf_of(to(cells=(None,)), direction="horizontal", sender_name="{見本}"))[0]
    assert codes(to(cells=(None,)), element=[note("{見本}")]) == ["field_absent"]


@pytest.mark.parametrize(
    ("design", "cell", "expected"),
    [
        ({"sender_name": "{a}"}, "", ["field_blank"]),
        ({"sender_name": "{a}"}, "長" * 200, ["text_too_long"]),
        ({"sender_postal_code": "{a}"}, "123", ["sender_code_unusable"]),
        ({"element": [note("残り{a}点")]}, "", ["field_blank"]),
        ({"element": [note("{a}")]}, "", []),
        ({"element": [note("{a}")]}, "長" * 400, ["text_too_long"]),
    ],
)
def test_a_bad_cell_is_a_finding_of_its_row(design, cell, expected):
    assert codes(to(cells=(cell,)), **design) == expected


@pytest.mark.parametrize(
    ("when", "shown"),
    [
        ("ゴールド", [True, True, False, False]),
        (["銀", ""], [False, False, True, True]),
        ("*", [True] * 3 + [False]),
    ],
)
def test_when_keeps_an_element_to_some_rows(when, shown):
    rows = [to(cells=(cell,)) for cell in ("ゴールド", "ｺﾞｰﾙﾄﾞ", "銀", "")]
    assert [
        text == "見本" for text in texts(pdf_of(*rows, element=[note(when={"区分": when})]))[1::2]
    ] == shown


def test_a_part_is_drawn_once_for_each_distinct_value():
    compose = Composer(Design(sender_name="{担当}")).compose
    first, other, again = (compose(to(cells=(name,))).drawings[0] for name in ("一郎", "花子", "一郎"))
    assert first is again
    assert first is not other


@pytest.mark.parametrize("renderer", RENDERERS)
def test_elements_have_their_own_fonts_and_colours(renderer, tmp_path):
    elements = [
        note("{a}葛\U000e0100", font="gothic", color="#ff0000", size=30),
        note("明朝", box=(10, 60, 60, 20), color=[0, 0, 0, 50]),
    ]
    pdf = pdf_of(to(cells=("髙橋",)), element=elements)
    assert texts(pdf, renderer)[1] == "髙橋葛\U000e0100明朝"
    assert all(part in pdf for part in (b"NotoSans", b"NotoSerif", b"1 0 0 rg", b"0 0 0 0.5 k"))
    assert ink(render(pdf, renderer, page=1), Box(0, 0, 100, 50)).width == pytest.approx(31, abs=1)
    assert_clean(pdf, tmp_path)


@pytest.mark.parametrize(
    ("design", "box", "of_job", "of_row"),
    [
        ({}, (44, 11, 20, 10), ["element_over_code"], []),
        ({}, (42, 60, 20, 20), [], ["element_over_address"]),
        ({"barcode": True}, (30, 122, 11, 11), ["element_over_barcode"], []),
        ({"barcode": True, "direction": "horizontal"}, (15, 107, 11, 11), [], ["element_over_barcode"]),
        ({"paper": "nenga"}, (10, 20, 12, 12), ["element_over_stock"], []),
        (SENDER, (10, 90, 12, 12), ["element_over_part"], []),
        (SENDER, (8, 123, 20, 20), ["element_over_part"], []),  # the sender's postal code
        ({"sender_name": "見本 一郎"}, (8, 118, 20, 20), [], []),  # the sender gives way
        ({}, (8, 80, 20, 20), [], []),
    ],
)
def test_what_an_element_covers_is_reported(design, box, of_job, of_row):
    composer = Composer(Design(element=[{"box": box, "qr": "1"}], **design))
    assert [finding.code for finding in composer.findings] == of_job
    assert [finding.code for finding in composer.compose(to()).findings] == of_row


@pytest.mark.parametrize(
    ("design", "code"),
    [
        ({"element": [note(colr="red")]}, "element_key_unknown"),
        ({"element": [note(qr="1")]}, "element_invalid"),
        ({"element": [note(box=(1, 2, 3))]}, "element_invalid"),
        ({"element": [note(color=[300, 0, 0])]}, "element_invalid"),
        ({"element": [note(box=(60, 20, 60, 20))]}, "element_outside"),
        ({"element": [note("長" * 400)]}, "part_too_long"),
        ({"element": [note("😀{a}")]}, "design_glyph_missing"),
        ({"element": [note()], "paper": "28362"}, "labels_imposed"),
        ({"reply": True, **SENDER}, "reply_not_folded"),
        ({"reply": True, "paper": "oufuku"}, "part_unusable"),
    ],
)
def test_an_element_that_cannot_work_is_refused(design, code):
    with pytest.raises((UsageError, ValueError)) as refused:
        Composer(Design(**design))
    error = (
        refused.value if isinstance(refused.value, UsageError) else refused.value.errors()[0]["ctx"]["error"]
    )
    assert error.code == code


@pytest.mark.parametrize("paper", ["naga3", "naga4", "kaku2", "you2", "younaga3", "hagaki"])
def test_the_sender_can_stand_on_the_back(paper):
    front, back = texts(pdf_of(to(), paper=paper, sender_side="back", **SENDER))
    assert "見本花子" not in front
    assert "見本花子" in back
    assert "100-0014" in back


@pytest.mark.parametrize(("half", "left"), [("left", 0), ("right", 100)])
def test_the_reply_face_is_addressed_to_the_sender_behind_the_other_half(half, left):
    turned = pdf_of(to(), paper="oufuku", reply=True, half=half, sender_side="back", **SENDER)
    beside = [box for _, box in characters(turned, 1) if not left < box.left < left + 100]
    assert len(beside) > len(SENDER["sender_name"])  # a sender on the back keeps off the reply face
    pdf = pdf_of(to(), paper="oufuku", reply=True, half=half, **SENDER)
    assert all(words in texts(pdf)[1] for words in ("1000014", "永田町", "見本花子行"))
    assert Box(left, 0, 100, 148).holds(ink(render(pdf, page=1)))


@pytest.mark.parametrize("direction", ["vertical", "horizontal"])
def test_a_piece_says_where_its_parts_lie(direction):
    design = {"direction": direction, "barcode": True, "element": [note()], **SENDER}
    placed, page = Composer(Design(**design)).compose(to()).placements(), render(pdf_of(to(), **design))
    assert placed.keys() == {"code", "line1", "name", "barcode", "sender", "element 1"}
    assert placed["element 1"] == ("back", Box(10, 20, 60, 20))
    for role in ("line1", "name", "barcode"):
        box = placed[role].box
        assert ink(page, box.grown(1)) == pytest.approx(box, abs=0.25 if role == "barcode" else 1.6)


def adjusted(cell, **more):
    return Composer(Design(adjust_column="調整")).compose(to(cells=(cell and json.dumps(cell),), **more))


def test_one_piece_can_be_adjusted_alone():
    before, after = (adjusted(cell).placements() for cell in ("", {"name": {"scale": 0.8, "x": -3, "y": 5}}))
    usual, moved = before["name"].box, after["name"].box
    assert (moved.centre[0], moved.top) == pytest.approx((usual.centre[0] - 3, usual.top + 5))
    assert moved.height == pytest.approx(usual.height * 0.8)
    assert after["line1"] == before["line1"]


def test_an_adjustment_breaks_lines_and_loses_nothing():
    person = {"company": "株式会社架空見本商事", "name": "", "honorific": "御中"}
    cell = json.dumps({"breaks": ["若林", "架空見本"]})
    pdf = pdf_of(to(cells=(cell,), **person), adjust_column="調整")
    assert texts(pdf) == texts(pdf_of(to(**person)))
    assert (
        len(adjusted({"breaks": ["若林", "架空見本"]}, **person).runs) == len(adjusted("", **person).runs) + 2
    )


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ({"name": {"x": 60}}, "adjustment_outside"),
        ({"name": {"x": 32}}, "adjustment_overlaps"),
        ({"name": {"scale": 9}}, "adjustment_invalid"),
        ("大きく", "adjustment_invalid"),
    ],
)
def test_a_bad_adjustment_is_reported(cell, code):
    assert [finding.code for finding in adjusted(cell).findings] == [code]


@pytest.mark.parametrize(("direction", "axis", "at"), [("vertical", 0, 60), ("horizontal", 1, 105)])
def test_the_names_can_be_put_on_another_line(direction, axis, at):
    placed = Composer(Design(direction=direction, name_at=at)).compose(to()).placements()
    assert placed["name"].box.centre[axis] == pytest.approx(at, abs=0.01)


@pytest.mark.parametrize("cell", ["架空太郎", "架空太郎様", "架空太郎　様"])
def test_an_honorific_that_the_cell_has_is_not_doubled(cell):
    assert texts(pdf_of(to(cells=(cell,)), element=[note("{氏名}様へ")]))[1] == "架空太郎様へ"


@pytest.mark.parametrize("kind", ["text", "qr", "code128"])
def test_a_cell_that_a_spreadsheet_has_spoilt_holds_its_row(kind):
    composer = Composer(Design(element=[{"side": "back", "box": (10, 20, 60, 20), kind: "{番号}"}]))
    for cell, expected in (("#N/A", ["field_damaged"]), ("4.90123E+12", ["field_damaged"]), ("#1E+2", [])):
        assert [finding.code for finding in composer.compose(to(cells=(cell,))).findings] == expected


def test_a_fixed_text_that_the_first_version_printed_still_prints_with_a_warning():
    assert [finding.code for finding in Composer(Design(text="あ" * 45)).findings] == ["text_cramped"]
    assert "あ" * 45 in texts(pdf_of(to(), text="あ" * 45))[0]
    assert Composer(Design(text="あ" * 20)).findings == []
    with pytest.raises(UsageError):
        Composer(Design(text="あ" * 45, text_min_size=7))
