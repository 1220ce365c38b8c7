"""A list through `pluto serve`, beside `pluto typeset` in the same run: python benchmarks/service.py [ROWS] [ROUNDS]

The service's time runs from the file's arrival in the inbox to the result, so it includes the picker's rounds.
"""

import filecmp
import json
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from statistics import median

import make_list

PLUTO = [sys.executable, "-m", "pluto"]


def pluto(*arguments):
    return subprocess.run([*PLUTO, *arguments], check=True, capture_output=True).stdout


def drop(home, listing):
    """Returns the job's name, and when it arrived."""
    job = home / f"job-{time.time_ns()}"
    job.mkdir()
    shutil.copy(listing, job)
    (job / "job.toml").write_text("barcode = true\n")
    job.rename(home / "tenants/acme/in/mail" / job.name)
    return job.name, time.perf_counter()


def collect(home, name, arrived):
    """Returns the seconds that the job took, and its folder."""
    while True:
        for file in home.glob("tenants/acme/out/*/summary.json"):
            if (summary := json.loads(file.read_bytes()))["source"] == name:
                assert summary["status"] == "done", summary
                return time.perf_counter() - arrived, file.parent
        time.sleep(0.05)


def longest_gap(home, job):
    """Between the end of all earlier stages and the start of the next one."""
    stages = json.loads(pluto("jobs", job, "--home", home, "--json"))["stages"]
    starts = [datetime.fromisoformat(stage["started"]) for stage in stages]
    ends = accumulate((datetime.fromisoformat(stage["finished"]) for stage in stages[:-1]), max)
    return max((start - end).total_seconds() for start, end in zip(starts[1:], ends, strict=True))


def compare(folder, home, large, small, rounds):
    collect(home, *drop(home, small))
    command, service, gaps = [], [], []
    for _ in range(rounds):
        started = time.perf_counter()
        pluto("typeset", large, "-o", folder / "out", "--barcode")
        command.append(time.perf_counter() - started)
        seconds, result = collect(home, *drop(home, large))
        service.append(seconds)
        gaps.append(longest_gap(home, result.name))
        for file in [*result.glob("*.pdf"), *result.glob("*.csv")]:
            assert filecmp.cmp(file, folder / "out" / file.name, shallow=False), file.name
        shutil.rmtree(result)
        shutil.rmtree(folder / "out")
    print(f"command             {median(command):6.2f} s")
    print(f"service             {median(service):6.2f} s  {median(service) / median(command):.2f}×")
    print(f"longest stage gap   {max(gaps):6.2f} s")
    drop(home, large)
    while not any(home.glob("state/work/*/*/fragments")):
        time.sleep(0.05)
    print(f"ten rows behind it  {collect(home, *drop(home, small))[0]:6.2f} s")


def main(rows="1000000", rounds="3"):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        home, large, small = folder / "home", folder / "large.csv", folder / "small.csv"
        make_list.main(rows, large)
        make_list.main("10", small)
        pluto("init", home)
        pluto("tenant", "add", "acme", "--home", home)
        with subprocess.Popen([*PLUTO, "serve", "--home", home], stderr=subprocess.DEVNULL) as server:
            try:
                compare(folder, home, large, small, int(rounds))
            finally:
                server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
