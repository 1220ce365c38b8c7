"""Times the whole `pluto typeset --barcode` command beside Pango and ReportLab, in turns, in one run.

By default on three made-up lists: `home` and `business` from make_real_list.py, and `tidy` from make_list.py.
"""

import argparse
import csv
import json
import os
import shutil
import sys
import tempfile
from itertools import islice
from pathlib import Path

from postcard import SENDER
from timing import measure, median

HERE = Path(__file__).parent
SYSTEM_PYTHON = "/usr/bin/python3"  # the one that has Debian's Pango bindings
KINDS = ("home", "business", "tidy")


def make_list(folder, rows, kind="tidy"):
    path = folder / f"{kind}-{rows}.csv"
    if kind == "tidy":
        measure(sys.executable, HERE / "make_list.py", rows, path)
    else:
        measure(sys.executable, HERE / "make_real_list.py", rows, path, 1, kind)
    return path


def head(source, rows):
    path = source.with_name(f"first-{rows}.csv")
    with source.open("rb") as file:
        path.write_bytes(b"".join(islice(file, rows + 1)))
    return path


def rows_in(source):
    with source.open(encoding="utf-8-sig", newline="") as file:
        return sum(1 for _ in csv.DictReader(file))


def pluto(source, *flags):
    out = source.with_name("out")
    sender = ("--sender-address", SENDER[0], "--sender-name", SENDER[1])
    cost = measure(sys.executable, "-m", "pluto", "typeset", source, "-o", out, "--barcode", *sender, *flags)
    summary = json.loads((out / "summary.json").read_text("utf-8"))
    if summary["printed"] < 0.99 * summary["rows"]:
        sys.exit(f"only {summary['printed']} of {summary['rows']} rows were printed")
    shutil.rmtree(out)
    return cost


def beside_peers(source, args, with_reportlab):
    sample, ten, pdf = head(source, args.peer_rows), head(source, 10), source.with_name("peer.pdf")
    rows, peer_rows = rows_in(source), rows_in(sample)
    pluto(ten)  # builds the postal index
    runs = {
        "Pluto, 1 worker": (rows, lambda: pluto(source, "--workers", 1)),
        "Pango": (peer_rows, lambda: measure(SYSTEM_PYTHON, HERE / "pango_baseline.py", sample, pdf)),
        "Pluto, 2 workers": (rows, lambda: pluto(source, "--workers", 2)),
        "Pluto, ten rows": (10, lambda: pluto(ten)),
    }
    if with_reportlab:
        reportlab = HERE / "reportlab_baseline.py"
        runs["ReportLab"] = peer_rows, lambda: measure(sys.executable, reportlab, sample, pdf)
    rounds = [{name: run() for name, (_, run) in runs.items()} for _ in range(args.rounds)]
    costs = {name: median([one[name] for one in rounds]) for name in runs}
    pango = peer_rows / costs["Pango"].cpu
    print(
        f"\n{source.stem:18}{'pages':>9}{'CPU s':>8}{'wall s':>8}{'MB':>6}{'pages/CPU s':>13}{'× Pango':>9}"
    )
    for name, (cpu, wall, megabytes) in costs.items():
        pages = runs[name][0]
        rate = f"{pages / cpu:13,.0f}{pages / cpu / pango:9.1f}" if pages > 10 else ""
        print(f"{name:18}{pages:9,}{cpu:8.2f}{wall:8.2f}{megabytes:6.0f}{rate}")
    one, two = costs["Pluto, 1 worker"].wall, costs["Pluto, 2 workers"].wall
    print(
        f"Two workers are {one / two:.2f}× as fast as one: {60 * rows / two:,.0f} pieces a minute.",
        flush=True,
    )


def at_scale(source, args):
    usual = median([pluto(source) for _ in range(args.rounds)])
    longer = make_list(source.parent, 10 * args.rows)
    large = pluto(longer)
    print(
        f"{10 * args.rows:,} rows: {large.wall:.1f} s, {large.megabytes:.0f} MB; a row takes"
        f" {large.wall / 10 / usual.wall:.2f}× the time and {large.cpu / 10 / usual.cpu:.2f}× the CPU"
        f" of one in {args.rows:,}."
    )
    presorted = pluto(head(longer, 5 * args.rows), "--presort")
    print(f"{5 * args.rows:,} rows, presorted: {presorted.wall:.1f} s, {presorted.megabytes:.0f} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument(
        "--peer-rows", type=int, default=20_000, help="the peers draw this many of the same rows"
    )
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of these")
    parser.add_argument("--scale", action="store_true", help="time ten times the rows instead of the peers")
    parser.add_argument(
        "--list",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="time these instead: UTF-8 CSV with the columns 郵便番号, 住所 and 氏名, which the peers read",
    )
    args = parser.parse_args()
    if args.scale and args.list:
        parser.error("--scale makes its own lists")
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if args.scale:
            at_scale(make_list(folder, args.rows), args)
            return
        own = (Path(shutil.copy(path, folder)) for path in args.list or ())
        made = (make_list(folder, args.rows, kind) for kind in KINDS)
        for number, source in enumerate(own if args.list else made):
            beside_peers(source, args, with_reportlab=number == 0)


if __name__ == "__main__":
    main()
