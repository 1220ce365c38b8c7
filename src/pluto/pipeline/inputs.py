"""Refuses a job whose input files are saved again while it reads them, which would mix two versions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pluto.findings import Refusal
from pluto.pipeline.stage import Job, Once, Pipeline


class InputWatch:
    """Remembers how the inputs looked when the job began.

    The first stage reads the source to its end, so after that stage it may change. The ticket's files, such as
    fonts, are read by any stage but the last.
    """

    def __init__(self, source: Path | None, others: Iterable[Path]) -> None:
        self._stamps = {path: _stamp(path) for path in others}
        self._source = {source: _stamp(source)} if source else {}

    def check(self) -> None:
        for path, stamp in (self._source | self._stamps).items():
            if _stamp(path) != stamp:
                raise Refusal("input_changed", file=path.name)

    def around(self, pipeline: Pipeline) -> Pipeline:
        """The pipeline, with a check after its first stage and before its last."""
        first, *middle, last = pipeline.stages
        assert isinstance(first, Once)
        assert isinstance(last, Once)

        def start(job: Job[Any, Any]) -> Iterator[str]:
            yield from first.run(job)
            self.check()
            self._source = {}

        def end(job: Job[Any, Any]) -> Iterable[str]:
            self.check()
            self._stamps = {}
            return last.run(job)

        return replace(pipeline, stages=(Once(first.name, start), *middle, Once(last.name, end)))


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
