"""A small pipeline whose lines give orders. A test's service runs it as `mail`."""

import errno
import mmap
import os
import resource
import signal
import sys
import time
from pathlib import Path

from pluto.findings import Refusal, UsageError
from pluto.pipeline import Each, JobTicket, Once, Pipeline, in_blocks, load, save
from pluto.results import SUMMARY, Summary
from pluto.service.pipelines.served import LoadedPipeline, ServedPipeline


class Ticket(JobTicket):
    extra: Path | None = None


def note(job, text):
    with (job.context / "notes").open("a") as file:
        file.write(f"{job.id} {text}\n")


def split(job):
    names = []
    for lines in in_blocks(job.inputs.read(job.source).decode().splitlines(), job.ticket.block_rows):
        names.append(str(len(names)))
        save(job.work, f"lines/{names[-1]}", lines)
        yield names[-1]
    save(job.work, "names", names)


def shout(job, part):
    lines = load(job.work, f"lines/{part}", list[str])
    note(job, "begin")
    for order, _, name in (line.partition(" ") for line in lines):
        flag = job.context / name
        if order == "crash" and not flag.exists():
            os.kill(os.getpid(), signal.SIGKILL)
        if order == "freeze" and not flag.exists():
            flag.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGSTOP)
        if order == "starve" and not flag.exists():  # as HarfBuzz does, with no MemoryError behind it
            used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (used + (16 << 20),) * 2)
            raise UsageError("font_unreadable", path=job.inputs.path("font.otf"))
        if order == "full" and not flag.exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        if order == "raise":
            raise ValueError(name)
        if order == "refuse":
            raise Refusal("rows_over_plan", limit="1")
        while order == "wait" and not flag.exists():
            time.sleep(0.02)
        if order == "nap":
            time.sleep(0.03)
    save(job.work, f"loud/{part}", [line.upper() for line in lines])
    note(job, "end")


def join(job):
    note(job, "join")
    with job.result.create("loud.txt") as file:
        for name in load(job.work, "names", list[str]):
            file.write("".join(f"{line}\n" for line in load(job.work, f"loud/{name}", list[str])).encode())
    with job.result.create(SUMMARY) as file:
        file.write(Summary(kind="mail").to_bytes())
    return ()


def context(home, job):
    return home.root


LITTER = []


def litter(megabytes, in_a_cycle):
    """Run in a child: leaves memory behind, and yields the process's id and temporary folder."""
    (garbage := [b"x" * (megabytes << 20)]).append(garbage)
    LITTER.extend([] if in_a_cycle else garbage)
    yield os.getpid(), os.environ["TMPDIR"]


def hog(flag):
    """Run in a child: lets no other thread run for as long as the file holds the 1 that it writes."""
    sys.setswitchinterval(1000)
    with flag.open("r+b") as file, mmap.mmap(file.fileno(), 1) as shared:
        shared[0] = 1
        while shared[0] == 1:
            pass
    yield "done"


def line():
    stages = (Once("split", split), Each("shout", shout), Once("join", join))
    return LoadedPipeline(Pipeline("mail", stages), Ticket, context)


TOYS = {"mail": ServedPipeline("mail", line, (".csv",))}
