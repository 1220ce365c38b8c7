"""Measures how often old, romaji and kana addresses get the right postal code, and whether real towns stay.

Usage: address_forms.py FOLDER [FORM…] [--half tuning|held-out] [--rows N] [--misses]

FOLDER holds postal_2007.zip, ken_all_rome.zip and towns_geolonia.zip, as docs/performance.md describes them.
The kana come from the installed postal data. Run it before and after loading e-Stat's list of mergers.
"""

import argparse
import csv
import io
import random
import re
import zipfile
import zlib
from collections import Counter
from pathlib import Path

from pluto.address import AddressOptions, Analyzer
from pluto.address.folding import place_key
from pluto.address.postal.areas import AreaKind
from pluto.address.postal.store import current_data, load_index
from pluto.findings import Level

INDEX = load_index()
KUNREI = {"shi": "si", "chi": "ti", "tsu": "tu", "fu": "hu", "ji": "zi", "sh": "sy", "ch": "ty", "j": "zy"}
LONG_O, LONG_U = ["ō", "ô", "ou", "oo", "oh"], ["ū", "û", "uu"]
UNITS = {"ken": "Prefecture", "shi": "City", "ku": "Ward"}
HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def table(path):
    with zipfile.ZipFile(path) as archive:
        return list(csv.reader(io.StringIO(archive.read(archive.namelist()[0]).decode("utf-8-sig"))))


def towns_of(code):
    return [area for area in INDEX.areas(f"{code[:3]}-{code[3:]}") if area.kind == AreaKind.TOWN]


def lot(chance):
    return "-".join(str(chance.randint(1, 9)) for _ in range(chance.randint(2, 3)))


def merged(folder, chance):
    """Towns of 2007 whose municipality or ward is no more, and whose code still means a town."""
    today = {(city.prefecture, place_key(city.name)) for city in INDEX.cities}
    for code, prefecture, city, town, _ in dict.fromkeys(map(tuple, table(folder / "postal_2007.zip")[1:])):
        if town and (prefecture, place_key(city)) not in today and towns_of(code):
            yield city, code, f"{prefecture}{city}{town}{lot(chance)}"


def respelt(name, kana, chance):
    """Japan Post's romaji, which marks no long vowel, in one of the ways in which people write it."""
    name = name.lower()
    if chance.random() < 0.5:
        if len(re.findall("[オコソトノホモヨロゴゾドボポョ][ウオ]", kana)) == name.count("o"):
            name = name.replace("o", chance.choice(LONG_O))
        if len(re.findall("[クスツフユルグズュ]ウ", kana)) == name.count("u") and "ou" not in name:
            name = name.replace("u", chance.choice(LONG_U))
    if chance.random() < 0.25:
        name = re.sub(
            "(?<!o)(?:" + "|".join(KUNREI) + ")|(?<=o)(?:shi|chi|tsu|ji)", lambda old: KUNREI[old[0]], name
        )
    return name


def romaji(folder, chance):
    """Japan Post's romaji of 2020, in both orders, with and without units, for codes that still mean a town."""
    kana = {row.code: row.town_kana for row in current_data().towns}
    for code, _, city, town, *names in table(folder / "ken_all_rome.zip"):
        if "場合" in town or town.count("）") > town.count("（") or not towns_of(code):
            continue
        if town.partition("（")[0].replace("　", "")[-1:] not in {area.town[-1] for area in towns_of(code)}:
            continue  # a note that runs on from the line before, or a town that has been renamed
        style = chance.choice(["{}-{}", "{}-{}", "{} {}", "{}{}", "{}", "English"])
        units = [
            (f"{stem} {UNITS.get(unit, unit)}" if style == "English" else style.format(stem, unit)).strip(
                "- "
            )
            for name in names[:2]
            for stem, unit in re.findall(
                r"(\S.*?)(?: (ken|to|fu|shi|ku|gun|cho|machi|mura|son)\b|$)", name.lower()
            )
        ]
        town, number = respelt(names[2].partition("(")[0], kana[code], chance), lot(chance)
        western = ", ".join(reversed(units))
        text = chance.choice(
            [
                f"{number} {town}, {western}",
                f"Kaku Heights 203, {number} {town}, {western}, Japan",
                f"{town} {number}, {western} Japan",
                f"{' '.join(units)} {town} {number}",
                f"{', '.join(units)}, {town} {number} Kaku Heights 203",
            ]
        )
        yield city, code, chance.choice([str.title, str.title, str.upper, str.lower])(text)


def kana(folder, chance):
    """Today's towns by their readings, in hiragana or katakana, with and without spaces."""
    for row in current_data().towns:
        if any(row.town.startswith(area.town) for area in towns_of(row.code)):
            if "場合" in row.town or "、" in row.town.partition("(")[0]:
                continue
            names = (row.prefecture_kana, row.city_kana, row.town_kana.partition("(")[0])
            text = chance.choice(["", "", " "]).join(names) + lot(chance)
            yield row.city, row.code, chance.choice([text, text.translate(HIRAGANA)])


def outcome(address, code):
    if address.postal_code.replace("-", "") == code and (address.town or address.barcode):
        return "right"
    if any(area[1:4] == (address.prefecture, address.city, address.town) for area in towns_of(code)):
        return "right town, but not its code"  # The made-up lot lies in another part of the town.
    findings = [each for each in address.findings if each.code != "postal_code_missing"]
    if not any(each.level >= Level.WARNING for each in findings):
        return "silently wrong"
    return "wrong, with a warning" if address.town and address.barcode else "unresolved"


def in_half(city, half):
    """Halves are by municipality, so that no rule is tuned on a neighbour of a town that is held out."""
    return half is None or zlib.crc32(place_key(city).encode()) % 2 == (half == "held-out")


def score(form, args, analyze):
    chance = random.Random(1)
    cases = [case for case in form(args.folder, chance) if in_half(case[0], args.half)]
    cases = chance.sample(cases, min(args.rows, len(cases)))
    for label, with_code in (("with the code", True), ("without", False)):
        counts = Counter()
        for _, code, text in cases:
            address = analyze(text, code * with_code)
            counts[result := outcome(address, code)] += 1
            if args.misses and result != "right":
                print("", result, code, text, address.postal_code, address.line1, sep="\t")
        shares = ", ".join(f"{name} {count / len(cases):.2%}" for name, count in counts.most_common())
        print(f"{form.__name__}, {label}, of {len(cases):,}: {shares}")


def real_towns(args, analyze):
    """Counts the real towns that Japan Post does not list, and that are rewritten into another."""
    listed = {(city.prefecture, place_key(city.name)): city.towns for city in INDEX.cities}
    rows = table(args.folder / "towns_geolonia.zip")[1:]
    towns = dict.fromkeys((*row[:2], re.sub("[一二三四五六七八九十]+丁目$", "", row[2])) for row in rows)
    unlisted = [
        "".join(row)
        for row in towns
        if in_half(row[1], args.half)
        and place_key(row[2]) not in listed.get((row[0], place_key(row[1])), [place_key(row[2])])
    ]
    printed = ((name, (got := analyze(f"{name}99")).line1 + got.line2) for name in unlisted)
    changed = [(name, text) for name, text in printed if text != f"{name}99"]
    for change in changed if args.misses else ():
        print("", *change, sep="\t")
    print(f"real towns that are not listed: {len(changed)} of {len(unlisted):,} are rewritten")


def main():
    forms = {form.__name__: form for form in (merged, romaji, kana)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("forms", nargs="*", default=[*forms, "towns"])
    parser.add_argument("--half", choices=["tuning", "held-out"])
    parser.add_argument("--rows", type=int, default=10_000, help="the most to draw for each form")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    analyze = Analyzer(AddressOptions()).analyze
    for name in args.forms:
        if name == "towns":
            real_towns(args, analyze)
        else:
            score(forms[name], args, analyze)


if __name__ == "__main__":
    main()
