import pytest

from pluto.book import Conflict, Draft
from pluto.book.audience import Audience, saved_audience, select_audience
from pluto.book.column_edits import remove_column, rename_column
from pluto.book.exporting import export
from pluto.findings import Refusal
from tests.book.conftest import HEADER, TARO, TODAY, cells, standing
from tests.pdf.pages import texts

NUMBER, HOBBY = 3, 4


@pytest.fixture
def book(book_of):
    return book_of([*HEADER, "会員番号", "趣味"], [*TARO, "A1", "釣り"], [*TARO[:2], "見本 花子", "A2", ""])


def refusal(change, *arguments):
    with pytest.raises(Refusal) as raised:
        change(*arguments)
    return raised.value.code


def test_designs_and_senders_follow_a_new_name(book):
    element = {"text": "{{趣味}}は{ 趣味 }", "side": "back", "box": [9, 9, 80, 20], "when": {"趣味": ["*"]}}
    book.designs.update(1, {"element": [element]})
    book.senders.save("担当", {"sender_name": "{趣味}"})
    rename_column(book, HOBBY, "趣味", " 道楽 ")

    engine = book.tickets.engine(book.tickets.for_card())
    assert [texts(engine.pdf(engine.check(one).piece))[1] for one in book.people.each([1, 2])] == [
        "{趣味}は釣り",
        "",
    ]
    assert book.senders.all() == {"担当": {"sender_name": "{道楽}"}}
    assert refusal(remove_column, book, HOBBY, "道楽") == "book_column_in_design"
    assert refusal(rename_column, book, HOBBY, "道楽", "氏 名") == "book_column_name_taken"
    with pytest.raises(Conflict):
        rename_column(book, HOBBY, "趣味", "別")


def test_a_removed_column_is_gone_everywhere_until_that_is_undone(book, listed, tmp_path):
    book.settings.set("audience", Audience(who="column", column=HOBBY, value=""))
    remove_column(book, HOBBY, "趣味")

    export(book, [1], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == [
        ",".join([*HEADER, "会員番号"]),
        ",".join([*TARO, "A1"]),
    ]
    assert standing(book, 1) == "printed"
    assert select_audience(book, saved_audience(book), TODAY).chosen == 0
    with pytest.raises(Conflict):  # from a tab that still has the field
        book.people.edit(2, {HOBBY: "碁"}, {HOBBY: ""})
    book.add_list(Draft(listed([*HEADER, "趣味"], [*TARO, "碁"])))
    assert cells(book, 3)["趣味"] == "碁"
    for _ in range(2):
        book.journal.undo()
    assert cells(book, 1)["趣味"] == "釣り"


def test_a_column_by_which_people_opt_out_stays_as_it_is(book, listed):
    book.add_optouts("stop.csv", listed(["会員番号"], ["A2"]).read_bytes())

    assert refusal(rename_column, book, NUMBER, "会員番号", "整理") == "book_column_in_optouts"
    assert refusal(remove_column, book, NUMBER, "会員番号") == "book_column_in_optouts"
    remove_column(book, HOBBY, "趣味")
    assert standing(book, 2) == "opted_out"
