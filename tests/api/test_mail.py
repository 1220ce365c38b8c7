"""Whole jobs from a program."""

import pytest

import pluto
from tests.jobs import HANAKO, HEADER, TARO, people, run, write_list


def mappings(rows):
    return (dict(zip(HEADER, row, strict=True)) for row in rows)


def test_rows_from_a_generator_give_what_their_file_gives(tmp_path):
    source = write_list(tmp_path / "list.csv", people(50))
    for name, given in (("file", source), ("rows", mappings(people(50))), ("list", [source])):
        run(given, tmp_path / name, block_rows=20)
    for name in ("pages-0001.pdf", "cleaned.csv", "findings.csv"):
        assert len({(tmp_path / way / name).read_bytes() for way in ("file", "rows", "list")}) == 1


def test_no_key_is_lost_and_a_bad_row_costs_only_itself(tmp_path):
    taro, hanako = mappings([TARO, HANAKO])
    rows = [taro, {"備考": 'a,"b"\nc', **dict(reversed(hanako.items()))}, taro | {"氏名": "見本\x00\ud800"}]
    result = run(rows, tmp_path)
    assert result.column("status") == ["printed", "printed", "held"]
    assert (result.column("備考"), result.column("name")[1]) == (["", 'a,"b"\nc', ""], "見本 花子")


def test_no_rows_is_a_refusal_and_a_row_that_is_no_mapping_a_usage_error(tmp_path):
    assert pluto.typeset([], tmp_path / "none").status == "refused"
    for source in ([TARO], 7):
        with pytest.raises(pluto.UsageError, match="not a mapping"):
            pluto.typeset(source, tmp_path / "wrong")


def test_progress_counts_up_to_all_parts(tmp_path):
    calls = []
    pluto.check(
        mappings(people(60)), tmp_path, block_rows=20, workers=1, progress=lambda *call: calls.append(call)
    )
    assert [call for call in calls if call[0] == "check"] == [("check", done, 3) for done in (1, 2, 3)]
    assert calls[-1][1] == calls[-1][2]
