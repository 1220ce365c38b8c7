"""The order in which hosts are asked. None is called here."""

import random
from collections import Counter
from types import SimpleNamespace

from pluto.documents.remote import ConverterHost, routing
from pluto.documents.remote.routing import HostChoice
from pluto.findings import Fault

SMALL, BIG = (
    ConverterHost(url="http://127.0.0.1:1", slots=1),
    ConverterHost(url="http://127.0.0.1:2", slots=3),
)


def asked(answers, wait_seconds=0):
    search, hosts = HostChoice([SMALL, BIG], "docx", wait_seconds), []
    for host in search:
        hosts.append(host)
        search.pass_over(host, Fault(answers[host]))
    return hosts


def test_hosts_are_chosen_in_proportion_to_their_slots(monkeypatch):
    monkeypatch.setattr(routing, "random", random.Random(1))
    first = Counter(next(iter(HostChoice([SMALL, BIG], "docx", 0))) for _ in range(1000))
    assert 700 < first[BIG] < 800


def test_a_dead_host_is_left_alone_while_another_is_only_busy(monkeypatch):
    pauses = []
    monkeypatch.setattr(routing, "time", SimpleNamespace(monotonic=lambda: sum(pauses), sleep=pauses.append))
    answers = {SMALL: "converter_busy", BIG: "converter_silent"}
    counts = Counter(asked(answers, 0.5))
    assert counts[SMALL] > counts[BIG] == 1
    assert asked(answers) == [SMALL]
    assert asked(answers | {SMALL: "converter_silent"}) == [SMALL, BIG]
