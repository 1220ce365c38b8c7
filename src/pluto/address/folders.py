"""Where the postal index, updated postal data and a trained extender are kept, and how they are written."""

import os
from pathlib import Path


def own_folder(*, lasting: bool) -> Path:
    """The user's data folder for lasting files, or the cache folder for those that can be made again."""
    if chosen := os.environ.get("PLUTO_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("pluto") if lasting else platformdirs.user_cache_path("pluto")


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file whole or not at all, so processes that write the same file at once need no lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
