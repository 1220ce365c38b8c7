"""Runs a saved job through the ordinary pipeline, in a process of its own that can be stopped at any moment."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pluto.findings import Fault, Problem, as_problem

BLOCK_ROWS = 2_500  # for a bar that moves, and less memory beside the studio; the result is the same
WORKERS = 1  # each further process takes over 100 MB, and no printer keeps up with even one
POLL_SECONDS = 0.1
Report = Callable[[str, int, int], None]  # stage, parts done, parts known; it may raise to stop the job


def run_job(job: Path, result: Path, report: Report, lang: str = "ja") -> None:
    """Returns when `result` is whole, and raises a `Problem` otherwise."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(job, result, lang, theirs))
    process.start()
    theirs.close()
    state = ("split", 0, 0)
    try:
        while True:
            while ours.poll(POLL_SECONDS):
                kind, *news = ours.recv()
                if kind == "done":
                    return
                if kind == "problem":
                    raise Problem(news[0], **news[1])
                report(*(state := (news[0], news[1], news[2])))
            report(*state)
    except (EOFError, BrokenPipeError):
        raise Fault("worker_died") from None
    finally:
        process.kill()
        process.join()
        ours.close()


def _work(job: Path, result: Path, lang: str, pipe: Any) -> None:
    from pluto.api.job import run_job as run
    from pluto.mail import MAIL, MailContext
    from pluto.mail.ticket import load_ticket
    from pluto.results import MailSummary

    end_with_parent()
    try:
        source, ticket = (
            next(path for path in (job / "list.csv", job / "list.xlsx") if path.exists()),
            load_ticket(job / "job.toml", {"lang": lang, "block_rows": BLOCK_ROWS, "workers": WORKERS}),
        )
        run(
            MAIL,
            MailSummary,
            source,
            result,
            ticket,
            MailContext(),
            progress=lambda *news: pipe.send(("progress", *news)),
        )
    except Exception as error:
        problem = as_problem(error)
        pipe.send(("problem", problem.code, problem.values))
    else:
        pipe.send(("done",))


def end_with_parent() -> None:
    """For a child process: leave Ctrl-C to the studio, and end when that does, even if it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
