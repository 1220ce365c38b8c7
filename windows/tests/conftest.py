"""One Windows for all tests, with the installer of `make windows` run silently in it."""

import shutil

import pytest

from windows.build import INSTALLER, ROOT
from windows.tests.wine import Installed, Wine


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    wine = Wine(tmp_path_factory.mktemp("wine"))
    try:
        wine.boot()
        yield wine
    finally:
        wine.shut_down()


@pytest.fixture(scope="session")
def pluto(wine):
    wine.check(INSTALLER, "/S")
    installed = Installed(wine)
    assert installed.python.exists()
    return installed


@pytest.fixture
def desk(wine, tmp_path):
    """A folder with a Japanese name and a space in it, that holds the examples."""
    return shutil.copytree(ROOT / "examples", wine.drive / "宛名 仕事" / tmp_path.name)
