"""Every known export format gives the right cards, in any column order and after a round through cleaned.csv."""

import random
import tomllib
from pathlib import Path

import pytest

from pluto.findings import Level
from tests.mail.lists.reading import card, filled, go_round, line, read

FORMATS = tomllib.loads(Path(__file__).with_name("formats.toml").read_text("utf-8"))
each_format = pytest.mark.parametrize("export", FORMATS.values(), ids=FORMATS)


def read_export(folder, export, header=None, above=()):
    header = header or export["header"]
    rows = [filled(header, values) for _, values in export["rows"]]
    return read(folder, *above, header, *rows, encoding=export["encoding"])


def cards(result):
    return ["" if recipient.excluded else card(recipient) for recipient in result.recipients]


def expected(export):
    return [printed for printed, _ in export["rows"]]


@each_format
def test_the_right_card_without_a_warning(tmp_path, export):
    result = read_export(tmp_path, export)
    assert cards(result) == expected(export)
    assert [
        f for r in result.recipients if not r.excluded for f in r.findings if f.level > Level.NOTICE
    ] == []
    assert set(result.codes) <= {"name_order_unknown", "column_not_printed"}


@each_format
@pytest.mark.parametrize("seed", range(3))
def test_any_column_order(tmp_path, export, seed):
    names = export["header"].split(",")
    random.Random(seed).shuffle(names)
    assert cards(read_export(tmp_path, export, ",".join(names))) == expected(export)


@each_format
def test_seven_lines_of_notes_above_the_header(tmp_path, export):
    notes = ["名刺データ", "出力日,2026/12/01", "", "※氏名、住所は参考です", "会社名,見本商会", "", "以下"]
    result = read_export(tmp_path, export, above=notes)
    assert cards(result) == expected(export)
    assert result.numbers[0] == 9


@each_format
def test_cleaned_file_gives_the_same_cards_and_no_more_columns(tmp_path, export):
    first = read_export(tmp_path, export)
    second = go_round(tmp_path, first)
    third = go_round(tmp_path, second)
    assert [text.replace("|", "") for text in cards(third)] == [
        text.replace("|", "") for text in expected(export)
    ]
    assert third.mapping.other_names == first.mapping.other_names


def test_header_cells_with_instructions(tmp_path):
    export = FORMATS["Yamato B2"]
    header = line(f"{name}\n全角/半角 16文字\n※カナ・電話番号は不可" for name in export["header"].split(","))
    result = read(tmp_path, header, filled(export["header"], export["rows"][0][1]))
    assert cards(result) == expected(export)
    assert result.numbers == [2]


@pytest.mark.parametrize("header", ["Address 1 - Formatted", "address_1_formatted"])
@pytest.mark.parametrize(
    "formatted",
    [
        "〒154-0023\n東京都世田谷区若林1-2-3\n架空荘203\n日本",
        "日本\n〒154-0023\n東京都世田谷区若林1-2-3\n架空荘203",
        "若林1-2-3\n架空荘203\n世田谷区, 東京都 154-0023\nJP",
        "架空荘203\n若林1-2-3\n世田谷区\n東京都\n154-0023\nJapan",
    ],
)
def test_a_google_row_with_only_a_formatted_address(tmp_path, header, formatted):
    names = ["Name", header, header.replace("ormatted", "").rstrip("Ff") + "Street"]
    one = read(tmp_path, line(names), line(["架空 太郎", formatted, ""])).only
    assert (one.postal_code.lstrip("〒"), "".join(one.address)) == (
        "154-0023",
        "東京都世田谷区若林1-2-3架空荘203",
    )
