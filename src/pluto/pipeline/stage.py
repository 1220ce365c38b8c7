"""The shape of every pipeline: stages that run once, and between them stages that run for each part.

A stage is a plain function from stored files to stored files. Running it twice is harmless, and it does
not know which runner calls it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pluto.pipeline.store import Store
from pluto.pipeline.ticket import JobTicket

TicketT = TypeVar("TicketT", bound=JobTicket, covariant=True)
ContextT = TypeVar("ContextT", covariant=True)


@dataclass(frozen=True)
class Job(Generic[TicketT, ContextT]):
    """All that a stage is given. It equals its pickled copy, whatever the context, so a worker can cache per job."""

    id: str
    source: str  # the main input's key in `inputs`
    ticket: TicketT  # the work as the customer describes it; its files are keys in `inputs` too
    context: ContextT = field(compare=False)  # what the operator provides: limits, programs, databases
    inputs: Store
    work: Store
    result: Store  # the last stage writes `summary.json` here

    def __hash__(self) -> int:
        return hash(self.id)


@dataclass(frozen=True)
class Once:
    """Runs when all earlier parts are done, and gives the ids of the next stage's parts.

    A runner may start a part as soon as its id is yielded.
    """

    name: str
    run: Callable[[Job[Any, Any]], Iterable[str]]


@dataclass(frozen=True)
class Each:
    """Runs for every part that the stage before it named, in any order and in parallel."""

    name: str
    run: Callable[[Job[Any, Any], str], None]


@dataclass(frozen=True)
class Pipeline:
    """`kind` is the name in summaries and of the service's inbox."""

    kind: str
    stages: tuple[Once | Each, ...]
