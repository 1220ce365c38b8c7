"""Running text wraps in its box."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.layout import Design
from pluto.layout.geometry import Box
from pluto.layout.text.fit import Track
from pluto.layout.text.lettering import Lettering
from pluto.layout.text.lines import apart
from pluto.layout.text.paragraphs import TextStyle, set_paragraphs

WORDS = [
    "架空 太郎様、",
    "ただいま",
    "1,200",
    "ポイントです。",
    "「見本」",
    "ちょっと",
    "Pluto ",
    "12月",
    "（税込）",
    "ー！",
    "\n",
]


@cache
def lettering():
    return Lettering(Design())


def set_in(box, text, vertical=False, size=10, floor=6, whole=(), **style):
    track, scribe = Track(box, vertical, floor, 1), lettering().main.scribe(vertical)
    done = set_paragraphs(track, scribe, TextStyle(size, 1.5, **style), text, whole)
    return done and done[0]


def lines_of(runs, vertical=False):
    """Each line's text, read back from its glyphs."""
    lines, face = {}, lettering().main.chain.faces[0]
    for pen, glyphs in runs:
        text = pen.text or "".join(chr(face.owners(pen.vertical)[int(one, 16)]) for one in apart(glyphs))
        centre = lettering().extent((pen, glyphs)).centre[0 if vertical else 1]
        lines[round(centre, 1)] = lines.get(round(centre, 1), "") + text
    return list(lines.values())


def test_lines_break_between_phrases():
    runs = set_in(Box(0, 0, 50, 50), "ご来店を心よりお待ちしております。本日はありがとうございました。")
    assert lines_of(runs) == ["ご来店を心よりお待ちして", "おります。本日はありがとう", "ございました。"]


def test_a_phrase_after_a_comma_is_found_as_in_the_whole_sentence():
    runs = set_in(Box(0, 0, 55, 50), "架空 太郎様、ただいま860ポイントです。", whole=["架空 太郎"])
    assert lines_of(runs) == ["架空 太郎様、", "ただいま860ポイントです。"]


def test_a_name_stays_with_its_honorific():
    runs = set_in(Box(0, 0, 36, 50), "親愛なる架空 太郎様へ", whole=["架空 太郎"])
    assert lines_of(runs) == ["親愛なる", "架空 太郎様へ"]


def test_two_digits_are_set_across_but_not_inside_a_longer_number():
    runs = set_in(Box(0, 0, 20, 100), "12月に12,000円", vertical=True)
    assert [pen.vertical for pen, _ in runs] == [False, True]
    assert lines_of(runs, vertical=True) == ["12月に１２，０００円"]


def test_it_shrinks_to_its_least_size_and_no_further():
    box = Box(0, 0, 30, 4)
    assert [pen.size for pen, _ in set_in(box, "十二文字あるテキストです")] == [7]
    assert set_in(box, "十二文字あるテキストです", floor=7.5) is None


@pytest.mark.parametrize(("share", "left", "top"), [(0, 10, 10.88), (0.5, 26.47, 28.24), (1, 42.94, 45.59)])
def test_align_and_anchor_place_the_lines(share, left, top):
    (run,) = set_in(Box(10, 10, 40, 40), "見本", align=share, anchor=share)
    assert lettering().extent(run)[:2] == pytest.approx((left, top), abs=0.01)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=14),
    st.integers(12, 70),
    st.integers(4, 70),
    st.booleans(),
)
def test_text_is_whole_inside_its_box_and_keeps_kinsoku(words, length, depth, vertical):
    box = Box(5, 5, depth, length) if vertical else Box(5, 5, length, depth)
    text = "始" + "".join(words).replace("\n", "\n始")
    runs = set_in(box, text, vertical)
    if runs is None:
        assert set_in(Box(5, 5, 400, 400), text, vertical)
        return
    assert all(box.grown(0.01).holds(lettering().extent(run)) and run[0].size >= 6 for run in runs)
    lines = lines_of(runs, vertical)
    assert len("".join(lines).replace(" ", "")) == len("".join(text.split()))
    assert not [line for line in lines if line[0] in "、。」）ょっー！ " or line[-1] in "「（"]
