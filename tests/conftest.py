"""Fixtures for the whole suite."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis mixes in constants from whichever modules are loaded, which would tie its examples to the tests' order.
providers._get_local_constants = lambda: providers._local_constants
# The suite keeps its own postal index, and never reads or replaces the user's.
os.environ["PLUTO_CACHE_DIR"] = str(ROOT / "build" / "test-cache")
# No test may ask a cloud's metadata address for credentials.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# A shell starts `make test &` with Ctrl-C ignored, and every process that a test starts would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data that may lie beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the public test data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds an outside program. Without it a test is skipped, or fails under CI."""

    def find(name):
        path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
        if path is None:
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop(f"{name} is not installed; `make test` installs it")
        return path

    return find
