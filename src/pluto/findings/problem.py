"""The reasons why a whole job stops. Each kind carries its exit code and its status."""

from errno import EAGAIN, EDQUOT, EIO, EMFILE, ENFILE, ENOMEM, ENOSPC, EROFS, ESTALE
from typing import ClassVar, Literal, Self

from pluto.findings.wording import Lang, entry_of


class Problem(Exception):
    """A catalogue code, and the values for the `{fields}` of its message."""

    exit_code: ClassVar[int] = 1
    status: ClassVar[Literal["failed", "refused"]] = "failed"

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = {name: _encodable(value) for name, value in values.items()}

    def message(self, lang: Lang = "en") -> str:
        """The cause and the remedy."""
        return entry_of(self.code).messages[lang].format(**self.values)

    def within(self, code: str, /, **values: object) -> Self:
        """A problem of the same kind whose message quotes this one, as `{cause_ja}` and `{cause_en}`."""
        return type(self)(code, cause_ja=self.message("ja"), cause_en=self.message("en"), **values)

    def __str__(self) -> str:
        return self.message()


class Fault(Problem):
    """A fault of ours or of the machine: the same job may work later."""


class UsageError(Problem, ValueError):
    """A wrong argument, option or ticket."""

    exit_code = 2
    status = "refused"


class Refusal(Problem):
    """Input that cannot be used."""

    exit_code = 3
    status = "refused"


def is_machines_fault(error: BaseException) -> bool:
    """Whether an error comes from a shortage or a failing disk, and so says nothing of the file that was read."""
    shortages = (ENOMEM, EMFILE, ENFILE, EAGAIN, ENOSPC, EDQUOT, EIO, ESTALE, EROFS)
    return isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno in shortages)


def as_problem(error: Exception) -> Problem:
    """Any exception as a problem with a code."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == ENOMEM):
        return Fault("out_of_memory")
    if isinstance(error, OSError):
        return Fault("disk_full" if error.errno in (ENOSPC, EDQUOT) else "system_error", cause=error)
    # The exception's own text is left out, because it can quote a row.
    return Fault("internal_error", cause=type(error).__name__)


def _encodable(value: object) -> str:
    """A file's name can hold bytes that are no text."""
    return str(value).encode(errors="replace").decode()
