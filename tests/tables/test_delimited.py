"""Text tables as people save them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.findings import Refusal
from pluto.tables import LOST, limits, read_table

ROWS = [
    ["郵便番号", "住所", "氏名"],
    ["104-0061", "東京都中央区銀座1-2-3, 上表ビル", "髙﨑 架空"],
    [],
    ["", 'a\n"b"', "c;d"],
]


def read(folder, content):
    path = folder / "table.xlsx"  # the name must not matter
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_table(path))


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def refusal(folder, content):
    with pytest.raises(Refusal) as caught:
        read(folder, content)
    assert caught.value.message("ja") != caught.value.message("en")
    return caught.value.code, *caught.value.values.values()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("delimiter", ",\t;")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_delimiters_and_line_ends(tmp_path, encoding, delimiter, end):
    text = written(ROWS, delimiter=delimiter, lineterminator=end)
    assert read(tmp_path, text.encode(encoding)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("plain_rows", [0, 6_553, 30_001])
def test_a_big_file_that_starts_in_ascii(tmp_path, encoding, plain_rows):
    rows = [["1234", "abcd"]] * plain_rows + [["髙橋 架空", "上表ソ"]] * 9_000
    mark = "\ufeff" if "16" in encoding else ""
    assert read(tmp_path, (mark + written(rows, lineterminator="\n")).encode(encoding)) == rows


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("", []),
        ("sep=;\na;b,c,d\n", [["a", "b,c,d"]]),
        ('a, "b,c"\n', [["a", "b,c"]]),
        ('a,5"b\nc,d\n', [["a", '5"b'], ["c", "d"]]),
        ('"a" b,c\n', [["a b", "c"]]),
        ('"a\nb" ,c\n', [["a\nb ", "c"]]),
        ("a,b\n\ufeffc,d\n\x1a", [["a", "b"], ["c", "d"]]),
        ("a\u2028b,c\x0cd\n", [["a\u2028b", "c\x0cd"]]),
        ("Title, of the list\na\tb\nc\td\n", [["Title, of the list"], ["a", "b"], ["c", "d"]]),
        ('a,b\nc,"d', [["a", "b"], ["c", "d" + LOST]]),
        ('a,b\nc,"d"', [["a", "b"], ["c", "d"]]),
    ],
)
def test_odd_but_readable(tmp_path, text, rows):
    assert read(tmp_path, text) == rows


@pytest.mark.parametrize(
    "rest", ["g,h,i\n", 'g,"h",i\nj,k,l\n', 'g,h",i\n', "g,h,i\n" * 50_000], ids=range(4)
)
def test_a_quote_that_would_swallow_rows(tmp_path, rest):
    assert refusal(tmp_path, f'"a\nb",c,d\nd,"e,f\n{rest}') == ("table_unclosed_quote", "2")


@pytest.mark.parametrize("good_rows", [3, 30_000])
def test_undecodable_bytes_are_located(tmp_path, good_rows):
    content = "東京都中央区,架空 太郎\n".encode() * good_rows + "髙橋,架空\n".encode("cp932") + b"a,b\n"
    assert refusal(tmp_path, content) == ("table_undecodable", str(good_rows + 1))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"%PDF-1.7\n", ("table_wrong_type", "PDF")),
        (b"<html><table>", ("table_wrong_type", "HTML/XML")),
        (bytes(4096), ("table_binary",)),
        (b"a,b\n" * 500 + b"\0", ("table_binary",)),
        (b"a" * 2_000_000, ("table_line_too_long", "1,000,000")),
        (b"a,b\n" + b"a" * 200_000, ("table_cell_too_long", "2", "32,767")),
    ],
    ids=range(6),
)
def test_what_is_no_table(tmp_path, content, expected):
    assert refusal(tmp_path, content) == expected


def test_too_many_rows_are_refused_before_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 10)
    (tmp_path / "long.csv").write_text("a,b\n" * 12)
    with pytest.raises(Refusal, match="10 rows"):
        read_table(tmp_path / "long.csv")


def test_a_missing_file(tmp_path):
    with pytest.raises(Refusal, match=r"gone\.csv"):
        read_table(tmp_path / "gone.csv")


@given(
    st.lists(st.lists(st.text('架空髙ｱ表a1"\n', max_size=5), min_size=3, max_size=3), max_size=4),
    st.sampled_from(",\t;"),
    st.sampled_from(["utf-8", "cp932", "utf-16"]),
)
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, rows, delimiter, encoding):
    rows = [ROWS[0], *rows]
    assert read(tmp_path_factory.getbasetemp(), written(rows, delimiter=delimiter).encode(encoding)) == rows


def test_utf8_that_is_valid_cp932_too_is_utf8(tmp_path):
    cells = ["Vaë Dâbô-Laçvâdî", "殿"]
    (tmp_path / "a.csv").write_text(",".join(cells), "utf-8")
    assert list(read_table(tmp_path / "a.csv")) == [cells]
