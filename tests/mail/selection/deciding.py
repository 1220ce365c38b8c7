"""Decides a small list in memory, as an address book does."""

from functools import cache

from pluto.address import AddressOptions, Analyzer
from pluto.mail.selection import identify, read_stop_list, select
from tests.mail.lists.reading import in_memory


@cache
def analyzer():
    return Analyzer(AddressOptions())


def decide(header, *lines, stop=None, dedupe=None, **options):
    """For each row: "out" or "in", then the code and `found` of each finding."""
    names, identities, stopped = header.split(","), [], {}
    optouts = stop and read_stop_list(stop, names, analyzer())[0]
    for number, recipient in enumerate(in_memory(header, *lines, **options).recipients, 2):
        cells = dict(zip(names, lines[number - 2].split(","), strict=True))
        address = analyzer().analyze_lines(recipient.address, recipient.postal_code)
        identities.append(identify(number, recipient, address, cells=cells))
        if optouts and (finding := optouts.match(recipient, address, cells)):
            stopped[number] = finding
    decisions = select(identities, dedupe=dedupe, stopped=stopped)
    return [_in_words(one, *decisions.get(one.row, ((), False))) for one in identities]


def _in_words(one, findings, left_out):
    words = [f"{finding.code}={finding.found}" for finding in findings]
    return " ".join(["out" if left_out or one.excluded else "in", *words])
