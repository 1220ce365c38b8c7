"""Measures address analysis alone: its speed on a list, or its accuracy on real addresses.

Usage: address_analysis.py speed LIST.csv       a list from make_list.py
       address_analysis.py accuracy CORPUS.tsv  with the columns postal_code, address, line1 and line2
"""

import csv
import random
import re
import sys
import time
import unicodedata
from collections import defaultdict
from pathlib import Path

from pluto.address import AddressOptions, Analyzer, address_key
from pluto.address.postal.areas import AreaKind
from pluto.address.postal.store import load_index
from pluto.findings import Level


def microseconds(work, items):
    started = time.process_time()
    for item in items:
        work(*item)
    return (time.process_time() - started) / len(items) * 1e6


def speed(file):
    rows = [(row["住所"], row["郵便番号"]) for row in csv.DictReader(file)]
    started = time.process_time()
    analyzer = Analyzer(AddressOptions())
    print(f"{'loading the index':24}{(time.process_time() - started) * 1e3:7.0f} ms")
    usual = microseconds(analyzer.analyze, rows)
    full = microseconds(analyzer._general_path, rows[::10])
    print(f"{'a row':24}{usual:7.1f} µs\n{'without the fast path':24}{full:7.1f} µs, {full / usual:.0f}×")
    print(f"{'its key':24}{microseconds(address_key, [(analyzer.analyze(*row),) for row in rows]):7.1f} µs")


def letters(text):
    return sorted(re.sub(r"[\W_ー]", "", unicodedata.normalize("NFKC", text)))


def is_loud(address):
    return any(finding.level >= Level.WARNING for finding in address.findings)


def outcomes(rows):
    """(figure, passed) for each row that the figure applies to."""
    analyze, index, chance = Analyzer(AddressOptions()).analyze, load_index(), random.Random(1)
    for row in rows:
        text, code = row["address"], re.sub("^(...)(?=....$)", r"\1-", row["postal_code"])
        got = analyze(text, code)
        if row["line1"]:
            yield "split as the publisher did", letters(got.line2 + got.remarks) == letters(row["line2"])
        yield "nothing taken for a remark", not got.remarks
        if code:
            yield "published code passes without a warning", not is_loud(got)
        area = next((area for area in index.areas(code) if area.kind == AreaKind.TOWN), None)
        if area is None:
            continue
        yield "missing code recovered", analyze(text).postal_code == code
        city = index.city_of(area)
        others = [
            other for key in city.towns if key for other in city.areas(key) if other.town[:2] != area.town[:2]
        ]
        others = [other for other in others if other.code != code]
        if others:
            got = analyze(text, chance.choice(others).code)
            yield "wrong code noticed", is_loud(got)
            yield "wrong code repaired", got.postal_code == code


def accuracy(file):
    results = defaultdict(list)
    for figure, passed in outcomes(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)):
        results[figure].append(passed)
    for figure, passes in results.items():
        print(f"{figure:42}{sum(passes) / len(passes):8.2%} of {len(passes):6,}")


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("speed", "accuracy"):
        sys.exit(__doc__)
    with Path(sys.argv[2]).open(encoding="utf-8-sig", newline="") as source:
        (speed if sys.argv[1] == "speed" else accuracy)(source)
