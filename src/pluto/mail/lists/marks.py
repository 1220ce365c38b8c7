"""Reads cells that hold a yes or a no, and judges the columns that say whether a row is printed."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from pluto.findings import Finding
from pluto.mail.lists.mapping import Flag
from pluto.mail.lists.shapes import mostly
from pluto.mail.lists.words import ANSWERS, NOTHING
from pluto.text import fold, fold_tight


class Answer(Enum):
    BLANK = auto()
    YES = auto()  # to whatever the header asks
    NO = auto()
    CROSS = auto()  # a no, or just somebody's way of ticking
    ALWAYS = auto()  # "send", under any header
    NEVER = auto()
    UNKNOWN = auto()


_SIGNS = dict.fromkeys([*ANSWERS["circles"], *ANSWERS["ticks"]], Answer.YES)
_SIGNS |= dict.fromkeys(ANSWERS["crosses"], Answer.CROSS)
_WORDS = _SIGNS | {"": Answer.BLANK} | dict.fromkeys(ANSWERS["spelt_crosses"], Answer.CROSS)
_WORDS |= {word: Answer[kind.upper()] for kind in ("yes", "no", "always", "never") for word in ANSWERS[kind]}
_INVISIBLE = re.compile("[\u200b-\u200d\ufe0e\ufe0f\ufeff]")
_numbered = re.compile(r"\d[:.=_](\D+)").fullmatch  # 1:送る
_with_remark = re.compile(r"([^(]+)\(.*\)").fullmatch  # 不要(本人より)
# Words that a column of other things may hold too: a count, an initial, a blood type, or "nothing".
_is_vague = re.compile(r"-?\d(?:\.0)?|[a-z]|true|false|[-―ー−‐—–*★■□]|無し?|なし").fullmatch
# What a person asks for or what has befallen them, as against what the sender chooses for one mailing.
_is_lasting = re.compile(
    "拒否|停止|禁止|辞退|断り|止め|ストップ|じまい|仕舞|いらない|要らない|受け取らない|喪中|死亡|逝去|故人|転居|不明|返戻|不達"
    "|opt|stop|オプトアウト|unsubscribe|deceased|do ?n[o']?t ?(?:mail|send|contact)|no ?mail"
).search
_is_permission = re.compile("可|要|希望|同意|許諾|承諾|dm|ダイレクトメール|ok|(?<![a-z])ng").search
_is_for_one_mailing = re.compile("印刷|印字|出力|対象|今回|今年|本年|print").search


@lru_cache(maxsize=1024)  # a column of marks holds few different values
def answer_in(cell: str) -> Answer:
    text = _INVISIBLE.sub("", fold_tight(cell)).removesuffix(".0")
    if part := _numbered(text) or _with_remark(text):
        text = part[1]
    if (
        text[:1] in _SIGNS
        and text[1:] in _WORDS
        and _says_yes(_WORDS[text[1:]]) == _says_yes(_SIGNS[text[0]])
    ):
        text = text[0]  # ×不要
    return _WORDS.get(text, Answer.UNKNOWN)


def is_answer(cell: str) -> bool:
    return answer_in(cell) is not Answer.UNKNOWN


def is_marked(cell: str) -> bool:
    """Whether the cell says anything but no."""
    is_no = answer_in(cell) in (Answer.BLANK, Answer.NO, Answer.CROSS)
    return not is_no and fold_tight(cell) not in NOTHING


def holds_answers(cells: list[str]) -> bool:
    """Whether a column with a flag's header is a flag. One headed 印刷 may hold the dates of printing instead."""
    return not cells or mostly(cells, is_answer)


def holds_marks(cells: Iterable[str]) -> bool:
    """Whether a column holds marks, whatever its header. A column of 1 and 0 must have both, or blanks."""
    cells = list(cells)
    plain = [cell for cell in set(cells) if cell and is_answer(cell) and not _is_vague(fold_tight(cell))]
    if plain:
        filled = [cell for cell in cells if cell]
        return 3 * sum(map(is_answer, filled)) >= len(filled)  # the rest may be △, 未定 or remarks
    answers = set(map(answer_in, set(cells)))
    return Answer.UNKNOWN not in answers and len(answers) > 1 and bool(answers & {Answer.YES, Answer.CROSS})


def settle(flag: Flag, cells: Iterable[str]) -> None:
    """Decides, from the whole column, what its blanks, crosses and zeros mean."""
    texts = {fold_tight(cell) for cell in set(cells)}
    answers = set(map(answer_in, texts))
    has_yes = any(map(_says_yes, answers))
    if flag.skips:
        flag.cross_is_no = Answer.YES in answers and Answer.CROSS in answers
    elif has_yes:  # a blank is the opposite of the only mark in use
        flag.blank = "doubt" if answers & {Answer.NO, Answer.CROSS, Answer.NEVER} else "skip"
    flag.zero_is_unclear = "0" in texts and Answer.CROSS in answers and "1" not in texts


def judge(flag: Flag, header: str, cell: str) -> Finding | None:
    """Why the row is not simply printed. The code `print_flag_off` leaves it out."""
    answer = answer_in(cell)
    if answer is Answer.BLANK:
        code = _FOR_BLANK[flag.blank]
    elif answer is Answer.UNKNOWN or (flag.zero_is_unclear and fold_tight(cell) == "0"):
        code = "print_flag_unclear"
    elif answer is Answer.CROSS and flag.skips:
        code = "" if flag.cross_is_no else "print_flag_unclear"
    elif answer is Answer.ALWAYS or answer is (Answer.NO if flag.skips else Answer.YES):
        code = ""
    else:
        code = "print_flag_off"
    return Finding(code, f"{header}: {cell}".strip()) if code else None


_FOR_BLANK = {"print": "", "skip": "print_flag_off", "doubt": "print_flag_blank"}


def marks_opt_outs(header: str, mark: str = "") -> bool:
    """Whether a no under this header is the person's own wish (DM不可), and no mere "not this time" (印刷)."""
    header, mark = fold(header), fold(mark)
    if _is_lasting(f"{header} {mark}"):
        return True
    return bool(_is_permission(f"{header} {mark}")) and not _is_for_one_mailing(f"{header} {mark}")


def _says_yes(answer: Answer) -> bool:
    return answer in (Answer.YES, Answer.ALWAYS)


def doubts(flags: list[Flag], header: list[str]) -> list[Finding]:
    """Warnings about settled flags. Under DM不可, a circle may be meant as "may be sent"."""
    return [Finding("skip_column_crossed", header[flag.column]) for flag in flags if flag.cross_is_no]
