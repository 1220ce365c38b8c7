import csv

import pytest

import pluto
from pluto.book import Draft
from pluto.book.jobs import write_job
from pluto.findings import Problem
from tests.book.conftest import HEADER, TARO, cells, codes, edit, standing

SPLIT = [
    ["姓", "名", "〒", "都道府県", "市区町村", "番地", "マンション名", "会員番号"],
    ["見本", "花子", "530-0001", "大阪府", "大阪市北区", "梅田3-4-5", "見本荘101", "007"],
]
LISTS = {
    "plain": [HEADER, TARO],
    "no header": [TARO, ["530-0001", "大阪府大阪市北区梅田3-4-5", "見本 花子"]],
    "split": SPLIT,
    "two lines": [["住所2", "住所1", "郵便番号", "宛名"], ["見本荘101", TARO[1], TARO[0], "架空 太郎 先生"]],
    "home and office": [
        ["氏名", "連名1", "連名1敬称", "自宅〒", "自宅住所", "会社名", "会社〒", "会社住所", "印刷住所"],
        ["架空 太郎", "一郎", "くん", *TARO[:2], "架空商事", "100-0005", "東京都千代田区丸の内1-2-3", "自宅"],
        ["架空 次郎", "花子", "", *TARO[:2], "架空商事", "100-0005", "東京都千代田区丸の内1-2-3", "会社"],
    ],
    "flags": [[*HEADER, "印刷する"], [*TARO, "○"], [*TARO[:2], "見本 花子", ""]],
    "shipping": [
        [*HEADER, "お届け先郵便番号", "お届け先住所", "お届け先名"],
        [*TARO, "", "", ""],
        [*TARO, "530-0001", "大阪府大阪市北区梅田3-4-5", "見本 花子"],
    ],
}


@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize("merged", [False, True])
def test_a_book_prints_what_the_command_prints_from_the_list(name, merged, shelf, opened, listed, tmp_path):
    source = listed(*LISTS[name])
    book = opened(shelf.create("名簿") if merged else shelf.create_from("名簿", Draft(source))[0])
    if merged:
        book.add_list(Draft(source))
    write_job(book, [one for one in book.people.ids() if standing(book, one) == "printed"], tmp_path / "job")

    pluto.typeset(tmp_path / "job/list.csv", tmp_path / "book", ticket=tmp_path / "job/job.toml")
    pluto.typeset(source, tmp_path / "list", paper="nenga")
    assert text_of(tmp_path / "book") == text_of(tmp_path / "list") != []


def text_of(folder):
    import pypdfium2

    with pypdfium2.PdfDocument(folder / "pages-0001.pdf") as document:
        return [page.get_textpage().get_text_range() for page in document]


def test_merging_spreads_names_and_addresses_over_the_books_columns(book_of, listed):
    book = book_of(*SPLIT)
    more = Draft(listed([*HEADER, "会員番号", "趣味"], [*TARO, "008", "釣り"]))

    assert book.add_list(more).added == [2]
    assert cells(book, 2) == {
        "姓": "架空", "名": "太郎", "〒": "154-0023", "都道府県": "東京都", "市区町村": "世田谷区", "番地": "若林1-2-3",
        "会員番号": "008", "趣味": "釣り",
    }  # fmt: skip
    assert book.add_list(more)[:2] == ([], 1)


@pytest.mark.parametrize(("above", "column"), [(2, "列D"), (1200, "見出しのないセル")])
def test_a_shifted_row_keeps_all_its_cells_and_is_held(book_of, above, column):
    book, last = book_of(HEADER, *[TARO] * above, [*TARO[:2], "見本荘101", "見本 花子"]), above + 1

    assert cells(book, last)[column] == "見本 花子"
    assert standing(book, last) == "held"
    assert "row_shifted" in codes(book, last)


def test_a_refused_list_leaves_nothing_behind(book_of, listed, shelf):
    book, broken = book_of(HEADER, TARO), listed([*HEADER, "趣味"], *[TARO] * 3000, [*TARO[:2], "長" * 2000])

    for attempt in (lambda: book.add_list(Draft(broken)), lambda: shelf.create_from("別", Draft(broken))):
        with pytest.raises(Problem, match="3002"):
            attempt()
    assert len(book.people) == 1
    assert "趣味" not in book.settings.columns.names
    assert list(shelf.folder.iterdir()) == [book.path]


def test_the_user_can_say_what_columns_mean(listed, shelf, opened):
    draft = Draft(listed(["住所", "よみ", "欄A", "欄B"], [TARO[1], "かくう", "X", "友人"]))
    assert draft.preview().problem.code == "name_column_missing"

    draft = draft.with_meaning(draft.preview(), 2, "name")
    draft = draft.with_meaning(draft.preview(), 3, "group")
    assert draft.preview().meanings == ["address", "reading", "name", "group"]
    assert opened(shelf.create_from("名簿", draft)[0]).search.listed([1])[1].name == "X"


def test_a_cleaned_list_can_be_imported(listed, shelf, opened, tmp_path):
    pluto.check(listed(HEADER, TARO), tmp_path / "out")
    book = opened(shelf.create_from("名簿", Draft(tmp_path / "out/cleaned.csv"))[0])
    write_job(book, [1], tmp_path / "job")

    assert standing(book, 1) == "printed"
    assert "住所" in next(csv.reader((tmp_path / "job/list.csv").read_text("utf-8-sig").splitlines()))


def test_a_column_of_marks_is_obeyed_when_it_is_edited(book_of):
    book = book_of([*HEADER, "DM不可"], [*TARO, ""], [*TARO[:2], "見本 花子", "○"])
    assert [standing(book, one) for one in (1, 2)] == ["printed", "off"]

    edit(book, 1, DM不可="○")
    edit(book, 2, DM不可="")
    assert [standing(book, one) for one in (1, 2)] == ["off", "printed"]
