import pytest

from pluto.address import AddressOptions, Analyzer
from pluto.mail.lists import ListOptions, map_columns, recipient_reader
from pluto.mail.selection import identify, read_stop_list, select
from tests.jobs import HANAKO, HEADER, TARO, typeset, write_list


@pytest.mark.parametrize("dedupe", [None, "person", "household"])
def test_rows_in_memory_are_decided_as_in_a_job(tmp_path, dedupe):
    rows = [TARO, HANAKO, (*TARO[:2], "架空 花子"), ("", "世田谷区若林1丁目2-3", "架空太郎"), HANAKO]
    stop = write_list(tmp_path / "stop.csv", [HANAKO])
    job = typeset(tmp_path, rows, suppress=stop, **({"dedupe_by": dedupe} if dedupe else {}))

    analyzer, read = Analyzer(AddressOptions()), recipient_reader(map_columns(HEADER)[0], ListOptions())
    optouts, _ = read_stop_list(stop, HEADER, analyzer)
    identities, stopped = [], {}
    for number, cells in enumerate(rows, 2):
        recipient = read(list(cells))
        address = analyzer.analyze_lines(recipient.address, recipient.postal_code)
        identities.append(identify(number, recipient, address))
        if finding := optouts.match(recipient, address, dict(zip(HEADER, cells, strict=True))):
            stopped[number] = finding
    decisions = select(identities, dedupe=dedupe, stopped=stopped)

    assert sorted(decisions) == [3, 4, 5, 6]
    for number, ((finding,), left_out) in decisions.items():
        assert job.found(finding.code)[str(number)] == finding.found
        assert left_out == (job.column("status")[number - 2] == "excluded")
