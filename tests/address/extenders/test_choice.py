import sys

import pytest

from pluto.address import AddressOptions, Analyzer
from pluto.findings import UsageError

AZA = "青森県弘前市大川字中桜川"


def analyze(extender, text):
    return Analyzer(AddressOptions(extender=extender)).analyze(text)


@pytest.mark.parametrize("extender", ["control", "heuristic", "morph"])
def test_the_lot_is_found_after_an_unlisted_name(extender):
    got = analyze(extender, f"{AZA}18番地10架空ハイツ2")
    assert (got.line1, got.line2, got.lot_start) == (f"{AZA}18番地10", "架空ハイツ2", len(AZA))


def test_without_an_extender_it_is_a_warning():
    got = analyze("none", f"{AZA}18番地10")
    assert (got.line2, got.findings[-1].code) == ("字中桜川18番地10", "lot_missing")


@pytest.mark.parametrize(
    ("name", "lot", "building"),
    [
        ("大銀河県銀河市太陽区町川町三村下", "ニ", "銀河ビルディング305"),
        ("三銀河県四日星市八丈町みなみ野", "三丁目五番地", "第2ビル"),
        ("架空県見本郡千代村ニセコ台", "12-3", "コーポ1"),
    ],
)
def test_the_heuristic_reads_an_unknown_address(name, lot, building):
    got = analyze("heuristic", name + lot + building)
    assert (got.line1, got.lot_start, got.line2) == (name + lot, len(name), building)


@pytest.mark.parametrize(("extender", "module"), [("morph", "sudachipy"), ("learned", "pycrfsuite")])
def test_an_absent_extra_is_named(monkeypatch, extender, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UsageError, match=rf"pluto-atena\[{extender}\]"):
        analyze(extender, "")
