"""Measures address analysis alone: its speed on a list, or its accuracy on real addresses.

Usage: address_analysis.py speed LIST.csv       with the columns 郵便番号 and 住所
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
    print(f"{'loading the index':28}{(time.process_time() - started) * 1e3:7.0f} ms")
    print(f"{'the first ten rows':28}{microseconds(analyzer.analyze, rows[:10]) / 100:7.0f} ms")
    cold, warm = (microseconds(analyzer.analyze, rows) for _ in range(2))
    print(f"{'warming up, once a worker':28}{(cold - warm) * len(rows) / 1e3:7.0f} ms")
    print(f"{'a row':28}{warm:7.1f} µs")
    paths = {"on the fast path": [], "on the general path": []}
    for row in rows:
        paths["on the fast path" if analyzer._fast_path(*row) else "on the general path"].append(row)
    for name, own in paths.items():
        if own:
            print(
                f"  {name:26}{microseconds(analyzer.analyze, own):7.1f} µs, {len(own) / len(rows):.0%} of rows"
            )
    print(f"{'its key':28}{microseconds(address_key, [(analyzer.analyze(*row),) for row in rows]):7.1f} µs")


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
        others = {other for key in city.towns if key for other in city.areas(key)}
        others = sorted(other for other in others if other.code != code and other.town[:2] != area.town[:2])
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
