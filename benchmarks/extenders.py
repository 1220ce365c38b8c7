"""Compares the extenders: how often each finds the lot, and what a call costs.

Usage: extenders.py [--corpus FILE.tsv] [--model FILE]

Without a corpus it measures on the addresses of Japan Post's business codes, whose place name and lot come in
separate fields. A corpus is tab-separated, with the columns `address`, `line1` and `line2`.
"""

import argparse
import csv
import json
import re
import sqlite3
import tempfile
import time
import unicodedata
from contextlib import closing
from pathlib import Path

from pluto.address import AddressOptions, Analyzer
from pluto.address.extenders import choose_extender
from pluto.address.extenders.training import train
from pluto.address.postal.bundled import database
from pluto.address.split import split

EXTENDERS = ("none", "control", "heuristic", "morph", "learned")


def fold(text):
    return re.sub(r"[\W_ー]", "", unicodedata.normalize("NFKC", text))


def businesses():
    """(address, test of the lot and the building that were found)."""
    with closing(sqlite3.connect(database())) as connection:
        records = [json.loads(data) for (data,) in connection.execute("select data from office_data")]
    for record in records:
        if number := re.match(r"[0-9]+", record["banchi"]):
            address = record["prefecture"] + record["city"] + record["neighborhood"] + record["banchi"]
            yield address, lambda lot, building, first=number[0]: lot.split("-")[0] == first


def corpus(path):
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["line1"]:
                yield row["address"], lambda lot, building, line2=row["line2"]: fold(building) == fold(line2)


def measure(options, cases, needy):
    """Shares right on all cases, on the needy ones, and with no postal data; then microseconds a call."""
    analyzer, extend = Analyzer(options), choose_extender(options)
    results = [analyzer.analyze(text) for text, _ in cases]
    right = [test(got.lot, got.building + got.remarks) for got, (_, test) in zip(results, cases, strict=True)]
    started = time.process_time()
    blind = [split(text, 0, extend) for text, _ in cases]
    cost = (time.process_time() - started) / len(cases) * 1e6
    alone = [test(got.plain_lot, got.building) for got, (_, test) in zip(blind, cases, strict=True)]
    return *(sum(each) / max(len(each), 1) for each in (right, [right[at] for at in needy], alone)), cost


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--corpus", type=Path)
    parser.add_argument(
        "--model", type=Path, help="from `pluto train`; by default one is trained on postal data alone"
    )
    args = parser.parse_args()
    cases = list(corpus(args.corpus) if args.corpus else businesses())
    plain = Analyzer(AddressOptions(extender="none"))
    needy = [at for at, (text, _) in enumerate(cases) if not plain.analyze(text).lot]
    print(f"{len(cases):,} addresses, of which {len(needy):,} need an extender")
    print(f"{'':10}{'all':>9}{'needy':>9}{'no data':>9}{'µs':>7}")
    with tempfile.TemporaryDirectory() as folder:
        model = args.model or Path(folder, "model")
        if not args.model:
            train([], model)
        for name in EXTENDERS:
            *shares, cost = measure(AddressOptions(extender=name, extender_model=model), cases, needy)
            print(f"{name:10}" + "".join(f"{share:9.2%}" for share in shares) + f"{cost:7.0f}")


if __name__ == "__main__":
    main()
