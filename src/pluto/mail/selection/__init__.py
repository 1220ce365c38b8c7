"""Who gets no piece: opt-outs on other rows, stop lists and duplicates.

A job and an address book use the same code. In memory:

    rows = [identify(number, recipient, address, held=held, cells=cells) for ...]
    optouts, findings = read_stop_list(path, header, analyzer)
    stopped = {number: finding for ... if (finding := optouts.match(recipient, address, cells))}
    decisions = select(rows, dedupe="person", stopped=stopped)
"""

from pluto.mail.selection.identity import Identity, Unit, flag_among, identify
from pluto.mail.selection.optouts import OptOuts
from pluto.mail.selection.selector import Decision, select
from pluto.mail.selection.stop_lists import read_stop_list

__all__ = ["Decision", "Identity", "OptOuts", "Unit", "flag_among", "identify", "read_stop_list", "select"]
