"""Whole jobs in which each row has its own text, picture and back."""

import json
import re
from pathlib import Path

import openpyxl
import pikepdf
import pytest
from PIL import Image

import pluto
from pluto.layout.geometry import Box
from tests.jobs import HANAKO, HEADER, TARO, command_in_process, page_texts, people, run, typeset, write_list
from tests.pdf.pages import characters, ink, render

EXAMPLES = Path(__file__).parents[2] / "examples"
GREETING = {"side": "back", "box": [10, 20, 80, 20], "text": "{氏名}さま"}


def names_by_cell(path, page, columns, mirrored=False):
    """The given name in each cell of a sheet of four, where the back is seen from behind."""
    found = {}
    for character, box in characters(path.read_bytes(), page):
        if character in "春夏秋冬松竹梅桜花鳥":
            column = int(box.centre[0] > columns[0] / 2) ^ mirrored
            key = column, box.centre[1] > columns[1] / 2
            found[key] = found.get(key, "") + character
    return found


@pytest.mark.parametrize("backs", ["duplex", "separate"])
def test_backs_stay_with_their_fronts_through_presort_imposition_splitting_and_reprint(tmp_path, backs):
    options = {"presort": True, "bundle_min": 2, "n_up": 4, "press_sheet": "220x320", "pages_per_file": 4}
    result = typeset(tmp_path, people(30), element=[GREETING], backs=backs, block_rows=7, **options)
    assert (
        command_in_process("reprint", result.folder, "3-6,20", "-o", result.folder / "again.pdf").returncode
        == 0
    )
    pairs = zip(
        [*result.summary["files"], "again.pdf"],
        [*result.summary.get("back_files", ()), "again-backs.pdf"],
        strict=False,
    )
    if backs == "duplex":
        pairs = [(name, name) for name in (*result.summary["files"], "again.pdf")]
    seen, step = [], 2 if backs == "duplex" else 1
    for fronts, behind in pairs:
        for page in range(0, len(page_texts(result.folder / fronts)), step):
            front = names_by_cell(result.folder / fronts, page, (220, 320))
            assert names_by_cell(result.folder / behind, page + step - 1, (220, 320), mirrored=True) == front
            seen += front.values()
    assert len(result.summary["files"]) > 1
    assert (len(seen), len(set(seen))) == (35, 30)


def test_a_file_of_the_first_record_format_is_reprinted_with_its_back(tmp_path):
    Image.new("L", (1000, 1480), 90).save(tmp_path / "back.png")
    folder = typeset(tmp_path, [TARO, HANAKO], back=tmp_path / "back.png").folder
    with pikepdf.open(
        folder / "pages-0001.pdf", allow_overwriting_input=True, inherit_page_attributes=False
    ) as pdf:
        record = json.loads(pdf.Root.PlutoPieces.read_bytes())
        del record["sides"], record["sheet"]["back_offset"]
        pdf.Root.PlutoPieces.write(json.dumps(record | {"format": 1}).encode())
        for page in pdf.pages[1::2]:
            page.Contents.write(b"q\n1 0 0 1 0 419.528 cm\n/K Do\nQ\n")
        pdf.save()
    assert command_in_process("reprint", folder, "2").returncode == 0
    assert "見本花子" in page_texts(folder / "reprint-2-2.pdf")[0]
    assert ink(render((folder / "reprint-2-2.pdf").read_bytes(), page=1)) == pytest.approx(
        (0, 0, 100, 148), abs=0.2
    )


@pytest.fixture
def photos(tmp_path):
    """A job's folder with pictures, and one that lies outside it."""
    (tmp_path / "job/photos").mkdir(parents=True)
    Image.new("L", (400, 400), 0).save(tmp_path / "secret.png")
    Image.new("L", (400, 200), 10).save(tmp_path / "job/photos/wide.png")
    Image.new("L", (400, 200), 10).save(tmp_path / "job/photos/copy.png")
    Image.new("RGB", (200, 400), 20).save(tmp_path / "job/photos/tall.jpg")
    Image.new("L", (20, 20), 30).save(tmp_path / "job/photos/small.png")
    (tmp_path / "job/photos/broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    (tmp_path / "job/photos/link.png").symlink_to(tmp_path / "secret.png")
    (tmp_path / "job/job.toml").write_text(
        '[[element]]\nside = "back"\nbox = [10, 10, 40, 40]\nimage = "photos/{写真}"\n', "utf-8"
    )

    def job(*cells, **options):
        rows = [(*person, cell) for person, cell in zip(people(len(cells)), cells, strict=True)]
        source = write_list(tmp_path / "job/list.csv", rows, (*HEADER, "写真"))
        return run(source, tmp_path / "out", ticket=tmp_path / "job/job.toml", **options)

    return job


def test_each_row_has_its_picture_and_each_picture_is_stored_once(photos):
    result = photos(*["wide.png", "tall.jpg", "copy.png", ".\\wide.png"] * 5, workers=2, block_rows=6)
    pdf = (result.folder / "pages-0001.pdf").read_bytes()
    assert pdf.count(b"/Subtype/Image") == 2
    assert ink(render(pdf, page=1)) == pytest.approx((10, 20, 40, 20), abs=0.2)
    assert ink(render(pdf, "poppler", page=3)) == pytest.approx((20, 10, 20, 40), abs=0.2)
    assert command_in_process("reprint", result.folder, "2").returncode == 0
    assert len(re.findall(rb"/Subtype ?/Image", (result.folder / "reprint-2-2.pdf").read_bytes())) == 1


def test_a_picture_that_is_missing_broken_or_elsewhere_holds_only_its_row(photos, tmp_path):
    cells = {
        "wide.png": None,
        "SMALL.Png": "picture_coarse",  # as on Windows
        "gone.png": "picture_missing",
        ".": "picture_missing",
        "x" * 300: "picture_unusable",
        "": "field_needed",
        "broken.png": "picture_unusable",
        "../../secret.png": "picture_not_allowed",
        "..\\..\\secret.png": "picture_not_allowed",
        "LINK.png": "picture_not_allowed",
    }
    result = photos(*cells)
    assert [finding["code"] for finding in result.findings if finding["row"]] == list(cells.values())[1:]
    assert result.column("status") == ["printed"] * 2 + ["held"] * 8
    assert str(tmp_path) not in (result.folder / "findings.csv").read_text("utf-8")


def test_without_a_ticket_a_cell_stays_in_the_folder_of_its_template(photos, tmp_path):
    typesetter = pluto.Typesetter(logo=tmp_path / "job/photos/{写真}")
    row = dict(zip(HEADER, TARO, strict=True))
    assert typesetter.render(row | {"写真": "wide.png"}).status == "printed"
    assert typesetter.render(row | {"写真": "../../secret.png"}).findings[0].code == "picture_not_allowed"


def test_a_picture_can_cover_its_box(tmp_path):
    Image.new("L", (1000, 500)).save(tmp_path / "wide.png")
    element = {"side": "back", "box": [10, 10, 40, 40], "image": tmp_path / "wide.png", "fit": "cover"}
    pdf = (typeset(tmp_path, [TARO], element=[element]).folder / "pages-0001.pdf").read_bytes()
    assert ink(render(pdf, page=1)) == pytest.approx(Box(10, 10, 40, 40), abs=0.2)


def test_a_file_whose_own_name_has_braces_is_still_that_file(tmp_path):
    (tmp_path / "{a}").mkdir()
    Image.new("L", (1000, 1480)).save(tmp_path / "{a}/back{1}.png")
    assert typeset(tmp_path, [TARO], back=tmp_path / "{a}/back{1}.png").column("status") == ["printed"]


def test_an_element_that_names_no_column_of_the_list_stops_the_job(tmp_path):
    with pytest.raises(pluto.UsageError, match="区分"):
        typeset(tmp_path, [TARO], element=[GREETING | {"when": {"区分": "金"}}])


def test_a_corrected_name_is_corrected_on_the_back_too(tmp_path):
    first = typeset(tmp_path, [(*TARO[:2], "?空 太郎")], element=[GREETING])
    book = openpyxl.load_workbook(first.folder / "review.xlsx")
    for cell in (cell for row in book.active.iter_rows() for cell in row if cell.value == "?空 太郎"):
        cell.value = "架空 太郎"
    book.save(tmp_path / "fixed.xlsx")
    second = run(
        tmp_path / "list.csv", tmp_path / "again", element=[GREETING], corrections=tmp_path / "fixed.xlsx"
    )
    assert second.pages()["pages-0001.pdf"][1] == "架空太郎さま"


@pytest.mark.parametrize(
    ("name", "words"), [("nenga", "謹賀新年"), ("campaign", "ただいま12,400ポイントです。")]
)
def test_the_examples_print_without_a_finding(tmp_path, name, words):
    result = run(EXAMPLES / name / "list.csv", tmp_path, ticket=EXAMPLES / name / "job.toml")
    assert (result.summary["printed"], result.findings) == (3, [])
    assert words in result.pages()["pages-0001.pdf"][1]
