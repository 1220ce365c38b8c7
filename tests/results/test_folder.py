import json
import shutil

import pytest

from pluto.findings import UsageError
from pluto.results import OutputFolder, Summary
from pluto.results.manifest import MANIFEST, files_in


def make(out, *files, kind="mail"):
    with OutputFolder(out, []) as folder:
        for name in files:
            (folder.result / name).parent.mkdir(exist_ok=True)
            (folder.result / name).write_text(name)
        (folder.result / "summary.json").write_bytes(Summary(kind=kind).to_bytes())
        folder.publish()


def refuse(out):
    with OutputFolder(out, []) as folder:
        folder.publish_stopped(Summary(kind="mail", status="refused").to_bytes())


def names(folder):
    return {name for name in files_in(folder) if not name.endswith(MANIFEST)}


def test_an_earlier_result_is_replaced(tmp_path):
    make(tmp_path, "old.pdf", "pages/0001.webp")
    make(tmp_path, "new.pdf")
    assert {path.name for path in tmp_path.iterdir()} == {"new.pdf", "summary.json", MANIFEST}


def test_the_user_s_own_files_stay(tmp_path):
    make(tmp_path, "old.pdf", "pages/0001.webp")
    (tmp_path / "mine").mkdir()
    own = {"notes.txt", "pages/mine.png", "mine/old.pdf", "pages-0009.pdf"}
    for name in own:
        (tmp_path / name).write_text("mine")
    make(tmp_path, "new.pdf")
    assert names(tmp_path) == {"new.pdf", "summary.json", *own}


def test_every_edit_is_kept_through_later_runs(tmp_path):
    make(tmp_path, "review.xlsx", "old.pdf")
    for edit in ("review.xls1", "review.xls2"):  # as long as what Pluto wrote
        (tmp_path / "review.xlsx").write_text(edit)
        make(tmp_path, "review.xlsx")
    make(tmp_path)
    kept = {name: (tmp_path / name).read_text() for name in names(tmp_path) - {"summary.json"}}
    assert kept == {"previous/review.xlsx": "review.xls1", "previous/2/review.xlsx": "review.xls2"}


def test_no_file_of_a_reprint_stays_beside_a_newer_result(tmp_path):
    make(tmp_path)
    reprint = {"reprint-1-2.pdf", "reprint-1-2-backs.pdf", "reprint-1-2.csv"}
    for name in reprint:
        (tmp_path / name).write_text("old")
    make(tmp_path)
    assert names(tmp_path / "previous") == reprint


def test_what_has_the_name_of_a_new_file_is_moved_aside(tmp_path):
    make(tmp_path)
    for name in ("proof.pdf", "pages", "reprint-1-2.pdf"):
        (tmp_path / name).write_text("mine")
    make(tmp_path, "proof.pdf", "pages/0001.webp")
    assert names(tmp_path / "previous") == {"proof.pdf", "pages", "reprint-1-2.pdf"}
    assert (tmp_path / "proof.pdf").read_text() == "proof.pdf"


def test_a_file_saved_during_the_job_replaces_no_earlier_edit(tmp_path):
    make(tmp_path, "review.xlsx")
    (tmp_path / "review.xlsx").write_text("first")
    with OutputFolder(tmp_path, []) as folder:
        (tmp_path / "review.xlsx").write_text("second")
        (folder.result / "review.xlsx").touch()
        folder.publish()
    assert {file.read_text() for file in (tmp_path / "previous").rglob("*.xlsx")} == {"first", "second"}


def test_the_last_good_result_outlives_refusals(tmp_path):
    make(tmp_path, "old.pdf")
    refuse(tmp_path)
    refuse(tmp_path)
    assert names(tmp_path) == {"summary.json", "previous/old.pdf", "previous/summary.json"}
    make(tmp_path, "new.pdf")
    assert names(tmp_path / "previous") == {"old.pdf", "summary.json"}


def test_an_interrupted_job_leaves_the_earlier_result_whole_and_the_folder_usable(tmp_path):
    make(tmp_path, "old.pdf")
    (tmp_path / "notes.txt").touch()
    with pytest.raises(KeyboardInterrupt), OutputFolder(tmp_path, []):
        raise KeyboardInterrupt
    assert not (tmp_path / "summary.json").exists()
    make(tmp_path, "new.pdf")
    assert names(tmp_path) == {
        "new.pdf", "summary.json", "notes.txt", "previous/old.pdf", "previous/summary.json"
    }  # fmt: skip


def test_a_result_without_a_manifest_is_kept_whole(tmp_path):
    (tmp_path / "a.docx/pages").mkdir(parents=True)
    old = {"index.html", "a.docx/summary.json", "a.docx/pages/0001.webp"}
    for name in (*old, "a.docx/notes.txt"):
        (tmp_path / name).touch()
    summary = {"format": 1, "kind": "documents", "status": "done", "documents": [{"folder": "a.docx"}]}
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    make(tmp_path, kind="documents")
    assert names(tmp_path / "previous") == {"summary.json", *old}
    assert (tmp_path / "a.docx/notes.txt").exists()


def test_no_file_outside_the_folder_is_touched(tmp_path):
    out = tmp_path / "out"
    make(out, "pages/0001.webp")
    shutil.move(out / "pages", tmp_path / "pages")
    (out / "pages").symlink_to(tmp_path / "pages")
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["files"]["../pages/0001.webp"] = manifest["files"]["pages/0001.webp"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    make(out, "pages/0002.webp")
    assert names(tmp_path / "pages") == {"0001.webp"}


@pytest.mark.parametrize(
    ("name", "content"), [("notes.txt", ""), ("summary.json", '{"format": 1, "total": 3}')]
)
def test_any_other_folder_is_refused(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(UsageError, match="something other"):
        make(tmp_path, "new.pdf")
    assert names(tmp_path) == {name}


def test_an_input_in_the_folder_is_refused_even_through_a_link(tmp_path):
    make(tmp_path / "out", "cleaned.csv")
    (tmp_path / "link.csv").symlink_to(tmp_path / "out/cleaned.csv")
    for source in ("out/cleaned.csv", "link.csv"):
        with pytest.raises(UsageError, match="lies in the output folder"):
            OutputFolder(tmp_path / "out", [tmp_path / source])


def test_a_running_job_never_shows_the_earlier_summary_and_admits_no_other(tmp_path):
    make(tmp_path, "old.pdf")
    with OutputFolder(tmp_path, []):
        assert {path.name for path in tmp_path.iterdir()} == {".pluto-unfinished", "previous"}
        with pytest.raises(UsageError, match="Another job"):
            make(tmp_path)


def test_a_usage_error_leaves_things_as_they_were(tmp_path):
    make(tmp_path / "earlier", "old.pdf", "pages/0001.webp")
    before = sorted(tmp_path.rglob("*"))
    for out in ("earlier", "new"):
        with pytest.raises(UsageError), OutputFolder(tmp_path / out, []):
            raise UsageError("option_unknown", key="x")
    assert sorted(tmp_path.rglob("*")) == before
