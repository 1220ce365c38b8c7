"""An opt-out on one row of a book holds for the person's other rows, as in a job."""

from tests.book.conftest import TARO, edit, standing

HEADER = ("顧客番号", "郵便番号", "住所", "氏名", "DM不可")


def test_an_opt_out_reaches_the_same_customer_at_another_address_until_it_is_taken_back(book_of):
    rows = [
        ("C1", "154-0023", "東京都世田谷区若林1-2-3", "架空 太郎", "○"),
        ("C1", "104-0061", "東京都中央区銀座4-5-6", "架空　太郎", ""),
        ("C2", "154-0023", "東京都世田谷区若林2-3-4", "架空 太郎", ""),
        ("C3", "900-0015", "沖縄県那覇市久茂地1-2-3", "架空 太郎", ""),
    ]
    book = book_of(HEADER, *rows)

    def standings():
        book.checks.refresh()
        return [(one.status, bool(one.to_look)) for _, one in sorted(book.search.listed([2, 3, 4]).items())]

    opted_out = [("opted_out", False), ("printed", True), ("printed", False)]
    assert standings() == opted_out
    book.people.edit(2, {2: "東京都中央区銀座4-5-7"}, {2: rows[1][2]})
    assert standings() == opted_out
    book.people.delete([1])
    assert standings() == [("printed", False)] * 3


def test_an_opt_out_that_is_typed_or_cleared_in_the_book_reaches_the_other_rows_too(book_of):
    book = book_of(HEADER, ("C1", *TARO, "○"), ("C1", *TARO, ""))

    def standings():
        return [standing(book, one) for one in (1, 2)]

    edit(book, 1, DM不可="")
    assert standings() == ["printed", "printed"]
    edit(book, 2, DM不可="○")
    assert standings() == ["opted_out", "off"]
    book.people.fill([2], HEADER.index("DM不可"), "")
    assert standings() == ["printed", "printed"]
    book.people.fill([1], HEADER.index("DM不可"), "○")
    assert standings() == ["off", "opted_out"]
