"""Many ten-row jobs dropped at once into an idle service: python benchmarks/burst.py [JOBS] [PEER]

PEER is the `pluto` program whose `typeset` of the same list is the unit of time; by default, this one.
The service has its default settings and no child running. When the first result is there, another tenant sends one job.
"""

import filecmp
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import make_list
from service import PLUTO, clocks, cpu_seconds, pluto
from timing import measure, median


def family(process):
    """The process and all below it."""
    found = [process]
    for file in Path(f"/proc/{process}/task").glob("*/children"):
        with suppress(OSError):  # the thread has ended
            found += [one for child in file.read_text().split() for one in family(int(child))]
    return found


def megabytes(process, field="VmHWM"):
    """Resident memory: by default its peak. 0 if the process has ended."""
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{process}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024
    return 0


def burst(home, listing, count):
    """The seconds from the drop to each of acme's results, by folder; and those that beta's job took."""
    drafts, arrived, sent, took = [home / f"{number:05}.csv" for number in range(count + 1)], {}, None, None
    for draft in drafts:
        draft.write_bytes(listing.read_bytes())
    others = drafts.pop()
    began = time.perf_counter()
    for draft in drafts:
        draft.rename(home / "tenants/acme/in/mail" / draft.name)
    while len(arrived) < count or took is None:
        time.sleep(0.05)
        now = time.perf_counter()
        assert now - began < 120 + 10 * count, "the jobs do not end"
        for folder in (home / "tenants/acme/out").iterdir():
            arrived.setdefault(folder, now - began)
        if arrived and sent is None:
            others.rename(home / "tenants/beta/in/mail" / others.name)
            sent = now
        if took is None and any((home / "tenants/beta/out").iterdir()):
            took = now - sent
    return arrived, took


def main(count="100", peer=None):
    count = int(count)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        home, listing, log = folder / "home", folder / "ten.csv", folder / "log"
        make_list.main("10", listing)
        pluto("typeset", listing, "-o", folder / "expected")
        command = [peer] if peer else PLUTO
        unit = median([measure(*command, "typeset", listing, "-o", folder / f"{n}") for n in range(5)])
        pluto("init", home)
        for tenant in ("acme", "beta"):
            pluto("tenant", "add", tenant, "--home", home)
        with (
            log.open("wb") as file,
            subprocess.Popen([*PLUTO, "serve", "--home", home], stderr=file) as server,
        ):
            try:
                while '"ready"' not in log.read_text():
                    assert server.poll() is None, log.read_text()
                    time.sleep(0.1)
                cpu, others = cpu_seconds(server.pid), clocks()[2]
                arrived, beta = burst(home, listing, count)
                cpu, others = cpu_seconds(server.pid) - cpu, clocks()[2] - others
                in_children = sum(map(cpu_seconds, family(server.pid)[1:]))
                peaks = list(map(megabytes, family(server.pid)))
            finally:
                server.kill()
        late = 0
        for place, result in enumerate(arrived):
            for file in ("pages-0001.pdf", "cleaned.csv", "findings.csv"):
                assert filecmp.cmp(result / file, folder / "expected" / file, shallow=False), file
            late = max(late, place - int(json.loads((result / "summary.json").read_bytes())["source"][:5]))
    first, each = min(arrived.values()), max(arrived.values()) / count
    print(f"pluto typeset     {unit.wall:.2f} s, {unit.cpu:.2f} CPU-s")
    print(f"time a job        {each:.3f} s = {each / unit.wall:.2f}×  (target: 0.25×)")
    print(
        f"CPU a job         {cpu / count:.3f} s = {cpu / count / unit.cpu:.2f}×, {in_children / cpu:.0%} in children"
    )
    print(f"first result      {first:.2f} s = {first / unit.wall:.1f}×  (target: 6×)")
    print(f"another tenant's  {beta:.2f} s; no job was passed by more than {late} later ones")
    print(f"largest process   {max(peaks):.0f} MB, of {len(peaks)}  (target: 300 MB)")
    print(f"other programs took {others:.1f} CPU-s meanwhile")


if __name__ == "__main__":
    main(*sys.argv[1:])
