import pytest

from pluto.book import Query, search
from tests.book.conftest import HEADER, TARO, edit


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("高架", [3]), ("例崎", [10]), ("ﾀｶｶ", [3]), ("タカカ イチロウ", [3]), ("架空太郎", [1]),
        ("〒５３００００１", [4]),
        ("若林１ー２ー３", [1]), ("丹波篠山", [12]), ("福岡 隆", [18]), ("%", []), ("'\"", []),
    ],
)  # fmt: skip
def test_search_ignores_width_kana_and_variant_kanji(sample, text, found):
    assert sample.search.ids(Query(text)) == found


def test_names_go_by_their_reading_and_numbers_by_value(book_of):
    book = book_of(
        [*HEADER, "フリガナ", "点"], [*TARO[:2], "渡 一", "ワタリ", "10"], [*TARO[:2], "東 二", "あずま", ""],
        [*TARO[:2], "上 三", "ｶﾐ", "9"],
    )  # fmt: skip

    assert book.search.ids(Query(order="name")) == [2, 3, 1]
    assert book.search.ids(Query(order=4)) == [3, 1, 2]
    assert book.search.ids(Query(order=4, descending=True)) == [1, 3, 2]


def test_a_person_can_be_in_several_groups(book_of):
    book = book_of([*HEADER, "分類"], [*TARO, "友人、親戚"], [*TARO, "友人の親"], [*TARO, "友人"])

    assert book.search.ids(Query(column=3, value="友人")) == [1, 3]
    assert book.search.values(3)[0] == ("友人", 2)


@pytest.mark.parametrize("order", ["name", "postal_code", "address"])
def test_many_people_are_ordered_as_few_are(sample, monkeypatch, order):
    few = sample.search.ids(Query("県", order=order))
    monkeypatch.setattr(search, "FEW", 0)

    assert sample.search.ids(Query("県", order=order)) == few != sorted(few)


def test_the_same_search_again_sees_what_another_studio_has_changed(book_of, opened):
    book, query = book_of(HEADER, TARO, [*TARO[:2], "見本 乙"]), Query("架空", order=2)
    assert book.search.ids(query) == [1]
    edit(opened(book.path), 2, 氏名="架空 一")
    assert book.search.ids(query) == [2, 1]
    edit(book, 2, 氏名="架空 葉子")
    assert book.search.ids(query) == [1, 2]
