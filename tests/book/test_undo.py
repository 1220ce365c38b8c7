import random

import pytest

from pluto.book import Book, Conflict, Draft
from pluto.book.column_edits import remove_column, rename_column
from pluto.book.history import MARKS, Mailing
from pluto.book.undo import TABLES
from tests.book.conftest import HEADER, TARO, cells, edit

DERIVED = ("checks", "findings")


def content(book):
    book.checks.refresh()
    return {
        table: sorted(book.database.rows(f"SELECT * FROM {table}"), key=repr) for table in (*TABLES, *DERIVED)
    }


def changes(book, dice, other_list):
    ids = book.people.ids()
    one, some, design = dice.choice(ids), dice.sample(ids, 3), book.designs.current().id
    text = dice.choice(["", "架空 太郎", "154-0023", "東京都世田谷区若林1-2-3", '"\0=𠮷\n'])
    columns = book.settings.columns
    spare = [at for at in columns.in_form_order() if columns.can_go(at) and columns.names[at] != "会員"]
    column, cause = dice.choice(columns.in_form_order()), dice.choice(book.review.causes()).code
    return [
        lambda: book.people.edit(
            one, {column: text}, dict(enumerate(book.people.get(one).cells)), run=str(one)
        ),
        lambda: book.people.add(),
        lambda: book.people.delete([one]),
        lambda: book.people.fill(some, column, text),
        lambda: book.people.tick(some, dice.random() < 0.7),
        lambda: book.people.set_off(some[:1], dice.random() < 0.5),
        lambda: book.history.mark(some, 2026, dice.choice(MARKS), dice.random() < 0.7),
        lambda: book.history.record(Mailing(str(dice.random()), "年賀", 2027, 3), some),
        lambda: book.review.accept(cause, book.review.people_with(cause)),
        lambda: book.review.merge(*book.people.each(some[:2]), as_joint=dice.random() < 0.5),
        lambda: book.designs.add("別", {"paper": "naga3"}),
        lambda: book.designs.update(design, {"font": dice.choice(["gothic", None])}),
        lambda: book.designs.adjust(design, one, {"name": {"x": dice.randrange(3)}}),
        lambda: book.senders.save(dice.choice("ab"), {"sender_name": text}),
        lambda: book.printers.save("a", {"offset_x": dice.random()}),
        lambda: book.files.add("a.png", dice.randbytes(4)),
        lambda: book.files.remove("a.png"),
        lambda: book.add_optouts("stop.csv", other_list.read_bytes()),
        lambda: book.tickets.set_options({"honorific": dice.choice(["殿", None])}),
        lambda: book.settings.add_column("列"),
        lambda: rename_column(book, 0, columns.names[0], f"名 {dice.random()}"),
        lambda: [remove_column(book, at, columns.names[at]) for at in spare[:1]],
        lambda: book.add_list(Draft(other_list)),
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_random_changes_undo_to_the_start_and_redo_to_the_end(sample, listed, seed):
    dice, other_list = random.Random(seed), listed([*HEADER, "会員"], [*TARO, "A1"])
    start = content(sample)
    for turn in dice.sample(range(46), 46):
        changes(sample, dice, other_list)[turn % 23]()
        if dice.random() < 0.15:
            sample.journal.undo()
        sample.checks.refresh()
    sample.people.add()
    end = content(sample)
    assert end != start

    while sample.journal.undo():
        pass
    assert content(sample) == start
    while sample.journal.redo():
        pass
    assert content(sample) == end
    assert all(sample.files.read(name) for name in sample.files.names())


def test_typing_in_one_field_is_one_step_that_outlives_the_program(book_of):
    book = book_of(HEADER, TARO)
    for was, text in [("架空 太郎", "架"), ("架", "架空 次"), ("架空 次", "架空 次郎")]:
        book.people.edit(1, {2: text}, {2: was}, run="name of 1")
    again = Book(book.path)

    assert again.journal.undo().label == "edit"
    assert cells(again, 1)["氏名"] == "架空 太郎"
    assert again.journal.undo() is None
    again.close()


def test_a_change_that_changes_nothing_keeps_what_can_be_redone(book_of):
    book = book_of(HEADER, TARO)
    edit(book, 1, 氏名="架空 次郎")
    book.journal.undo()
    edit(book, 1, 氏名="架空 太郎")

    assert book.journal.redo()


def test_two_writers_never_overwrite_each_other(book_of, opened):
    one = book_of(HEADER, TARO)
    two, seen = opened(one.path), one.journal.revision
    edit(one, 1, 住所="東京都世田谷区若林4-5-6")
    own_step = one.journal.to_undo()
    two.people.edit(1, {2: "架空 次郎"}, {2: "架空 太郎"})

    with pytest.raises(Conflict):
        one.people.edit(1, {2: "架空 三郎"}, {2: "架空 太郎"})
    with pytest.raises(Conflict):
        one.journal.undo(own_step)
    assert one.journal.revision == seen + 2
    assert one.people.get(1).cells[1:3] == ["東京都世田谷区若林4-5-6", "架空 次郎"]


def test_the_number_of_a_deleted_person_is_never_given_again(book_of):
    book = book_of(HEADER, TARO)
    gone = book.people.add()
    book.journal.undo()

    assert book.people.add() != gone
    with pytest.raises(Conflict):
        book.people.edit(gone, {2: "架空 次郎"}, {2: ""})
