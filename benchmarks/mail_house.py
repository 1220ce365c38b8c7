"""Times a presorted mailing from three lists, with the estimate, against one presorted list of the same rows."""

import argparse
import csv
import json
import os
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path

from timing import measure, median

HERE = Path(__file__).parent
# Each list's name, encoding, headers, and the order of the source's postal code, address and name under them.
LISTS = (
    ("members.csv", "utf-8-sig", ("郵便番号", "住所", "氏名", "会員番号"), (0, 1, 2)),
    ("shop.csv", "cp932", ("お名前", "〒", "ご住所", "注文数"), (2, 0, 1)),
    ("fair.csv", "utf-16", ("所在地", "宛名", "郵便番号", "会場"), (1, 2, 0)),
)


def make_lists(folder, rows, overlap):
    """The whole list, and its thirds. Every so many rows of the later thirds repeat one of the first."""
    made = folder / "made.csv"
    measure(sys.executable, HERE / "make_list.py", rows, made)
    third, every = -(-rows // 3), round(1 / overlap) if overlap else rows
    repeated = []
    with (
        made.open(encoding="utf-8-sig", newline="") as source,
        _create(folder / "whole.csv", "utf-8-sig") as whole,
    ):
        reader, joined = csv.reader(source), csv.writer(whole)
        joined.writerow([*next(reader), "会員番号"])
        for number, (name, encoding, header, order) in enumerate(LISTS):
            with _create(folder / name, encoding) as file:
                own, repeats = csv.writer(file), iter(repeated[number - 1 :: 2] if number else ())
                own.writerow(header)
                for at, cells in enumerate(islice(reader, third)):
                    if not number and at % every < 2:
                        repeated.append(cells)
                    elif at % every == 0:
                        cells = next(repeats, cells)
                    own.writerow([*(cells[column] for column in order), at])
                    joined.writerow([*cells, at])
    return [folder / "whole.csv"], [folder / name for name, *_ in LISTS]


def _create(path, encoding):
    return path.open("w", encoding=encoding, errors="replace", newline="")


def typeset(lists, *flags):
    out = lists[0].with_name("out")
    bulk = ("--barcode", "--presort", "--postage", "料金別納")
    cost = measure(sys.executable, "-m", "pluto", "typeset", *lists, "-o", out, *bulk, *flags)
    summary = json.loads((out / "summary.json").read_text("utf-8"))
    if summary["held"] > 0.01 * summary["rows"]:
        sys.exit(f"{summary['held']} of {summary['rows']} rows were held")
    shutil.rmtree(out)
    return cost, summary


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument(
        "--overlap", type=float, default=0.05, help="the share of later lists that is in the first"
    )
    parser.add_argument("--rounds", type=int, default=2, help="each figure is the median of these")
    args = parser.parse_args()
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        whole, thirds = make_lists(Path(folder), args.rows, args.overlap)
        measure(sys.executable, "-m", "pluto", "address", "世田谷区若林1-2-3")  # builds the postal index
        runs = {"One list": (whole, "--dedupe"), "Three lists": (thirds, "--dedupe", "--discount", "kubun")}
        rounds = [{name: typeset(*words) for name, words in runs.items()} for _ in range(args.rounds)]
    costs = {name: median([one[name][0] for one in rounds]) for name in runs}
    print(f"{'':12}{'rows':>11}{'printed':>11}{'CPU s':>8}{'wall s':>8}{'MB':>6}")
    for name, (cpu, wall, megabytes) in costs.items():
        summary = rounds[0][name][1]
        print(f"{name:12}{summary['rows']:11,}{summary['printed']:11,}{cpu:8.2f}{wall:8.2f}{megabytes:6.0f}")
    one, three = costs.values()
    wall, cpu = three.wall / one.wall, three.cpu / one.cpu
    print(f"Three lists with the estimate take {wall:.2f}× the time and {cpu:.2f}× the CPU.")


if __name__ == "__main__":
    main()
