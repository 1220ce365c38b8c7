"""A site's rewrites, its function, and its step after publishing."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from standardwebhooks import Webhook

from pluto.feeds import FeedTicket
from pluto.findings import UsageError
from pluto.pipeline import read_ticket
from tests.feeds.samples import posting, postings

REWRITES = r"""
[fields]
branch = ["shiten"]
label = []
[[rewrite]]
field = "title"
replace = '【急募】|(\d+)号店'
with = '\1'
[[rewrite]]
field = "employment_type"
map = { "Ａ" = "アルバイト", "1" = "正社員" }
[[rewrite]]
field = "company"
default = "架空商事 {branch}"
[[rewrite]]
field = "label"
derive = "{city}/{title}"
when = { employment_type = "正社員" }
"""
FUNCTION = """
def prepare(posting):
    if posting["reference"] == "2":
        raise ValueError("No agencies.")
    if posting["reference"] == "3":
        raise OSError("password=hunter2")
    if posting["reference"] == "4":
        return {**posting, "title": ["a list"]}
    if posting["reference"] == "5":
        raise SystemExit
    posting["pay"] = posting["pay"].replace("1,300", "900" if posting["reference"] == "6" else "1,500")
    posting["rank"] = len(posting["title"] + posting["station"])
"""


def test_rewrites_come_before_the_rules(board):
    feed = [
        posting(1, title="【急募】販売 3号店", jobtype="a"),
        posting(2, company="", shiten="本店", jobtype="1"),
    ]
    assert board.send(feed, rules=board.file(REWRITES)).rejected == 0
    first, second = board.live().values()
    assert (first["title"], first["employment_type"], first["company"]) == (
        "販売 3",
        "part_time",
        "架空商事株式会社",
    )
    assert (second["company"], second["details"]["label"]) == ("架空商事 本店", "渋谷区/販売スタッフ")
    assert "label" not in first["details"]


def test_a_function_that_raises_rejects_that_posting_alone(board):
    (board.folder / "site.py").write_text(FUNCTION)
    rules = board.file('function = "site.py:prepare"')
    board.send(postings(*range(1, 8)), rules=rules, workers=2, block_rows=3)
    assert [(one["pay_min"], one["details"]["rank"]) for one in board.live().values()] == [(1500, "6")] * 2
    assert board.findings("reference", "code", "found") == [
        ("2", "function_failed", "No agencies."),
        ("3", "function_failed", "OSError (site.py:6)"),
        ("4", "function_failed", "the function set title to list, not to text"),
        ("5", "function_failed", "SystemExit (site.py:10)"),
        ("6", "pay_below_minimum", "¥900/h"),
    ]
    (board.folder / "site.py").write_text(FUNCTION.replace("1,500", "1,600"))
    assert board.send(postings(*range(1, 8)), rules=rules).changed == 2


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('function = "nowhere.py:f"', "FileNotFoundError"),
        ('function = "json:nothing"', "AttributeError"),
        ('function = "prepare"', "module:function"),
        ('[[rewrite]]\nfield = "titel"\ndefault = "a"', "title"),
        ('[[rewrite]]\nfield = "title"\nderive = "{cty}"', "city"),
        ('[[rewrite]]\nfield = "title"', "one of replace"),
        ("[[rewrite]]\nfield = 'title'\nreplace = 'a'\nwith = '\\2'", "invalid group"),
    ],
)
def test_a_mistake_stops_the_job_before_any_work(board, rules, message):
    with pytest.raises(UsageError, match=message):
        board.send([posting()], rules=board.file(rules))


@pytest.mark.parametrize("key", ["rules", "function", "rewrite", "after_command", "after_webhook"])
def test_an_advertiser_s_ticket_can_set_none_of_it(key):
    with pytest.raises(UsageError, match=key):
        read_ticket(FeedTicket, None, {key: "x"})


def test_a_step_that_fails_is_visible_undoes_nothing_and_runs_again(board, told):
    told.broken.touch()
    summary = board.send(postings(1, 2), after_command=told.command, source="a b")
    assert (summary.status, summary.code, summary.added) == ("degraded", "feed_after_step_failed", 2)
    assert (len(board.live("a b")), told()) == (2, [])
    assert "command_exit_7" in (board.out / "report.html").read_text("utf-8")
    told.broken.unlink()
    assert board.send([], after_command=told.command, source="a b").code == "feed_shrinks"
    assert board.send(postings(1, 2, 3), after_command=told.command, source="a b").status == "done"
    assert told() == ["a b 1 2", "a b 3 3"]


def test_the_webhook_is_signed(board):
    secret, events = "whsec_bWFkZS11cC1rZXk=", []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            events.append(Webhook(secret).verify(body, dict(self.headers)))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        thread = threading.Thread(target=server.handle_request, daemon=True)
        thread.start()
        url = f"http://127.0.0.1:{server.server_port}/"
        assert board.send(postings(1, 2), after_webhook=url, after_webhook_secret=secret).status == "done"
    assert [(one["data"]["source"], one["data"]["first"], one["data"]["last"]) for one in events] == [
        ("acme", 1, 2)
    ]
