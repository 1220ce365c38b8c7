import pytest

import pluto
from pluto.mail.stages import split
from tests.jobs import HANAKO, TARO, people, write_list


@pytest.mark.parametrize("changed", ["list.csv", "stop.csv"])
def test_an_input_that_is_saved_again_while_it_is_read_is_refused(tmp_path, monkeypatch, changed):
    source, stop = write_list(tmp_path / "list.csv", people(50)), write_list(tmp_path / "stop.csv", [TARO])
    module = __import__(split.__module__, fromlist=["save"])
    save = module.save

    def save_and_edit(store, key, value):
        if key == "rows/0001":
            write_list(tmp_path / changed, [HANAKO] * 50)
        save(store, key, value)

    monkeypatch.setattr(module, "save", save_and_edit)
    summary = pluto.typeset(source, tmp_path / "out", suppress=stop, block_rows=5, workers=1)
    assert (summary.status, summary.code, summary.printed, summary.files) == (
        "refused",
        "input_changed",
        0,
        [],
    )
    assert changed in summary.message
