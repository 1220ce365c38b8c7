import pytest

from pluto.book.audience import Audience, mourners_in, select_audience
from tests.book.conftest import TODAY, edit, standing


def chosen(book, **choice):
    book.checks.refresh()
    selection = select_audience(book, Audience(**choice), TODAY)
    assert selection.chosen == len(selection.printed) + selection.others.total()
    return selection


def test_mourning_leaves_a_person_out_of_that_years_greeting_alone(sample):
    assert chosen(sample).others == {"held": 2, "mourning": 1}
    assert 5 in chosen(sample, year=2028, year_set=TODAY).printed
    assert 5 in chosen(sample, year=2027, year_set=TODAY, greeting=False, greeting_design=1).printed
    assert chosen(sample, year=2026, year_set=TODAY.replace(year=2025)).year == 2027


def test_a_plain_card_marked_for_new_year_is_a_greeting_and_mourners_in_one_are_counted(sample):
    sample.designs.update(1, {"paper": "hagaki"})
    assert [mourners_in(sample, chosen(sample), TODAY.replace(month=month)) for month in (10, 12)] == [0, 1]
    sample.designs.update(1, {"marks": ["年賀"]})
    assert 5 not in chosen(sample).printed
    assert mourners_in(sample, chosen(sample, year=2026, year_set=TODAY), TODAY) == 1
    assert mourners_in(sample, chosen(sample, greeting_design=1), TODAY) == 1
    assert chosen(sample, greeting_design=1).year == 2027  # whether or not 喪中 is left out


def test_returned_mail_holds_until_the_address_is_another(sample):
    sample.history.mark([1], 2025, "returned")
    assert chosen(sample).others["returned"] == 1
    edit(sample, 1, 住所="世田谷区若林一丁目2番3号")
    assert standing(sample, 1) == "returned"
    edit(sample, 1, 住所="世田谷区若林4-5-6")
    assert 1 in chosen(sample).printed


@pytest.mark.parametrize(
    ("choice", "count"),
    [({"who": "history"}, 18), ({"who": "history", "past": "either"}, 21), ({"who": "column", "value": "恩師"}, 3),
     ({"who": "ticked"}, 0)],
)  # fmt: skip
def test_who_is_chosen(sample, choice, count):
    assert chosen(sample, **choice).chosen == count


def test_duplicates_are_left_out_only_among_the_chosen(sample):
    sample.tickets.set_options({"dedupe": True})
    sample.people.tick([17], True)

    assert 17 not in chosen(sample).printed
    assert chosen(sample, who="ticked").printed == [17]
