"""The mail pipeline from end to end."""

import os
import random
import subprocess
from itertools import chain, pairwise

import pypdfium2
import pytest

import pluto
from pluto.mail import MAIL, MailContext, Ticket
from pluto.pdf import Press
from pluto.pipeline import FolderStore, Job, Once
from tests.jobs import HANAKO, HEADER, TARO, Result, page_texts, people, read_csv, run, typeset, write_list

HELD = ("154-0023", "東京都世田谷区若林5-5-5", "架空 \U0010fffd")
UNTIDY = [
    *people(40),
    HELD,
    TARO,
    ("", "世田谷区若林一丁目2番3号", "架空　太郎"),
    ("950045", "北海道士別市東丘1-2 架空荘1F ※置き配希望", "𠮷田 髙﨑"),
    *people(25, seed=2),
]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_every_row_is_accounted_for_and_on_the_page_that_its_line_names(tmp_path):
    result = typeset(tmp_path, UNTIDY, pages_per_file=16, block_rows=7, dedupe=True, barcode=True)
    pages = result.pages()
    printed = [row for row in result.rows if row["status"] == "printed"]
    assert result.column("row") == [str(row) for row in range(2, len(UNTIDY) + 2)]
    assert [row["piece"] for row in printed] == [str(piece) for piece in range(1, len(printed) + 1)]
    assert [len(texts) for texts in pages.values()][:-1] == [16] * (len(printed) // 16)
    assert sum(map(len, pages.values())) == len(printed)
    for row in printed:
        text = pages[row["file"]][int(row["page"]) - 1]
        assert row["name"].replace(" ", "") in text
        assert row["postal_code"].replace("-", "") in text
    for status in ("printed", "held", "excluded"):
        assert result.summary[status] == result.column("status").count(status) > 0
    assert result.summary["rows"] == len(UNTIDY)


@pytest.mark.parametrize("options", [{}, {"presort": True, "bundle_min": 5, "bundle_max": 9, "dedupe": True}])
def test_files_depend_on_neither_workers_nor_block_size(tmp_path, options):
    source = write_list(tmp_path / "list.csv", UNTIDY)
    results = []
    for workers, block_rows in [(1, 10_000), (2, 1), (3, 11)]:
        out = tmp_path / f"out-{workers}"
        pluto.typeset(
            source, out, workers=workers, block_rows=block_rows, pages_per_file=20, barcode=True, **options
        )
        results.append(contents(out))
    assert results[0] == results[1] == results[2]
    assert {"pages-0004.pdf", "cleaned.csv", "findings.csv", "review.xlsx", "report.html"} <= results[
        0
    ].keys()


def varied(count):
    """Rows for both of layout's paths, with some characters that only one row has."""
    rng = random.Random(5)
    odd = ["", "", "", "ＡＢ", "ab", "𠮷", "葛\U000e0100", "1F", "12", "ー", "\U0001f600", "(仮)", "～"]
    for number, (code, address, name) in enumerate(people(count)):
        rare = chr(0x6728 + number) if number % 17 == 0 else ""
        yield (
            code,
            f"{address} 架空{rng.choice(odd)}荘{rare}{rng.choice(odd)}",
            name + rng.choice(odd[:7]) + rare,
        )


@pytest.mark.parametrize("direction", ["vertical", "horizontal"])
def test_a_long_file_with_the_whole_jobs_glyphs_looks_like_short_ones(tmp_path, direction):
    def pictures(result):
        for name in result.summary["files"]:
            with pypdfium2.PdfDocument(result.folder / name) as document:
                yield from (hash(bytes(page.render(0.5, grayscale=True).buffer)) for page in document)

    source, options = (
        write_list(tmp_path / "list.csv", varied(330)),
        {"direction": direction, "numbered": True},
    )
    long = run(source, tmp_path / "long", pages_per_file=170, **options)
    other = run(source, tmp_path / "other", pages_per_file=170, workers=3, block_rows=23, **options)
    short = run(source, tmp_path / "short", pages_per_file=40, **options)
    assert contents(long.folder) == contents(other.folder)
    assert list(pictures(long)) == list(pictures(short))
    texts = long.pages()
    assert [*chain(*texts.values())] == [*chain(*short.pages().values())]
    last_only = chr(0x6728 + 323)
    assert last_only not in "".join(texts["pages-0001.pdf"])
    assert f"<{ord(last_only):04x}>\n".encode() in (long.folder / "pages-0001.pdf").read_bytes()


def test_running_every_stage_twice_and_backwards_changes_nothing(tmp_path):
    source, options = write_list(tmp_path / "list.csv", UNTIDY), {"block_rows": 9, "pages_per_file": 30}
    stores = (FolderStore(tmp_path / name) for name in ("", "work", "twice"))
    job = Job("twice", source.name, Ticket(**options), MailContext(), *stores)
    for stage in MAIL.stages:
        if isinstance(stage, Once):
            parts = [*stage.run(job), *stage.run(job)]
        else:
            for part in reversed(parts):
                stage.run(job, part)
    assert contents(tmp_path / "twice") == contents(run(source, tmp_path / "once", **options).folder)


def test_forked_workers_keep_the_jobs_press_for_all_their_tasks(tmp_path, monkeypatch):
    def noted_press(*arguments):
        with (tmp_path / "builders").open("a") as file:
            print(os.getpid(), file=file)
        return Press(*arguments)

    monkeypatch.setattr("pluto.mail.job.Press", noted_press)
    result = typeset(tmp_path, people(60), workers=2, block_rows=10, pages_per_file=10)
    assert len(result.summary["files"]) == 6
    assert (tmp_path / "builders").read_text().split() == [str(os.getpid())]


def test_pdfs_are_clean(tmp_path, program):
    result = typeset(tmp_path, UNTIDY, barcode=True)
    assert subprocess.run([program("qpdf"), "--check", result.folder / "pages-0001.pdf"]).returncode == 0


def test_check_gives_the_same_statuses_and_no_pdf(tmp_path):
    printed = typeset(tmp_path, UNTIDY)
    checked = run(tmp_path / "list.csv", tmp_path / "checked", pluto.check)
    assert checked.column("status") == printed.column("status")
    assert checked.findings == printed.findings
    assert not list(checked.folder.glob("*.pdf"))
    assert set(checked.column("file")) == {""}


def test_the_files_have_the_promised_form(tmp_path):
    result = typeset(tmp_path, [("A-1", *TARO), (), ("=1+1", *HELD)], ("顧客ID", *HEADER))
    lines = (result.folder / "cleaned.csv").read_bytes().decode().split("\r\n")
    assert lines[0] == (
        "\ufeffrow,status,piece,file,page,postal_code,line1,line2,remarks,"
        "company,department,title,name,honorific,barcode,顧客ID"
    )
    assert (
        lines[1]
        == "2,printed,1,pages-0001.pdf,1,154-0023,東京都世田谷区若林1-2-3,,,,,,架空 太郎,様,15400231-2-3,A-1"
    )
    assert lines[2].startswith("4,held,,,,154-0023,東京都世田谷区若林5-5-5,")
    assert lines[2].endswith(",'=1+1")
    assert list(result.findings[0]) == ["row", "level", "code", "message", "found", "suggested"]
    assert (result.findings[0]["row"], result.findings[0]["level"]) == ("4", "error")
    assert result.summary.items() >= {"format": 1, "kind": "mail", "status": "done"}.items()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_encodings_give_one_result(tmp_path, encoding):
    rows = [TARO, (*HANAKO[:2], "髙﨑 花子")]
    saved = run(write_list(tmp_path / "saved.csv", rows, encoding=encoding), tmp_path / "saved")
    assert saved.rows == typeset(tmp_path, rows).rows


def test_a_list_with_nothing_to_print_makes_no_pdf(tmp_path):
    result = typeset(tmp_path, [HELD], presort=True, proof=True)
    assert (result.summary["status"], result.summary["held"], result.summary["files"]) == ("done", 1, [])


def test_an_unreadable_list_is_refused_in_the_summary(tmp_path):
    (tmp_path / "list.csv").write_bytes(bytes(range(256)))
    summary = pluto.typeset(tmp_path / "list.csv", tmp_path / "out", lang="en")
    assert summary.status == "refused"
    assert Result(tmp_path / "out").summary["code"] == summary.code
    assert {path.name for path in (tmp_path / "out").glob("[!.]*")} == {"summary.json", "report.html"}
    assert (summary.rows, summary.printed, summary.held, summary.excluded) == (0, 0, 0, 0)


def test_a_lot_that_became_a_date_is_reported_once(tmp_path):
    result = typeset(tmp_path, [(TARO[0], "東京都世田谷区若林2001/2/3", TARO[2])])
    assert [(one["code"], one["suggested"]) for one in result.findings] == [("lot_is_date", "'1-2-3")]


def test_a_wrong_option_raises(tmp_path):
    with pytest.raises(pluto.UsageError, match="Did you mean barcode"):
        typeset(tmp_path, [TARO], barcodes=True)


def test_a_slipped_code_column_warns_about_the_whole_list(tmp_path):
    rows = list(people(30))
    slipped = rows[:5] + [(before[0], *row[1:]) for before, row in pairwise(rows[4:])]
    result = typeset(tmp_path, slipped, block_rows=4)
    assert int(result.found("postal_codes_slipped")[""]) >= 7
    assert "" in result.found("most_rows_fail")


def test_a_list_without_codes_is_not_taken_for_a_broken_one(tmp_path):
    result = typeset(tmp_path, [row[1:] for row in people(10)], HEADER[1:])
    assert result.summary["list_warnings"] == []
    assert result.summary["printed"] == 10


def test_the_proof_has_the_extreme_cases(tmp_path):
    long_name = (*HANAKO[:2], "寿限無寿限無 五劫之擦切")
    long_line = (TARO[0], TARO[1] + " 架空グランドタワーレジデンスイーストウイング1203号室", "見本 長屋")
    result = typeset(tmp_path, [*people(20), long_name, long_line], proof=True, block_rows=5)
    proof = page_texts(result.folder / "proof.pdf")
    assert len(proof) <= 6
    assert all(any(name in text for text in proof) for name in ("架空春春春", "五劫之擦切", "見本長屋"))
    assert all("校正見本" in text and "PROOF" in text for text in proof)
    assert any("22行目" in text and "五劫之擦切" in text for text in proof)
    assert not any("校正" in text for text in result.pages()["pages-0001.pdf"])


def test_a_presorted_proof_shows_the_real_running_number(tmp_path):
    result = typeset(tmp_path, [TARO, HANAKO], proof=True, presort=True)
    assert result.column("piece") == ["2", "1"]
    assert "000002" in page_texts(result.folder / "proof.pdf")[0]


def test_cleaned_csv_is_a_list_that_changes_no_further(tmp_path):
    first = typeset(tmp_path, [(*row, "memo") for row in UNTIDY], (*HEADER, "備考"), dedupe=True)
    second = run(first.folder / "cleaned.csv", tmp_path / "second")
    assert read_csv(second.folder / "cleaned.csv") == first.rows
