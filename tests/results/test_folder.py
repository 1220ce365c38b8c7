import pytest

from pluto.findings import UsageError
from pluto.results import OutputFolder, Summary


def make(out, name):
    with OutputFolder(out, []) as folder:
        (folder.result / name).touch()
        (folder.result / "summary.json").write_bytes(Summary(kind="mail").to_bytes())
        folder.publish()


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_an_earlier_result_is_replaced(tmp_path):
    make(tmp_path, "old.pdf")
    make(tmp_path, "new.pdf")
    assert names(tmp_path) == ["new.pdf", "summary.json"]


@pytest.mark.parametrize(
    ("name", "content"), [("notes.txt", ""), ("summary.json", '{"format": 1, "total": 3}')]
)
def test_any_other_folder_is_refused(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(UsageError, match="something other"):
        make(tmp_path, "new.pdf")
    assert names(tmp_path) == [name]


def test_an_input_in_the_folder_is_refused_even_through_a_link(tmp_path):
    make(tmp_path / "out", "cleaned.csv")
    (tmp_path / "link.csv").symlink_to(tmp_path / "out/cleaned.csv")
    for source in ("out/cleaned.csv", "link.csv"):
        with pytest.raises(UsageError, match="lies in the output folder"):
            OutputFolder(tmp_path / "out", [tmp_path / source])


def test_a_running_job_never_shows_the_earlier_summary(tmp_path):
    make(tmp_path, "old.pdf")
    with OutputFolder(tmp_path, []):
        assert names(tmp_path) == [".pluto-unfinished"]


def test_a_usage_error_leaves_things_as_they_were(tmp_path):
    make(tmp_path / "earlier", "old.pdf")
    for out in ("earlier", "new"):
        with pytest.raises(UsageError), OutputFolder(tmp_path / out, []):
            raise UsageError("option_unknown", key="x")
    assert names(tmp_path) == ["earlier"]
    assert names(tmp_path / "earlier") == ["old.pdf", "summary.json"]
