"""Keeps compiled templates between runs, in Jinja's own private folder among the user's temporary files."""

import pickle
from contextlib import suppress

import jinja2
from jinja2.bccache import Bucket

# Jinja notices another template or Python, but not another Jinja. Count up when the environment's options change.
_FILES = f"pluto-1-jinja-{jinja2.__version__}-%s.cache"


class _ForgivingCache(jinja2.FileSystemBytecodeCache):
    """A file that cannot be read or written only costs time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache() -> jinja2.BytecodeCache | None:
    """None where there is no such folder, or where it is someone else's."""
    try:
        return _ForgivingCache(pattern=_FILES)
    except (OSError, RuntimeError):
        return None
