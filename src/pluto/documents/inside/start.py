"""The converter process's program: `python start.py MEMORY_MB LIBRARY_FOLDER…`."""

import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    memory = int(sys.argv[1]) << 20
    if sys.platform != "win32":  # where Pluto puts this process into a job with the limit
        import resource

        for limit, value in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CORE, 0)):
            with suppress(ValueError):  # the limit is lower already
                resource.setrlimit(limit, (value, value))
    sys.path += sys.argv[2:]
    # The two packages are entered without their __init__, whose imports would triple the time to start.
    documents = Path(__file__).parents[1]
    for name, folder in (("pluto", documents.parent), ("pluto.documents", documents)):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(folder)]

    from pluto.documents.inside.serve import serve

    serve(memory >> 20)
