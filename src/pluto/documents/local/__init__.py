"""The converter on this machine, and the sandboxed process behind it."""

from pluto.documents.local.converter import LocalConverter, stop_warm_converter

__all__ = ["LocalConverter", "stop_warm_converter"]
