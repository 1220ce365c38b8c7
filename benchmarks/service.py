"""A list through `pluto serve`, beside `pluto typeset` in the same run: python benchmarks/service.py [ROWS] [ROUNDS]

The service's time runs from the file's arrival in the inbox to the result, so it includes the picker's rounds.
"others" is the processor time that the rest of the machine took meanwhile. A round counts only if it is small.
"""

import filecmp
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from statistics import median

import make_list

PLUTO = [sys.executable, "-m", "pluto"]
TENANTS = ("acme", "beta")
QUIET = 0.05  # of our own processor time
TICKS = os.sysconf("SC_CLK_TCK")


def pluto(*arguments):
    return subprocess.run([*PLUTO, *arguments], check=True, stdout=subprocess.PIPE).stdout


def drop(home, listing, tenant="acme"):
    """Returns the job's name, and when it arrived."""
    job = home / f"job-{time.time_ns()}"
    job.mkdir()
    shutil.copy(listing, job)
    (job / "job.toml").write_text("barcode = true\n")
    job.rename(home / "tenants" / tenant / "in/mail" / job.name)
    return job.name, time.perf_counter()


def results(home):
    for file in home.glob("tenants/*/out/*/summary.json"):
        yield json.loads(file.read_bytes()), file.parent


def collect(home, name, arrived):
    """Returns the seconds that the job took, and its folder."""
    while True:
        for summary, folder in results(home):
            if summary["source"] == name:
                assert summary["status"] == "done", summary
                return time.perf_counter() - arrived, folder
        time.sleep(0.05)


def longest_gap(home, job):
    """Between the end of all earlier stages and the start of the next one."""
    stages = json.loads(pluto("jobs", job, "--home", home, "--json"))["stages"]
    starts = [datetime.fromisoformat(stage["started"]) for stage in stages]
    ends = accumulate((datetime.fromisoformat(stage["finished"]) for stage in stages[:-1]), max)
    return max((start - end).total_seconds() for start, end in zip(starts[1:], ends, strict=True))


def cpu_seconds(process):
    """Of a process and of all below it, living or ended."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    children = []
    for file in Path(f"/proc/{process}/task").glob("*/children"):
        with suppress(OSError):  # the thread has ended
            children += file.read_text().split()
    return sum(map(int, fields[11:15])) / TICKS + sum(map(cpu_seconds, children))


def clocks():
    """Wall time, our own processor time, and that of the rest of the machine."""
    user, nice, system, _, _, *rest = map(int, Path("/proc/stat").read_text().split()[1:9])
    ours = cpu_seconds(os.getpid())
    return time.perf_counter(), ours, (user + nice + system + sum(rest)) / TICKS - ours


@contextmanager
def timed(rounds):
    before = clocks()
    yield
    rounds.append([end - start for start, end in zip(before, clocks(), strict=True)])


def report(command, service):
    """The first round is the service's first large job."""
    ratios = []
    for pair in zip(command, service, strict=True):
        for name, (wall, cpu, others) in zip(("command", "service"), pair, strict=True):
            print(f"{name}  wall {wall:6.2f} s  CPU {cpu:6.2f} s  others {others:6.2f} s")
        ratio, is_quiet = pair[1][0] / pair[0][0], all(others < QUIET * cpu for _, cpu, others in pair)
        print(f"service / command: {ratio:.2f}×{'' if is_quiet else ', disturbed'}")
        ratios += [ratio] * is_quiet
    if ratios:
        print(f"median of {len(ratios)} undisturbed rounds: {median(ratios):.2f}×")


def compare(folder, home, large, small, rounds):
    collect(home, *drop(home, small))
    command, service, gaps = [], [], []
    for _ in range(rounds):
        with timed(command):
            pluto("typeset", large, "-o", folder / "out", "--barcode")
        dropped = drop(home, large)
        with timed(service):
            _, result = collect(home, *dropped)
        gaps.append(longest_gap(home, result.name))
        for file in [*(folder / "out").glob("*.pdf"), *(folder / "out").glob("*.csv")]:
            assert filecmp.cmp(file, result / file.name, shallow=False), file.name
        shutil.rmtree(result)
        shutil.rmtree(folder / "out")
    report(command, service)
    print(f"longest gap between stages: {max(gaps):.2f} s")


def pass_a_large_job(home, large, small):
    """Sends ten rows again and again, from each tenant in turn, for as long as the large job runs."""
    name, _ = drop(home, large)
    waits = {tenant: [] for tenant in TENANTS}
    while not any(summary["source"] == name for summary, _ in results(home)):
        for tenant, its in waits.items():
            its.append(collect(home, *drop(home, small, tenant))[0])
    for tenant, its in waits.items():
        print(f"ten rows of {tenant} behind acme's: median {median(its):.2f} s, longest {max(its):.2f} s")


def main(rows="1000000", rounds="3"):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        home, large, small = folder / "home", folder / "large.csv", folder / "small.csv"
        make_list.main(rows, large)
        make_list.main("10", small)
        pluto("init", home)
        for tenant in TENANTS:
            pluto("tenant", "add", tenant, "--home", home)
        with subprocess.Popen([*PLUTO, "serve", "--home", home], stderr=subprocess.DEVNULL) as server:
            try:
                compare(folder, home, large, small, int(rounds))
                pass_a_large_job(home, large, small)
            finally:
                server.kill()


if __name__ == "__main__":
    main(*sys.argv[1:])
