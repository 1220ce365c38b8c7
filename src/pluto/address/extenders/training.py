"""Trains the learned extender, on addresses made up from the postal data and on a user's corrected lists."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pluto.address import lot
from pluto.address.buildings import HOUSES, INSTITUTIONS
from pluto.address.extenders.learned import BUILDING, LOT, PLACE, crfsuite, features, wrap
from pluto.address.folders import write_whole
from pluto.address.folding import fold_name
from pluto.address.postal.areas import AreaKind
from pluto.address.postal.store import load_index
from pluto.findings import Fault, Refusal
from pluto.tables import read_table, unguard

MADE_UP = 12_000
MOST_CORRECTED = 50_000
_LONGEST_LINE = 100
_LOTS = ("{}-{}-{}", "{}-{}", "{}丁目{}-{}", "{}丁目{}番{}号", "{}{}番地{}", "{}{}番地", "{}{}", "第{}地割{}")
_KANJI_LOTS = ("{}丁目{}番{}号", "{}番地", "{}番地の{}", "{}ノ{}", "{}")
_ROOMS = ("", "", "{}0{}", "{}0{}号室", "{}階", " {}F", "A棟{}0{}", "第{}")
_HEADERS = (("line1", "line2"), ("住所1", "住所2"))


class LabelledAddress(NamedTuple):
    """An address to learn from, in its three parts."""

    place: str
    lot: str
    building: str


def train(lists: Sequence[Path], out: Path, made_up: int = MADE_UP) -> int:
    """Writes the model, and returns how many rows of the lists it learnt from."""
    trainer = crfsuite().Trainer("lbfgs", {"c1": 0.05, "c2": 0.05, "max_iterations": 60}, verbose=False)
    corrected = [example for path in lists for example in _corrected(path)][:MOST_CORRECTED]
    for place, number, building in (*islice(_made_up(), made_up), *corrected):
        labels = PLACE * len(place) + LOT * len(number) + BUILDING * len(building)
        trainer.append(features(place + number + building), list(labels))
    with TemporaryDirectory() as folder:
        model = Path(folder, "model")
        trainer.train(str(model))
        try:
            write_whole(out, wrap(model.read_bytes()))
        except OSError as error:
            raise Fault("extender_model_unwritable", path=out, reason=error.strerror) from error
    return len(corrected)


def _made_up() -> Iterator[LabelledAddress]:
    """Endless made-up addresses. Other towns' names stand in for 字 names and for the names of buildings."""
    chance = random.Random(1)
    pick = chance.choice
    places = [area[1:4] for area in load_index().all_areas() if area.kind == AreaKind.TOWN and not area.note]
    while True:
        prefecture, city, town = pick(places)
        aza = pick(("", "", "字", "字", " ")) + pick(places)[2] if chance.random() < 0.5 else ""
        place = pick((prefecture, prefecture, "")) + city + pick(("", "", "", "大字")) + town + aza
        if chance.random() < 0.15:
            number = pick(_KANJI_LOTS).format(*chance.choices("一二三四五六七八九十", k=3))
        else:
            number = pick(_LOTS).format(*(chance.randint(1, 30) for _ in range(3))) * (chance.random() < 0.95)
        name, kind = pick(places)[2], pick(HOUSES + INSTITUTIONS)
        room = pick(_ROOMS).format(chance.randint(1, 9), chance.randint(1, 9))
        building = pick(("", "", " ")) + pick((name + kind, name + kind, kind + name)) + room
        yield LabelledAddress(place, number, building if chance.random() < 0.5 else "")


def _corrected(path: Path) -> list[LabelledAddress]:
    rows = read_table(path)
    columns = next(filter(None, map(_columns, islice(rows, 20))), None)
    examples = []
    for row in rows if columns else ():
        line1, line2 = (unguard(row[at]).strip() if at < len(row) else "" for at in columns or ())
        if max(len(line1), len(line2)) <= _LONGEST_LINE and (example := _example(line1, line2)):
            examples.append(example)
            if len(examples) == MOST_CORRECTED:
                break
    if not examples:
        raise Refusal("training_list_unusable", path=path.name)
    return examples


def _columns(header: list[str]) -> list[int] | None:
    names = [fold_name(cell) for cell in header]
    return next(([names.index(name) for name in pair] for pair in _HEADERS if set(pair) <= set(names)), None)


def _example(line1: str, line2: str) -> LabelledAddress | None:
    """A corrected row as an example. Its lot is the longest one that ends line 1."""
    start = next((at for at in range(1, len(line1)) if lot.LOT.fullmatch(line1, at)), None)
    if start is None:
        return None
    return LabelledAddress(line1[:start], line1[start:], f" {line2}" if re.match(r"\d", line2) else line2)
