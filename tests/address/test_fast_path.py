"""The fast path gives exactly what the general path gives, for towns all over the country."""

import random
import re
from functools import cache
from itertools import product
from typing import get_args

import pytest

from pluto.address import AddressOptions, Analyzer
from pluto.address.extenders.training import train
from pluto.address.postal.store import load_index

LOTS = """1-2-3 1-2-3 12-3 456 ７－８－９ 3丁目4番5号 3丁目4-5 ５番地 18番地の2 1234番地5 1-2-3-101 12ー3 1−2
一丁目二番 二丁目3-4 十八番地 字架空12 字中島３４番地１ 見本5-6 甲12 第3地割4 3丁目北2 0-0-0 1-2- 2001-02-03 40000
2丁目3番4－501号 5番地－7 無番地 3条4-5 7番町8 2丁6番51号 626の5 12281-9 17地割189番地5 5丁目6番31号-258号
2ｰ3ｰ9 3丁目 1号 5番4-439号室""".split()
BUILDINGS = """架空荘 見本ハイツ101 コーポ架空２０３号室 見本ビル3F 架空タワーB棟1201 ABCビル 一番館 3階
第2見本ビル 5F 201号室 見本荘2-B 架空様方 三鷹ビル 第一架空荘 ニュー見本 B棟 FKビル 353 141号 ﾐﾎﾝﾋﾞﾙ112 架空不動産(見本)
T.C.見本 土居ビル""".split()
WORDS = """1 305 ２０ - ー 丁目 番地 号 号室 階 F の 二 北 字 大字 町 条 第 ( ) 、 ・ ※ TEL 03-0000-0000 不在 なし
髙 𠮷 ｶﾞ 耕地 街区 日本 〒 ? 私書箱 2001/2/3 市 区""".split()
NOISE = [*WORDS, " ", "　", "\n", "\u200b", "\U000e0100"]
# The general path's steps begin with their plain cases, which must not change their results either.
SHORTCUTS = [
    "pluto.address.cleaning.steps.is_clean",
    "pluto.address.place.steps.as_listed",
    "pluto.address.split.usual_rest",
    "pluto.address.verify._plainly_borne_out",
]
CHOICES = {name: get_args(AddressOptions.model_fields[name].annotation) for name in ("repair", "extender")}


@cache
def all_codes():
    return list(dict.fromkeys(area.code for area in load_index().all_areas()))


def addresses(seed, count):
    """Columns and a code. Most are plain or one step from it, which is where two paths would part."""
    chance, index = random.Random(seed), load_index()
    pick = chance.choice
    codes = all_codes()
    for _ in range(count):
        area = pick(index.areas(pick(codes)))
        place = pick([area.prefecture] * 5 + [""]) + area.city + pick([""] * 7 + ["大字"]) + area.town
        text = place + pick(LOTS) + pick(["", pick(["", " ", "　"]) + pick(BUILDINGS)])
        for _ in range(pick([0, 0, 1, 1, 2])):
            at = chance.randint(pick([0, len(place), len(place)]), len(text))
            text = text[:at] + pick(NOISE) + text[at:]
        code = pick([area.code] * 6 + [area.code.replace("-", ""), area.code[1:], "", "", pick(codes), "12"])
        at = pick([len(place), chance.randint(0, len(text))])
        yield pick([[text], [text], [text[:at], text[at:]]]), code


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("extender") / "model"
    train([], path, made_up=100)
    return path


@pytest.mark.parametrize(
    ("repair", "extender", "keep_lines"), list(product(*CHOICES.values(), [False, True]))
)
def test_the_fast_path_equals_the_general_path(monkeypatch, model, repair, extender, keep_lines):
    options = AddressOptions(repair=repair, extender=extender, extender_model=model, keep_lines=keep_lines)
    both, general = Analyzer(options), Analyzer(options)
    general._fast_path = lambda text, code: None
    rows = list(addresses(f"{repair} {extender} {keep_lines}", 200))
    assert sum(both._fast_path("".join(lines), code) is not None for lines, code in rows) > 5
    quick = [both.analyze_lines(*row) for row in rows]
    for shortcut in SHORTCUTS:
        monkeypatch.setattr(shortcut, lambda *arguments: None)
    monkeypatch.setattr("pluto.address.extenders.heuristic._PLAIN_NAME", re.compile("(?!)"))
    for row, address in zip(rows, quick, strict=True):
        assert address == general.analyze_lines(*row), row


def test_every_option_is_compared():
    assert {*CHOICES, "keep_lines", "extender_model"} == set(AddressOptions.model_fields)
