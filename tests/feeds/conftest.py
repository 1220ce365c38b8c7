"""Boards on real databases."""

import sys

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


@pytest.fixture
def told(tmp_path):
    """A command for the step after publishing, and what it has been told. It fails while `broken` exists."""
    log, broken = tmp_path / "told", tmp_path / "broken"
    log.touch()
    script = "import os,sys; os.path.exists(sys.argv[2]) and sys.exit(7)"
    script += "; print(*sys.argv[3:], file=open(sys.argv[1], 'a'))"

    def lines():
        return log.read_text().splitlines()

    lines.command = f'"{sys.executable}" -S -c "{script}" "{log}" "{broken}" {{source}} {{first}} {{last}}'
    lines.broken = broken
    return lines
