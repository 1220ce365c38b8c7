"""Japanese address typesetting (宛名組版). Everything outside `__all__` is private."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pluto.address import Address
    from pluto.api.address import analyze, lookup
    from pluto.api.documents import preview
    from pluto.api.feeds import ingest
    from pluto.api.mail import check, typeset
    from pluto.api.typesetter import Card, Typesetter
    from pluto.findings import Finding, UsageError
    from pluto.results import Summary

__all__ = [
    "Address",
    "Card",
    "Finding",
    "Summary",
    "Typesetter",
    "UsageError",
    "analyze",
    "check",
    "ingest",
    "lookup",
    "preview",
    "typeset",
]

# Imported on first use, which keeps `import pluto` and `pluto --help` instant.
_HOMES = {
    "Address": "address",
    "Card": "api.typesetter",
    "Finding": "findings",
    "Summary": "results",
    "Typesetter": "api.typesetter",
    "UsageError": "findings",
    "analyze": "api.address",
    "check": "api.mail",
    "ingest": "api.feeds",
    "lookup": "api.address",
    "preview": "api.documents",
    "typeset": "api.mail",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'pluto' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"pluto.{_HOMES[name]}"), name)
        return globals()[name]
