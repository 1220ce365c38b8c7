"""Where the characters of names, joint names and titles land."""

from itertools import pairwise

import pytest

from tests.pdf.pages import RENDERERS, boxes_of, characters, pdf_of, texts, to

BOTH = pytest.mark.parametrize("direction", ["vertical", "horizontal"])


def along(box, direction):
    return box.centre[direction == "vertical"]


def steps(pdf, character, direction):
    return [b - a for a, b in pairwise(along(box, direction) for box in boxes_of(pdf, character))]


def joint(*names):
    return tuple((name, "様") for name in names)


@BOTH
@pytest.mark.parametrize("other", ["ご家族御一同", "奥", "由美子", "エリザベス", "勅使河原 さくら子", "愛"])
def test_the_first_name_keeps_its_pitch(direction, other):
    usual, beside = (
        steps(pdf_of(to(name="国国 国国", joint=joint(name)), direction=direction), "国", direction)
        for name in ("花子", other)
    )
    assert beside == pytest.approx(usual, abs=0.02)
    assert beside[0] == pytest.approx(beside[2], abs=0.02)


@BOTH
def test_given_names_and_honorifics_line_up(direction):
    others = joint("見本 花江", "花子", "愛", "御家族", "エリザベス")
    pdf = pdf_of(to(name="佐々木 花男", joint=others), direction=direction)
    assert steps(pdf, "花", direction) == pytest.approx([0] * 2, abs=0.02)
    assert steps(pdf, "様", direction) == pytest.approx([0] * 5, abs=0.02)
    at = {character: along(box, direction) for character, box in characters(pdf)}
    assert at["愛"] == pytest.approx((at["花"] + at["男"]) / 2, abs=0.3)


def test_a_long_joint_name_condenses_to_four_fifths_and_then_leaves_the_line():
    def shape(count):
        pdf = pdf_of(to(name="国 国国", joint=joint("国" * count)), paper="naga3")
        first, *_, last = boxes_of(pdf, "国")
        return last.height / first.height, steps(pdf, "様", "vertical")[0]

    squeeze, step = shape(4)
    assert 0.8 <= squeeze < 0.9
    assert step == pytest.approx(0, abs=0.02)
    squeeze, step = shape(9)
    assert squeeze == pytest.approx(1, abs=0.01)
    assert abs(step) > 20


@BOTH
@pytest.mark.parametrize(("name", "word"), [("奥", "奥様"), ("御家族", "御家族様"), ("令夫人", "令夫人")])
def test_a_stand_in_is_one_word(direction, name, word):
    pdf = pdf_of(to(name="国国 国国", joint=joint(name)), direction=direction)
    assert texts(pdf)[0].count("様") == 1 + word.count("様")
    at = [along(boxes_of(pdf, character)[-1], direction) for character in word]
    assert max(b - a for a, b in pairwise(at)) < steps(pdf, "国", direction)[0] + 0.3
    assert at[-1] == pytest.approx(along(boxes_of(pdf, "様")[0], direction), abs=0.3)


@BOTH
def test_a_title_in_a_joint_name_is_small_and_the_names_line_up(direction):
    pdf = pdf_of(to(name="見本 三郎", title="部長", joint=joint("課長 見本 次郎")), direction=direction)
    first, second = boxes_of(pdf, "長")
    assert first.height == pytest.approx(second.height, abs=0.02)
    assert second.height < 0.55 * boxes_of(pdf, "本")[1].height
    assert steps(pdf, "本", direction) == pytest.approx([0], abs=0.02)
    assert boxes_of(pdf_of(to(joint=joint("吉長 花子"))), "長")[0].height > 6


@BOTH
def test_a_long_title_is_nearer_to_its_name_than_to_the_company_and_starts_with_it(direction):
    found = dict(characters(pdf_of(to(company="甲商事", title="代表取締役社長"), direction=direction)))
    company, title, name = (found[character] for character in "甲代架")
    if direction == "vertical":
        assert 0 < title.left - name.right < company.left - title.right
        assert title.top == pytest.approx(name.top, abs=0.7)
    else:
        assert 0 < name.top - title.bottom < title.top - company.bottom
        assert title.left == pytest.approx(name.left, abs=0.7)


def test_five_characters_of_title_stand_above_the_name():
    found = dict(characters(pdf_of(to(company="甲商事", title="代表取締役"))))
    assert found["代"].centre[0] == pytest.approx(found["架"].centre[0], abs=0.3)


def test_names_of_one_character_fill_a_names_length_evenly():
    def centres(name):
        found = dict(characters(pdf_of(to(name=name))))
        return [found[character].centre[1] for character in f"{name[0]}{name[-1]}様"]

    usual, short = centres("架空 太郎"), centres("森 誠")
    assert short[2] - short[0] > 0.8 * (usual[2] - usual[0])
    assert short[1] - short[0] == pytest.approx(short[2] - short[1], rel=0.07)


@BOTH
@pytest.mark.parametrize("reader", RENDERERS)
def test_spread_names_are_extracted_in_order(direction, reader):
    people = [("森 誠",), ("森 誠", "愛"), ("森 太郎",), ("架空 誠",), ("森誠",), ("森 誠", "愛", "蓮", "葵")]
    pdf = pdf_of(*(to(name=name, joint=joint(*others)) for name, *others in people), direction=direction)
    for names, text in zip(people, texts(pdf, reader), strict=True):
        assert all(f"{name.replace(' ', '')}様" in text for name in names), text
