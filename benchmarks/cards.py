"""Times `Typesetter.render` to PDF bytes, and shows the process's memory as the cards go by."""

import csv
import resource
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from postcard import SENDER
from typeset import make_list

import pluto

STEPS = 5


def main(count=10_000):
    typesetter = pluto.Typesetter(paper="nenga", sender_address=SENDER[0], sender_name=SENDER[1])
    with (
        tempfile.TemporaryDirectory() as folder,
        make_list(Path(folder), count).open(encoding="utf-8-sig") as file,
    ):
        rows = csv.DictReader(file)
        for step in range(1, STEPS + 1):
            started = time.process_time()
            printed = sum(bool(typesetter.render(row).pdf) for row in islice(rows, count // STEPS))
            each = (time.process_time() - started) / printed * 1000
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{step * count // STEPS:8,} cards{each:7.2f} ms each{peak:7.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
