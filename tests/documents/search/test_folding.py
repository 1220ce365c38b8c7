"""The prefilter may let too much through, but never too little."""

import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.documents.search.folding import JAPANESE, prefilter, search_fold, snippet

ALPHABET = "請求平成㍻㈱株()ｶカガﾞ゛\u3099🈀ほかaAßsﬃfié\u0301𝐚1①−-ー"
ALPHABET += "⻄西⼾戸\U0002f800丽한\u1112\u1161 \n\xad\U000e0100]^\\"


@given(st.text(ALPHABET, min_size=1, max_size=12), st.integers(0, 5), st.integers(1, 12))
def test_the_prefilter_passes_a_text_for_each_of_its_parts(text, start, length):
    assert prefilter(search_fold(text)[start : start + length]).search(text)


def test_the_prefilter_knows_every_other_form_of_a_kana_or_kanji():
    forms = [one for one in map(chr, range(sys.maxunicode + 1)) if unicodedata.decomposition(one)]
    pairs = [(form, letter) for form in forms for letter in search_fold(form) if JAPANESE.match(letter)]
    assert len(pairs) > 1500
    assert [form for form, letter in pairs if not prefilter(letter).search(form)] == []


@pytest.mark.parametrize("word", ["請書", "求請", "abd", "データ"])
def test_the_prefilter_holds_back_other_texts(word):
    assert not prefilter(word).search("請求書 ａｂｃ ﾃﾞｰﾄ")


def test_a_snippet_keeps_the_characters_of_the_text():
    assert snippet("あ" * 40 + "⻄口 03−1234", search_fold("西口03-1234")) == f"…{'あ' * 30}⻄口 03−1234"
