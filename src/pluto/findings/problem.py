"""The reasons why a whole job stops. Each kind carries its exit code and its status."""

from typing import ClassVar, Literal

from pluto.findings.wording import Lang, catalogue


class Problem(Exception):
    """A catalogue code, and the values for the `{fields}` of its message."""

    exit_code: ClassVar[int] = 1
    status: ClassVar[Literal["failed", "refused"]] = "failed"

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = {name: str(value) for name, value in values.items()}

    def message(self, lang: Lang = "en") -> str:
        """The cause and the remedy."""
        return catalogue()[self.code].messages[lang].format(**self.values)

    def __str__(self) -> str:
        return self.message()


class Fault(Problem):
    """A fault of ours or of the machine: the same job may work later."""


class UsageError(Problem):
    """A wrong argument, option or ticket."""

    exit_code = 2
    status = "refused"


class Refusal(Problem):
    """Input that cannot be used."""

    exit_code = 3
    status = "refused"
