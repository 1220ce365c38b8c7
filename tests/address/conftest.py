"""Analyzers for the address tests."""

import pytest

from pluto.address import AddressOptions, Analyzer


@pytest.fixture(scope="session")
def analyzer():
    return Analyzer(AddressOptions())


@pytest.fixture(scope="session")
def suggester():
    return Analyzer(AddressOptions(repair="suggest"))


@pytest.fixture(scope="session")
def keeper():
    return Analyzer(AddressOptions(keep_lines=True))
