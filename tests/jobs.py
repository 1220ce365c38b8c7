"""Runs mail jobs for tests, and reads their results the way a customer's script would."""

import csv
import json
import random
import subprocess
import sys
from pathlib import Path

import pypdfium2
from click.testing import CliRunner

import pluto
from pluto.cli.main import pluto as commands

HEADER = ("郵便番号", "住所", "氏名")
TOWNS = [
    ("154-0023", "東京都世田谷区若林"),
    ("154-0024", "東京都世田谷区三軒茶屋"),
    ("104-0061", "東京都中央区銀座"),
    ("102-0082", "東京都千代田区一番町"),
    ("810-0001", "福岡県福岡市中央区天神"),
    ("900-0015", "沖縄県那覇市久茂地"),
]
TARO = ("154-0023", "東京都世田谷区若林1-2-3", "架空 太郎")
HANAKO = ("104-0061", "東京都中央区銀座4-5-6", "見本 花子")
GIVEN = "春夏秋冬松竹梅桜花鳥"


def people(count, seed=1):
    """Rows that all differ, in address and in name."""
    rng = random.Random(seed)
    for number in range(count):
        code, town = rng.choice(TOWNS)
        given = "".join(GIVEN[int(digit)] for digit in f"{number:03}")
        yield code, f"{town}{rng.randint(1, 2)}-{number // 30 + 1}-{number % 30 + 1}", f"架空 {given}"


def write_list(path, rows, header=HEADER, encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def page_texts(path):
    with pypdfium2.PdfDocument(path) as document:
        return ["".join(page.get_textpage().get_text_range().split()) for page in document]


def command(*words, **popen):
    return subprocess.run(
        [sys.executable, "-m", "pluto", *map(str, words)], capture_output=True, text=True, **popen
    )


def command_in_process(*words):
    """Saves a second of imports, where the process itself is not what is tested."""
    done = CliRunner().invoke(commands, list(map(str, words)), catch_exceptions=False)
    return subprocess.CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


class Result:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.summary = json.loads((self.folder / "summary.json").read_text("utf-8"))

    @property
    def rows(self):
        return read_csv(self.folder / "cleaned.csv")

    @property
    def findings(self):
        return read_csv(self.folder / "findings.csv")

    def column(self, name):
        return [row[name] for row in self.rows]

    def found(self, code):
        """Row → what was found, for the findings with this code."""
        return {finding["row"]: finding["found"] for finding in self.findings if finding["code"] == code}

    def pages(self):
        return {name: page_texts(self.folder / name) for name in self.summary["files"]}


def run(source, out, function=pluto.typeset, **options):
    function(source, out, **{"workers": 1} | options)
    return Result(out)


def typeset(folder, rows, header=HEADER, **options):
    return run(write_list(folder / "list.csv", rows, header), folder / "out", **options)
