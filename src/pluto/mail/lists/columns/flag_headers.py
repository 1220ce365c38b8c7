"""Recognises headers that mean "send" or "do not send": 年賀状, DM送付可否, 郵送不要フラグ."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from pluto.mail.lists.columns.vocabulary import header_words, squeeze
from pluto.mail.lists.words import any_of
from pluto.text import compile_late, fold

_NEED_A_VERB = ("catalogue", "bulletin")
_STANDS_ALONE = ("dm", "ダイレクトメール", "directmail", "はがき", "ハガキ", "葉書")
_LEGEND = re.compile(r"[(\[【<※\n].*", re.DOTALL)
_has_cross = re.compile(r"[(\[【<※\n].*[×✕]", re.DOTALL).search
REFUSAL = r"(?:ない|不要|不可|停止|拒否|除外|対象外|ng|no)"
# A legend that gives the usual meaning: 0:送らない, 不要なら×. Any other refusal in it may turn the marks round.
_USUAL_LEGEND = compile_late(
    rf"[0×✕x][ :=はが…]*[^\d○〇×,、/ ]*{REFUSAL}|{REFUSAL}[^\d○〇,、/ ]*[0×✕](?![:=])"
    "|[要可]/不[要可]"
)


class FlagHeader(NamedTuple):
    field: str  # "print" or "skip"
    occasion: str  # a key of the table `occasions`, or "" for all mail


@lru_cache(maxsize=1024)
def flag_header(header: str) -> FlagHeader | None:
    text = fold(header)
    # DM(不要) means "do not send", but DM(不要は×) the opposite.
    if not _has_cross(text) and (flag := _parse(squeeze(text))):
        return flag
    if not (legend := _LEGEND.search(text)) or re.search(r"\d\d|済|受|履歴|前回|昨年|去年", legend[0]):
        return None  # 年賀状(2025) and 年賀状(受) are records
    flag = _parse(squeeze(text[: legend.start()]))
    is_turned = flag and flag.field == "print" and re.search(REFUSAL, _USUAL_LEGEND.sub("", legend[0]))
    return None if is_turned else flag


def _parse(text: str) -> FlagHeader | None:
    words = header_words()
    if not (match := _pattern().fullmatch(text)):
        return None
    if match["skip"]:
        return FlagHeader("skip", "")
    occasion = next((key for key, names in words["occasions"].items() if match["mail"] in names), "")
    is_clear = (occasion and occasion not in _NEED_A_VERB) or match["mail"] in _STANDS_ALONE
    if not (match["verbs"] or (match["mail"] and (match["endings"] or is_clear or text[0] == "要"))):
        return None
    endings = re.findall(_ending(), match["endings"])
    if {"受取", "受け取り"}.intersection(endings[-1:]):  # 年賀状受取 is a record
        return None
    return FlagHeader("skip" if set(endings).intersection(words["flags"]["no"]) else "print", occasion)


@cache
def _ending() -> str:
    words = header_words()["flags"]
    return any_of(words["yes"] + words["no"])


@cache
def _pattern() -> re.Pattern[str]:
    words = header_words()
    flags = words["flags"]
    mail = any_of([*flags["mail"], *(name for names in words["occasions"].values() for name in names)])
    return re.compile(
        rf"{any_of(flags['openers'])}{{0,3}}?(?:(?P<skip>{any_of(flags['skip'])})(?:フラグ|flg|flag|対象|者|人)?"
        rf"|(?P<mail>{mail})?[のを]?(?P<verbs>{any_of(flags['verbs'])}{{0,2}})"
        rf"(?P<endings>{_ending()}{{0,4}}))"
    )
