"""労働施策総合推進法 art. 9: no age limit, unless the posting gives one of the exceptions."""

import re
from collections.abc import Iterator
from itertools import islice

from pluto.feeds.enrich.pay import kanji_number
from pluto.feeds.rules.age_exceptions import AgeRange, Fit, best_fit, exceptions_in_words, numbered_exceptions
from pluto.feeds.rules.clauses import UNWANTED, around
from pluto.findings import Finding

AGE = r"(?:1[5-9]|[2-7]\d|[二三四五六]十[一二三四五六七八九]?)"  # below 15 it is a child in someone's care
YEARS = r" ?[歳才]"
ROUGHLY = r"(?:くらい|ぐらい|位|程度|前後|前半|後半|半ば)?"
DASH = r" ?(?:[~\-−–ー]|から) ?満?"
# Words for an age → about the ages that they mean.
SLANG = {
    "アラサー": (27, 33),
    "アラフォー": (37, 43),
    "アラフィフ": (47, 53),
    "ティーン": (15, 19),
    "ハタチ": (20, 20),
    "三十路": (30, 39),
    "四十路": (40, 49),
    "五十路": (50, 59),
    **dict.fromkeys(("アラカン", "アラ還", "バブル世代"), (57, 63)),
    **dict.fromkeys(("ヤング", "若年層", "若年者", "Z世代", "平成世代"), (15, 34)),
    **dict.fromkeys(("ゆとり世代", "さとり世代", "ミレニアル世代"), (22, 44)),
    **dict.fromkeys(("ミドル世代", "ミドル層"), (35, 54)),
    **dict.fromkeys(("昭和世代", "昭和生まれ"), (38, 70)),
}
DECADE = rf"(?:[1-6]0[歳才]?代|[二三四五六]十代|{'|'.join(SLANG)})(?:世代|前半|後半)?"
ONLY = r"(?:の方|の人|の?[男女][性子])?(?:に?限定|のみ|に限[るりら]|だけ|オンリー)"
AT_MOST = r" ?(?:以下|未満|(?:まで|迄)(?!に[^限])|以内|を超えない|[をが]上限)"  # 30歳までに独立 is a goal
_UPPER = (
    rf"{AGE}{YEARS}{ROUGHLY}(?:の方)?{AT_MOST}",  # 35歳くらいまで
    rf"{DECADE}{ROUGHLY}(?:の方)?{AT_MOST}",  # 30代まで
    rf"(?:~ ?|上限[:は ]*|年齢制限(?:あり)?[ (:]*){AGE}{YEARS}",  # ~35歳
    r"(?:昭和|平成)?(?:\d{1,4}|元)年(?:\d\d?月\d\d?日)?(?:以降に?生まれ|生まれ以降)",  # 1990年以降生まれ
    rf"(?:{AGE}{YEARS}|{DECADE})(?:以上|以降|超|を超え[るた]方?){UNWANTED}",
    rf"(?:中高年|シニア|高齢者|年配|ゆとり(?:の方)?|おじさん|おばさん|{DECADE}){UNWANTED}",
    rf"(?:(?<![A-Za-z])U-?|アンダー){AGE}(?:{ONLY}|の方)",  # U-30限定
    rf"オーバー{AGE}{UNWANTED}|還暦前(?:の方|{ONLY})",
)
_LIMITS = {
    "band": rf"{AGE}(?:{YEARS})?(?:以上[、 ]?|{DASH}){AGE}{YEARS}|年齢[: ]*{AGE}{DASH}{AGE}",  # 20~35歳
    "upper": "|".join(_UPPER),
    "lower": rf"{AGE}{YEARS} ?(?:以上|~(?!\d))",
    "group": rf"(?:{DECADE}|{AGE}{YEARS}|若い方|若い人|若手|若い子|若者|平成生まれ){ONLY}"
    rf"|(?:(?<=対象[:】])(?<![用客売診講]対象.)|(?<=年齢[:】]))"
    rf" ?{DECADE}(?:[~・、]{DECADE})?(?:の方)?(?=[\s(。]|$)",  # 20代限定
    "wish": rf"(?:{DECADE}|若い方|若い人|若者)(?:の方)?を?大?(?:歓迎|募集|優遇|希望|求む)"
    rf"|(?:{DECADE}|{AGE}{YEARS}){ROUGHLY}の方(?!も)",  # 30歳前後の方
}
# Every branch starts with a plain character, which lets a search skip ahead.
HINTS = (
    r"代(?<=[0十]代)(?:(?![^\n。]{0,16}?活躍)|(?=[^\n。]{0,9}?[ま迄以超限み歓募優希求方不だ]))",
    *"歳 才 若[い手者年] 生まれ 年齢 中高年 シニア 高齢者 年配 おじさん おばさん ゆとり".split(),
    *"アラサ アラフォ アラフィ アラカ アラ還 十路 世代 ヤング ミドル層 U-?[1-7] アンダー[1-7]".split(),
    *"オーバー[1-7] ティーン ハタチ 還暦".split(),
)
_HINT = re.compile("|".join(HINTS))
_LIMIT = re.compile(
    r"(?<![\d.])(?:" + "|".join(f"(?P<{kind}>{form})" for kind, form in _LIMITS.items()) + ")"
)

_ABOUT_APPLICANTS = re.compile(r"(?:応募|募集)(?:資格|条件|年齢)|年齢制限(?!なし|は?あり?ま)")
# Staff who are there already, customers, children, and the terms of benefits.
CLIENTS = r"お客様|利用者|入居者|患者|会員|生徒|高齢者"
BENEFITS = r"再雇用|継続雇用|雇用延長|勤務延長|手当|補助|扶養|健診|検診|ドック"
_OTHERS_BEFORE = re.compile(
    rf"平均|定年|客層|年齢(?:層|構成|確認)|ターゲット|年収例|給与例|モデル|{BENEFITS}"
    rf"|(?:{CLIENTS})(?!.*(?:経験|できる|好き|得意))"
    r"|(?:寮|社宅|奨学金|制度|割引|円)[^ (]{0,8} ?\([^)]*$"  # 独身寮あり(30歳まで)
)
_AND_ALSO = re.compile(r"(?:で|かつ)[^、,(]*?[るなの]方(?![もがはに])")  # 35歳以下で介護の資格をお持ちの方
_OTHERS_AFTER = re.compile(
    rf"(?!の方 )[^、,(]{{0,16}}?(?:活躍|在籍|働いて|多[いく数]|中心|幅広|メイン|向け|割|%|{CLIENTS})"
    rf"|[^、,( ]{{0,16}}?(?:子ども|子供|お子|児童|の指導|見守り|介[助護]|飲酒|支給|働け|勤務可|{BENEFITS})"
    r"|[^、,(]{0,4}?も(?:大?歓迎|OK|可|応募|います)|(?:の方)?[はで:]? ?(?:時給|月給|日給|年収)"
    r"|(?:の方)?(?:を対象[とに]した(?!求人|募集|採用)|への)|(?:まで)?[、,] ?幅広|の[^、,( ]{0,6}(?:がいます|クラス)"
)
_REFUSED = re.compile(rf"{UNWANTED}|.{{0,16}}(?:できません|禁止|同意)")

_LAW = re.compile(
    r"法令|法律|労働基準法|労基法|警備業法|風営法|条例|深夜|夜勤|22時|酒|アルコール"
)  # these set lower limits only
_AN_AGE = re.compile(rf"({AGE})(?!\d)(?:[歳才]?(代))?|{'|'.join(SLANG)}")
_CODES = {Fit.NOT_AT_ALL: "age_limit", Fit.DOUBTFULLY: "age_exception_doubtful", Fit.WELL: None}
_WORKING_AGE = re.compile(r"1[5-8]|[67]\d")  # other laws set 18, and 3号ニ allows 60 and over
REASON_REACH = 60
MOST_LIMITS = 100  # each is compared with the whole text


def check_age(text: str, employment: str | None) -> Finding | None:
    """The gravest finding about age in the folded text."""
    lesser, numbered = None, None
    for found in islice(_limits(text), MOST_LIMITS):
        if numbered is None:
            numbered = numbered_exceptions(text)
        code = _judged(found, numbered, employment)
        if code == "age_limit":
            return Finding(code, found[0])
        lesser = lesser or (Finding(code, found[0]) if code else None)
    return lesser


def _limits(text: str) -> Iterator[re.Match[str]]:
    """Each mention of an age that is about who may apply."""
    at = 0
    while hint := _HINT.search(text, at):
        near = _LIMIT.search(text, max(at, hint.start() - 16), hint.end() + 24)
        found = near and _LIMIT.match(text, near.start())  # again, since the window may have cut it
        at = max(found.end(), hint.end()) if found else hint.end()
        if found and not _is_about_others(*around(found)):
            yield found


def _is_about_others(before: str, after: str) -> bool:
    if _ABOUT_APPLICANTS.search(before):
        return bool(_OTHERS_AFTER.match(after)) and "活躍" in after
    if _OTHERS_BEFORE.search(re.split("[、,]", before)[-1]):
        return True
    return bool(_OTHERS_AFTER.match(after) and not _AND_ALSO.match(after))


def _judged(found: re.Match[str], numbered: set[str], employment: str | None) -> str | None:
    """The code for one limit, if it has a finding."""
    before, after = around(found)
    beside = before + found.string[found.end() : found.end() + REASON_REACH]
    code = _without_exception(found, before, after, beside)
    exceptions = numbered or (exceptions_in_words(beside) if code == "age_limit" else set())
    if not code or not exceptions:
        return code
    fit = best_fit(exceptions, _ages(found), found.string, employment)
    if found.lastgroup == "lower" and not numbered and exceptions != {"ハ"}:
        return code  # 定年60歳 in a list of benefits excuses no lower limit
    return code if fit == Fit.NOT_AT_ALL else _CODES[fit]


def _without_exception(found: re.Match[str], before: str, after: str, beside: str) -> str | None:
    if found.lastgroup == "wish":
        required = found[0].endswith("方") and _ABOUT_APPLICANTS.search(before)
        return "age_limit" if required or re.fullmatch("[^6].*募集", found[0]) else "age_preference"
    if found.lastgroup == "upper" and found[0].startswith("18"):  # 18歳未満不可 is a lower limit
        return "age_reason_missing" if _REFUSED.match(after) and not _LAW.search(beside) else None
    if found.lastgroup == "lower":
        if _LAW.search(beside) and re.match("1|2[01]", found[0]):
            return None
        if _WORKING_AGE.match(found[0]):
            return None if "歓迎" in after else "age_reason_missing"
    return "age_limit"


def _ages(limit: re.Match[str]) -> AgeRange:
    """Who may apply. A limit without a figure, such as 若い方のみ, is taken to be for the young."""
    spans = [] if "生まれ" in limit[0] else list(map(_span, _AN_AGE.finditer(limit[0])))
    if not spans:
        return AgeRange(None, SLANG["若年層"][1])
    if limit.lastgroup == "lower" or (limit.lastgroup == "upper" and limit[0].startswith("18")):
        return AgeRange(spans[0][0], None)
    if limit.lastgroup == "upper":
        turned_away = re.search(UNWANTED, limit[0])
        return AgeRange(None, spans[0][0] - 1 if turned_away else spans[0][1] - ("未満" in limit[0]))
    under = limit.string.startswith("未満", limit.end())
    return AgeRange(None if spans[0][0] < 30 and len(spans) == 1 else spans[0][0], spans[-1][1] - under)


def _span(age: re.Match[str]) -> tuple[int, int]:
    if not age[1]:
        return SLANG[age[0]]
    years = int(age[1]) if age[1].isdigit() else kanji_number(age[1])
    return years, years + 9 * bool(age[2])
