"""The programs that the document tests need."""

import pytest

from pluto.documents import stop_warm_converter
from tests.documents.samples import run, write


@pytest.fixture(scope="module")
def sandbox(program):
    program("bwrap")
    yield
    stop_warm_converter()


@pytest.fixture(scope="module")
def office(program, sandbox):
    program("soffice")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def preview(sandbox, tmp_path, out):
    """Runs the pipeline on some bytes, under a name that tells nothing."""
    return lambda content, name="upload.bin", **options: run(write(tmp_path / name, content), out, **options)
