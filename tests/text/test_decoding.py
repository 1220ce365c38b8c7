import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.text import decode, encoding_of


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("Café®½ñ架空ｶﾅ <>,")))
def test_valid_utf8_is_utf8(text):
    assert encoding_of(text.encode()) == "utf_8"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_file_as_an_editor_saves_it(encoding):
    assert decode("髙﨑\r\n架空\r".encode(encoding)) == "髙﨑\n架空\n"


@pytest.mark.parametrize("text", ["これはメモです。", "山田太郎,東京都", "メモ"])
def test_euc_jp_is_not_taken_for_shift_jis(text):
    assert encoding_of(text.encode("euc_jp")) is None


@pytest.mark.parametrize("text", ["ｻﾄｳﾊﾅｺ,ｽｽﾞｷ", "ｴｽ･ｱｲ･ｼｰ", "邊"])
def test_shift_jis_that_is_valid_euc_jp_is_shift_jis(text):
    assert encoding_of(text.encode("cp932")) == "cp932"


def test_other_bytes_are_no_text():
    with pytest.raises(UnicodeError):
        decode(b"a\x81\x20\x85\x40")
