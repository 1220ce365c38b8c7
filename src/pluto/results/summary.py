"""`summary.json`: how a job ended. Each pipeline adds its own figures in a subclass."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from pluto.findings import Lang, Problem

SUMMARY = "summary.json"


class Summary(BaseModel):
    """The content of `summary.json`. Unless `status` is `done`, `code` and `message` give the cause."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    format: int = 1
    kind: str
    status: Literal["done", "degraded", "refused", "failed"] = "done"
    code: str | None = None
    message: str | None = None

    @classmethod
    def of_problem(cls, kind: str, problem: Problem, lang: Lang, **known: Any) -> Self:
        message = problem.message(lang)
        return cls(kind=kind, status=problem.status, code=problem.code, message=message, **known)

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=2, exclude_none=True).encode() + b"\n"
