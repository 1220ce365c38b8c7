"""Print what report.html costs a mail job: its share of the CPU time, in one run on one worker, and its size.

Usage: report.py [LIST]    by default 200,000 rows from make_list.py
"""

import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import make_list

import pluto
from pluto.mail import report


def main(source=None):
    write, spent = report.write_report, []

    def timed(*arguments):
        start = time.process_time()
        write(*arguments)
        spent.append(time.process_time() - start)

    with tempfile.TemporaryDirectory() as folder, patch.object(report, "write_report", timed):
        if source is None:
            make_list.main(200_000, source := Path(folder, "list.csv"))
        pluto.analyze("東京都世田谷区若林1-2-3")  # builds the postal index, if need be
        start = time.process_time()
        summary = pluto.typeset(source, Path(folder, "out"), barcode=True, workers=1)
        whole = time.process_time() - start
        size = Path(folder, "out", "report.html").stat().st_size
    print(f"{summary.rows:,} rows, {sum(summary.findings.values()):,} findings, {whole:.1f} CPU seconds")
    print(f"report.html: {spent[0]:.2f} s, {spent[0] / whole:.1%} of the job, {size / 1e6:.2f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
