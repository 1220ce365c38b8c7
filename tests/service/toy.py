"""A small pipeline whose lines give orders, and a service that runs it as `mail`: python -m tests.service.toy"""

import errno
import os
import signal
import sys
import time
from pathlib import Path

from pluto.findings import Refusal
from pluto.pipeline import Each, JobTicket, Once, Pipeline, in_blocks, load, save
from pluto.results import SUMMARY, Summary
from pluto.service.home import Home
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


def line():
    stages = (Once("split", split), Each("shout", shout), Once("join", join))
    return LoadedPipeline(Pipeline("mail", stages), Ticket, context)


TOYS = {"mail": ServedPipeline("mail", line, (".csv",))}

if __name__ == "__main__":
    from pluto.service.server import serve
    from tests.service import toy

    serve(Home.open(Path(sys.argv[1])), sys.argv[2].split(","), toy.TOYS)
