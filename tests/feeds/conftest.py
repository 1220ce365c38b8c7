"""Boards on real databases."""

import pytest

from tests.feeds.samples import Board
from tests.postgres import Postgres


@pytest.fixture(scope="session")
def feed_server(program):
    with Postgres(program) as server:
        yield server


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path, f"sqlite:///{tmp_path}/jobs.db")


@pytest.fixture(params=["sqlite", "postgresql"])
def any_board(request, board):
    if request.param == "postgresql":
        board.url = request.getfixturevalue("feed_server").new_database()
    return board
