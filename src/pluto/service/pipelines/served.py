"""What the service needs to know of a pipeline."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pluto.pipeline import Each, JobTicket, Once, Pipeline, Store
from pluto.service.home import Home
from pluto.service.ledger.records import DELIVER, SCAN, JobRecord

if TYPE_CHECKING:
    from pluto.documents import SearchIndex

NamePattern = Callable[[str], bool]  # takes the name of a file in a job's folder


@dataclass(frozen=True)
class LoadedPipeline:
    """A pipeline whose code has been imported, with its ticket and the operator's context for a job."""

    pipeline: Pipeline
    ticket: type[JobTicket]
    context: Callable[[Home, JobRecord], object]
    operators_keys: tuple[str, ...] = ()  # keys that a tenant's ticket may not have
    in_rows: bool = True  # whether the plan's `block_rows` applies
    # Reads from the work files what the summary of a stopped job can still say.
    summary_so_far: Callable[[Store], dict[str, object]] = lambda _: {}
    # Tells the files that the rows may name, besides those that the ticket does.
    named_by_cells: Callable[[JobTicket], list[NamePattern]] = lambda _: []

    def has_stage(self, name: str) -> bool:
        return name == SCAN or any(stage.name == name for stage in self.pipeline.stages)

    def stage(self, name: str) -> Once | Each:
        return next(stage for stage in self.pipeline.stages if stage.name == name)

    def parts_stage(self, name: str) -> str | None:
        """The stage that runs for the parts that this one names."""
        following = self._after(name)[:1]
        return following[0].name if following and isinstance(following[0], Each) else None

    def next_once_stage(self, name: str) -> str:
        """The stage that starts when this one and all its parts are done."""
        return next((stage.name for stage in self._after(name) if isinstance(stage, Once)), DELIVER)

    @property
    def last_stage(self) -> str:
        return self.pipeline.stages[-1].name

    def _after(self, name: str) -> tuple[Once | Each, ...]:
        stages = self.pipeline.stages
        return stages[[SCAN, *(stage.name for stage in stages)].index(name) :]


@dataclass(frozen=True)
class ServedPipeline:
    """A pipeline as it is known without importing it. Its inbox and its queue have its `name`."""

    name: str
    load: Callable[[], LoadedPipeline]
    endings: tuple[str, ...] = ()  # of the file that is a folder's main input
    keeps_source: bool = False  # after delivery, so that `retry` can make the result again
    index: Callable[[Home, str], "SearchIndex"] | None = None  # opens the search index of a tenant's results
    reads_addresses: bool = True  # if so, its work files depend on the postal data
