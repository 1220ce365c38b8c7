"""Mixed jobs through two servers, with random kills and freezes: python benchmarks/soak.py [JOBS] [SEED]

One server and its children are killed and frozen at random. The other is left alone, so that its memory and open
files show what the jobs leave behind. Each result is compared with the command's. Jobs expire after half a minute.
It fails unless every job is delivered once and all figures are flat. Use 5000 jobs to judge flatness.
It prints its figures after every 100 jobs. After SIGTERM it sends no more, and judges those that it has sent.
"""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import median

import make_list
from burst import family, megabytes
from documents import writer_file
from feeds import write_feed
from PIL import Image
from service import PLUTO, pluto

SETTINGS = """
scan_seconds = 0.2
retry_seconds = 0.2
attempts = 20
dead_after_seconds = 5
sweep_seconds = 5
idle_seconds = 3600
workers = 1
metrics_address = ""
[retention_days]
mail = 0.00035
documents = 0.00035
feeds = 0.00035
[plans.default]
block_rows = 1000
"""
TENANTS = ("acme", "beta", "gamma")
AT_ONCE = 12
MOST_TROUBLES, LEAST_JOBS_BETWEEN = 100, 20
STUCK_SECONDS = 300
COMPARED = ("pages-*.pdf", "*.csv", "text.txt", "**/*.webp")
PHOTO = "[[element]]\nbox = [5, 120, 9, 9]\nimage = 'photos/{郵便番号}.png'\n"
# Each figure, with the growth that still counts as flat: a tenth, and this much.
SLACK = {
    "server MB": 5,
    "largest MB": 10,
    "open files": 12,
    "threads": 12,
    "work files": 150,
    "database KB": 300,
}


def make_samples(folder):
    """Job folders, each with its pipeline, its share of the jobs, and the files that the command makes of it."""
    samples = []

    def add(kind, share, main, write, ticket=""):
        (job := folder / f"sample{len(samples)}").mkdir()
        write(job / main)
        (job / "job.toml").write_text(ticket, "utf-8")
        feed = ["ingest", "--source", "acme", "--db", f"sqlite:///{job}.db"]
        command = {"mail": ["typeset"], "documents": ["preview"], "feeds": feed}[kind]
        pluto(*command, job / main, "--ticket", job / "job.toml", "-o", f"{job}-out")
        samples.append((kind, share, job, compared(Path(f"{job}-out"))))

    def with_photo(path):
        path.write_text("氏名,郵便番号,住所\n架空 太郎,100-0005,東京都千代田区丸の内1-9-1\n", "utf-8")
        (path.parent / "photos").mkdir()
        Image.new("RGB", (300, 300), "teal").save(path.parent / "photos/100-0005.png")

    add("mail", 30, "list.csv", lambda path: make_list.main(10, path), "barcode = true")
    add("mail", 20, "list.csv", lambda path: make_list.main(80, path), "paper = 'naga3'\nfont = 'gothic'")
    add(
        "mail",
        4,
        "list.csv",
        lambda path: make_list.main(4000, path),
        "presort = true\npages_per_file = 1500",
    )
    add("mail", 10, "list.csv", with_photo, PHOTO)
    first_card = Path(f"{samples[3][2]}-out/pages-0001.pdf")
    add("documents", 14, "card.pdf", lambda path: shutil.copy(first_card, path), "image_size = 400")
    add("documents", 2, "text.odt", lambda path: writer_file(path, 2), "image_size = 400")
    add("feeds", 20, "feed.xml", lambda path: write_feed(path, 40))
    return samples


def compared(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for one in COMPARED for file in folder.glob(one)}


class Soak:
    def __init__(self, home, samples, chance, count):
        self.home, self.samples, self.chance, self.count = home, samples, chance, count
        self.between_troubles = max(LEAST_JOBS_BETWEEN, count // MOST_TROUBLES)
        self.waiting, self.folders, self.sent = {}, {}, 0
        self.troubles, self.frozen_until, self.figures = Counter(), None, []
        self.steady, self.victim = self.serve(), self.serve()

    def serve(self):
        with (self.home / "log").open("ab") as log:
            return subprocess.Popen([*PLUTO, "serve", "--home", self.home], stderr=log)

    def send(self):
        tenant = self.chance.choice(TENANTS)
        # A tenant's feeds go one at a time: the later of two would make the earlier one pointless.
        usable = [one for one in self.samples if one[0] != "feeds" or not self.has_feed(tenant)]
        (sample,) = self.chance.choices(usable, [one[1] for one in usable])
        name, self.sent = f"job{self.sent}", self.sent + 1
        shutil.copytree(sample[2], self.home / name).rename(
            self.home / "tenants" / tenant / "in" / sample[0] / name
        )
        self.waiting[name] = tenant, sample, time.monotonic()
        if self.sent % self.between_troubles == 0:
            self.make_trouble()

    def has_feed(self, tenant):
        return any((its, sample[0]) == (tenant, "feeds") for its, sample, _ in self.waiting.values())

    def make_trouble(self):
        tasks = Path(f"/proc/{self.victim.pid}/task").glob("*/children")
        children = []
        for file in tasks:
            with suppress(OSError):  # the thread has ended
                children += map(int, file.read_text().split())
        troubles = ["child killed", "child frozen"] * 2 * bool(children) + ["server killed", "server frozen"]
        self.troubles[trouble := self.chance.choice(troubles)] += 1
        number = signal.SIGKILL if trouble.endswith("killed") else signal.SIGSTOP
        with suppress(ProcessLookupError):
            os.kill(self.chance.choice(children) if trouble.startswith("child") else self.victim.pid, number)
        if trouble == "server killed":
            self.victim.wait()
            for child in children:  # a frozen one cannot see that its server is gone; systemd would end it
                with suppress(ProcessLookupError):
                    os.kill(child, signal.SIGCONT)
            self.victim = self.serve()
        elif trouble == "server frozen":
            self.frozen_until = time.monotonic() + self.chance.uniform(1, 10)

    def collect(self):
        if self.frozen_until and time.monotonic() > self.frozen_until:
            self.victim.send_signal(signal.SIGCONT)
            self.frozen_until = None
        for folder in self.home.glob("tenants/*/out/*"):
            with suppress(FileNotFoundError):  # it has just expired
                inode = folder.stat().st_ino
                if folder not in self.folders:
                    self.check(folder)
                assert self.folders.setdefault(folder, inode) == inode, f"{folder.name} was delivered again"
        for name, (*_, since) in self.waiting.items():
            assert time.monotonic() - since < STUCK_SECONDS, f"{name} is stuck"

    def check(self, folder):
        summary = json.loads((folder / "summary.json").read_bytes())
        assert summary["source"] in self.waiting, f"{summary['source']} was delivered twice"
        assert summary["status"] == "done", summary
        assert compared(folder) == self.waiting.pop(summary["source"])[1][3], f"{summary['source']} differs"
        if len(self.folders) % 10 == 0:
            self.figures.append(self.measure())
        if len(self.folders) % 100 == 99:
            figures = ", ".join(f"{name} {value:.0f}" for name, value in self.figures[-1].items())
            print(f"{time.strftime('%X')} {len(self.folders) + 1} jobs: {figures}", file=sys.stderr)

    def measure(self):
        processes, state = family(self.steady.pid), self.home / "state"
        return {
            "server MB": megabytes(self.steady.pid, "VmRSS"),
            "largest MB": max(megabytes(one, "VmRSS") for one in processes),
            "open files": len(list(Path(f"/proc/{self.steady.pid}/fd").iterdir())),
            "threads": len(list(Path(f"/proc/{self.steady.pid}/task").iterdir())),
            "work files": len(self.stored()),
            "database KB": sum(
                (state / name).stat().st_size for name in ("pluto.db", "feeds.db") if (state / name).exists()
            )
            / 1024,
        }

    def stored(self):
        folders = [self.home / "state" / area for area in ("sources", "work", "results", "tmp")]
        folders += self.home.glob("tenants/*/.pluto")
        return [f"{place}/{file}" for one in folders for place, _, files in os.walk(one) for file in files]

    def template_caches(self):
        """The compiled templates of living children. They belong to no job, and go when their child ends."""
        files = set()
        for process in family(self.steady.pid)[1:] + family(self.victim.pid)[1:]:
            with suppress(OSError):  # it has ended
                for variable in Path(f"/proc/{process}/environ").read_text().split("\0"):
                    if variable.startswith("TMPDIR="):
                        files.update(map(str, Path(variable.partition("=")[2]).glob("_jinja2-cache-*/*")))
        return files

    def run(self):
        signal.signal(signal.SIGTERM, lambda *_: setattr(self, "count", self.sent))
        while self.sent < self.count or self.waiting or self.frozen_until:
            while self.sent < self.count and len(self.waiting) < AT_ONCE:
                self.send()
            time.sleep(0.1)
            self.collect()
        peak = max(map(megabytes, family(self.steady.pid)))
        limit = time.monotonic() + STUCK_SECONDS
        while left := [*set(self.stored()) - self.template_caches(), *self.home.glob("tenants/*/out/*")]:
            assert time.monotonic() < limit, f"{len(left)} files are left behind: {left[:40]}"
            time.sleep(0.5)
            self.collect()
        return peak

    def stop(self):
        for server in (self.steady, self.victim):
            for process in family(server.pid):
                with suppress(ProcessLookupError):
                    os.kill(process, signal.SIGKILL)
            server.wait()


def report(figures):
    """Prints the median of each quarter of the run. Returns the figures that grew from the second to the last."""
    quarters = [figures[len(figures) * n // 4 : len(figures) * (n + 1) // 4] for n in range(4)]
    grown = []
    for name, slack in SLACK.items():
        medians = [median(one[name] for one in quarter) for quarter in quarters]
        is_flat = medians[3] <= 1.1 * medians[1] + slack
        print(f"{name:12}", *(f"{one:8.0f}" for one in medians), "" if is_flat else " GROWS")
        grown += [name] * (not is_flat)
    return grown


def main(count="200", seed="1"):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        samples, home = make_samples(Path(name)), Path(name, "home")
        pluto("init", home)
        (home / "pluto.toml").write_text(SETTINGS)
        for tenant in TENANTS:
            pluto("tenant", "add", tenant, "--home", home)
        soak, began = Soak(home, samples, random.Random(seed), max(int(count), 40)), time.monotonic()
        try:
            peak = soak.run()
        except AssertionError:
            print(*(home / "log").read_text().splitlines()[-40:], sep="\n", file=sys.stderr)
            raise
        finally:
            soak.stop()
    print(
        f"{soak.sent} jobs, each delivered once and identical, in {time.monotonic() - began:.0f} s; nothing left"
    )
    print(", ".join(f"{trouble} {times}×" for trouble, times in sorted(soak.troubles.items())))
    print(f"largest process at its peak: {peak:.0f} MB (target: 300 MB). By quarters of the run:")
    sys.exit(bool(report(soak.figures)) or peak > 300)


if __name__ == "__main__":
    main(*sys.argv[1:])
