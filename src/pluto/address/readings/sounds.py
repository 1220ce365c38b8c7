"""Spells kana, and romaji of any system, in one way: Kunrei's, with f for フ and q for ッ."""

import re
import unicodedata
from functools import lru_cache

from pluto.text import fold_width

_ROWS = {
    "": "アイウエオ",
    "k": "カキクケコ",
    "s": "サシスセソ",
    "t": "タチツテト",
    "n": "ナニヌネノ",
    "h": "ハヒフヘホ",
    "m": "マミムメモ",
    "y": "ヤ・ユ・ヨ",
    "r": "ラリルレロ",
    "g": "ガギグゲゴ",
    "z": "ザジズゼゾ",
    "d": "ダ・・デド",
    "b": "バビブベボ",
    "p": "パピプペポ",
}
_SYLLABLES = {
    kana: consonant + vowel
    for consonant, row in _ROWS.items()
    for kana, vowel in zip(row, "aiueo", strict=True)
}
_ODD = "フfu ワwa ヮwa ヰi ヱe ヲo ンn ヂzi ヅzu ヴbu ッq ヶga ヵka ー: ・ ャ<ya ュ<yu ョ<yo ァ<a ィ<i ゥ<u ェ<e ォ<o"
_SYLLABLES |= {each[0]: each[1:] for each in _ODD.split()}
_KANA = {
    ord(kana) - shift: sound for kana, sound in _SYLLABLES.items() for shift in (0, 0x60 * (kana < "・"))
}
_SMALL = re.compile("[aiueo]?<")  # A small kana takes the place of the vowel before it.

_LENGTH_MARK = re.compile("([aiueo])[\u0304\u0302\u0305^]")
_RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        ("[^a-z]", ""),
        ("oh(?![aiueoy])", "oo"),
        ("m(?=[bpm])", "n"),
        ("t(?=ch)|([^aiueon])(?=\\1)", "q"),
        ("sh(?=i)", "s"),
        ("sh", "sy"),
        ("ch(?=i)", "t"),
        ("ch", "ty"),
        ("ts(?=u)", "t"),
        ("d?j(?=i)|d(?=[iuy])|dz", "z"),
        ("jy?", "zy"),
        ("hu", "fu"),
        ("wo", "o"),
        ("v", "b"),
    )
]
_LONG = re.compile("(?<=o)[ou:]+|(?<=u)[u:]+|:")
_DOUBLED = re.compile("(?<=o)[ou]+|(?<=e)[ei]+|(?<=a)a+|(?<=i)i+|(?<=u)u+|(?<=n)n+|:")
_UNVOICED = str.maketrans("gzdbpf", "ksthhh")
_UNSURE = re.compile("(?:tyo|mati)$|q|i(?=y)|(?<=[aiueo])(?:no|[kg]a)(?=[^aiueo])")
_DIGITS = ("", "iti", "ni", "san", "yon yo si", "go", "roku", "nana siti", "hati", "kyuu ku")


def kana_sound(kana: str) -> str:
    """tyuuou for チュウオウ, in hiragana or katakana of either width."""
    return _SMALL.sub("", fold_width(kana).translate(_KANA))


@lru_cache(maxsize=4096)
def romaji_sounds(word: str) -> tuple[str, ...]:
    """The sound of a word; two where an h before a vowel may mark a long o, as in Ohita but not in Ohashi."""
    plain = _LENGTH_MARK.sub(r"\1\1", unicodedata.normalize("NFKD", word).lower())
    sounds = []
    for sound in dict.fromkeys((plain, plain.replace("oh", "oo"), plain.replace("oh", "oo", 1))):
        for pattern, spelling in _RESPELLINGS:
            sound = pattern.sub(spelling, sound)
        sounds.append(sound)
    return tuple(dict.fromkeys(sounds))


def number_sounds(digits: str) -> tuple[str, ...]:
    """The ways to say a number in a place name: yon, yo and si for 4. No name counts to 100."""
    if len(digits) > 2 or not int(digits):
        return (digits,)
    tens, ones = divmod(int(digits), 10)
    heads = [""] if not tens else [f"{each}zyuu" for each in (_DIGITS[tens].split() if tens > 1 else [""])]
    return tuple(head + tail for head in heads for tail in _DIGITS[ones].split() or [""])


def marked(sound: str) -> str:
    """With one mark for a long o or u, however it was spelt."""
    return _LONG.sub(":", sound)


def sound_key(sound: str) -> str:
    """Without the length of vowels and of n, which romaji seldom shows."""
    return _DOUBLED.sub("", sound)


def rough_key(key: str) -> str:
    """Without what people misread or leave out: voicing (Yamasaki, Yamazaki), chō or machi, ッ, ノ and ヶ."""
    return _UNSURE.sub("", key).translate(_UNVOICED)
