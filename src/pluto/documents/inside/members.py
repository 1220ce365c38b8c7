"""Rewrites some members of a zipped document."""

import zipfile
from collections.abc import Callable
from pathlib import Path


def rewrite_members(source: Path, editor: Callable[[str], Callable[[bytes], bytes] | None]) -> None:
    """`editor` gives the function that changes a member of this name, if any. Without a change, nothing is written."""
    draft = source.with_name("rewritten")
    with zipfile.ZipFile(source) as old:
        changed = {}
        for name in old.namelist():
            if (edit := editor(name)) and (content := edit(before := old.read(name))) != before:
                changed[name] = content
        if not changed:
            return
        with zipfile.ZipFile(draft, "w", compresslevel=1) as new:
            for name in dict.fromkeys(old.namelist()):
                new.writestr(name, changed.get(name) or old.read(name), old.getinfo(name).compress_type)
    draft.replace(source)
