"""`pluto ingest`, `postings` and `changes`."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from pluto.cli.main import pluto

EXAMPLE = Path(__file__).parents[2] / "examples" / "feed.xml"
INGEST = ["ingest", str(EXAMPLE), "-o", "out", "--today", "2026/12/25"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PLUTO_FEEDS_DATABASE_URL", raising=False)
    return lambda *arguments: CliRunner().invoke(pluto, [*arguments, "--lang", "en"])


def test_the_example_is_published_and_read_back(run):
    result = run(*INGEST, "--source", "acme", "--strict")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (4, "Postings: 5 = 3 accepted + 2 rejected")
    live = [json.loads(line) for line in run("postings", "--source", "acme").stdout.splitlines()]
    assert [(one["city"], one["pay_unit"], one["pay_min"]) for one in live] == [
        ("渋谷区", "hour", 1300),
        ("大阪市北区", "month", 250000),
        ("札幌市白石区", "day", 12000),
    ]
    change = json.loads(run("changes", "--db", "sqlite:///jobs.db", "--since", "2").stdout)
    assert change == {"seq": 3, "action": "added", "source": "acme", "reference": "A-003", "posting": live[2]}


@pytest.mark.parametrize(
    ("arguments", "exit_code", "code"),
    [
        (INGEST, 2, "feed_source_missing"),
        ([*INGEST, "--source", "a", "--today", "someday"], 2, "option_invalid"),
        ([*INGEST, "--source", "a", "--db", "sqlite:///out/jobs.db"], 2, "input_in_output"),
        ([*INGEST, "--source", "a", "--db", "sqlite:///no/such/jobs.db"], 1, "feed_database_failed"),
        (
            [*INGEST, "--source", "a", "--db", "postgresql://a:x@hunter2@127.0.0.1/jobs"],
            2,
            "feed_database_url",
        ),
        ([*INGEST, "--source", "a", "--max-postings", "2"], 3, "feed_too_many"),
        (["changes"], 2, "feed_database_missing"),
    ],
)
def test_what_stops_a_command_is_named(run, arguments, exit_code, code):
    result = run(*arguments)
    assert (result.exit_code, result.stderr.split()[-1]) == (exit_code, f"[{code}]")
    assert "hunter2" not in result.output


def test_a_source_that_was_never_ingested_suggests_the_nearest(run):
    run(*INGEST, "--source", "acme")
    result = run("postings", "--source", "acne")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Did you mean: acme?" in result.stderr


def test_a_feed_that_shrinks_is_refused_with_its_findings_and_the_earlier_result_is_kept(run):
    run(*INGEST, "--source", "acme")
    Path("few.csv").write_text("id,title,単価\nA-001,販売,1300\n", "utf-8")
    result = run("ingest", "few.csv", "-o", "out", "--source", "acme")
    assert (result.exit_code, result.stderr.split()[-1]) == (3, "[feed_shrinks]")
    assert "missing_pay" in Path("out/findings.csv").read_text("utf-8")
    assert "nothing was changed" in Path("out/report.html").read_text("utf-8")
    statuses = [
        json.loads(Path(f"out/{place}summary.json").read_bytes())["status"] for place in ("", "previous/")
    ]
    assert statuses == ["refused", "done"]
    assert "--column FIELD=単価" in run("ingest", "few.csv", "-o", "out", "--source", "other").stdout
