"""Measures the reading of lists and the selection, in CPU time for each row.

Usage: lists.py LIST.csv...    lists with the columns 郵便番号, 住所 and 氏名, as from make_list.py
"""

import csv
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pluto
from pluto.address import AddressOptions, Analyzer
from pluto.mail import MAIL
from pluto.mail.lists import ListOptions, map_columns, recipient_reader
from pluto.mail.selection import identify, select

CRM_COLUMNS = ["会員番号", "メール", "備考", "DM不可"]


def timed(work):
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def as_from_a_crm(rows):
    """With a customer number, an e-mail address and a harmless note. One row in twenty has opted out."""
    return [
        [*cells, f"A{at}", f"user{at}@example.com", "ゴルフ仲間", "" if at % 20 else "1"]
        for at, cells in enumerate(rows)
    ]


def serial_stages(header, rows):
    """The CPU time of the two stages that no worker can share."""
    seconds = Counter()

    def watched(stage):
        def run(job):
            taken, parts = timed(lambda: list(stage.run(job)))
            seconds[stage.name] += taken
            return iter(parts)

        return replace(stage, run=run) if stage.name in ("split", "order") else stage

    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "list.csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        with patch.dict(vars(MAIL), stages=tuple(map(watched, MAIL.stages))):
            pluto.check(path, Path(folder, "out"), workers=1)
    return seconds["split"], seconds["order"]


def measure(name, header, rows):
    read = recipient_reader(map_columns(header, rows)[0], ListOptions())
    reading = min(timed(lambda: sum(1 for _ in map(read, rows)))[0] for _ in range(3))
    analyze = Analyzer(AddressOptions()).analyze_lines
    identities = [
        identify(row, one, analyze(one.address, one.postal_code)) for row, one in enumerate(map(read, rows))
    ]
    figures = (reading, timed(lambda: select(identities))[0], *serial_stages(header, rows))
    print(f"{name:28}" + "".join(f"{seconds / len(rows) * 1e6:10.1f}" for seconds in figures))


def main(paths):
    print(f"{'µs a row':28}" + "".join(f"{name:>10}" for name in ("read", "select", "split", "order")))
    serial_stages(
        ["住所", "氏名"], [["東京都世田谷区若林1-2-3", "架空 太郎"]]
    )  # loads the postal data and fonts
    for path in map(Path, paths):
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        measure(path.name, header, rows)
        measure("  with notes and opt-outs", header + CRM_COLUMNS, as_from_a_crm(rows))


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
