"""労働施策総合推進法 art. 9: no age limit, unless the posting gives one of the exceptions."""

import re
from collections.abc import Iterator

from pluto.feeds.rules.clauses import UNWANTED, around
from pluto.findings import Finding

AGE = r"(?:1[5-9]|[2-7]\d|[二三四五六]十[一二三四五六七八九]?)"  # below 15 it is a child in someone's care
YEARS = r" ?[歳才]"
ROUGHLY = r"(?:くらい|ぐらい|位|程度|前後|前半|後半|半ば)?"
DASH = r" ?(?:[~\-−–ー]|から) ?満?"
DECADE = r"[1-6]0[歳才]?代"
ONLY = r"(?:の方|の人)?(?:に?限定|のみ|に限[るりら])"
AT_MOST = r" ?(?:以下|未満|(?:まで|迄)(?!に[^限])|以内)"  # 30歳までに独立 is a goal
_UPPER = (
    rf"{AGE}{YEARS}{ROUGHLY}(?:の方)?{AT_MOST}",  # 35歳くらいまで
    rf"{DECADE}{ROUGHLY}(?:の方)?{AT_MOST}",  # 30代まで
    rf"(?:~ ?|上限[:は ]*|年齢制限(?:あり)?[ (:]*){AGE}{YEARS}",  # ~35歳
    r"(?:昭和|平成)?(?:\d{1,4}|元)年(?:\d\d?月\d\d?日)?(?:以降に?生まれ|生まれ以降)",  # 1990年以降生まれ
    rf"(?:{AGE}{YEARS}|{DECADE})(?:以上|以降|超|を超え[るた]方?){UNWANTED}",
    rf"(?:中高年|シニア|高齢者|年配){UNWANTED}",
)
_LIMITS = {
    "band": rf"{AGE}(?:{YEARS})?(?:以上[、 ]?|{DASH}){AGE}{YEARS}|年齢[: ]*{AGE}{DASH}{AGE}",  # 20~35歳
    "upper": "|".join(_UPPER),
    "lower": rf"{AGE}{YEARS} ?(?:以上|~(?!\d))",
    "group": rf"(?:{DECADE}|{AGE}{YEARS}|若い方|若い人|若手|若者|平成生まれ){ONLY}",  # 20代限定
    "wish": rf"(?:{DECADE}|若い方|若い人|若者)(?:の方)?を?大?(?:歓迎|募集|優遇|希望|求む)"
    rf"|(?:{DECADE}|{AGE}{YEARS}){ROUGHLY}の方(?!も)",  # 30歳前後の方
}
# Every branch starts with a plain character, which lets the search skip ahead.
HINT = (
    r"歳|才|0代(?=[^\n。]{0,9}?[ま迄以超限み歓募優希求方])|若[い手者]|生まれ|年齢|中高年|シニア|高齢者|年配"
)
_HINT = re.compile(HINT)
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

# An exception's number counts anywhere in the posting, and a reason in words only beside the limit.
_NUMBERED = re.compile(
    r"(?:例外|省令|施行規則)[^\n。]{0,14}?[1-3一二三] ?号 ?の?[イロハニ]?|3号の?[イロハニ]"
)
_REASON = re.compile(r"定年|キャリア形成[^\n。]{0,6}(?:ため|為|観点)|(?:技能|ノウハウ)[^\n。]{0,8}継承")
_LAW = re.compile(
    r"法令|法律|労働基準法|労基法|警備業法|風営法|条例|深夜|夜勤|22時|酒|アルコール"
)  # these set lower limits only
_OPEN_ENDED_ONLY = re.compile(r"[1一] ?号|[イロ]$")
_WORKING_AGE = re.compile(r"1[5-8]|[67]\d")  # other laws set 18, and 3号ニ allows 60 and over
REASON_REACH = 60


def check_age(text: str, employment: str | None) -> Finding | None:
    """The gravest finding about age in the folded text."""
    lesser, exception = None, None
    for found in _limits(text):
        if exception is None:
            exception = numbered[0] if (numbered := _NUMBERED.search(text)) else ""
        code = _misused(found, exception, employment) if exception else _unexcused(found)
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


def _misused(found: re.Match[str], exception: str, employment: str | None) -> str | None:
    fixed_term = employment == "contract" and _OPEN_ENDED_ONLY.search(exception)
    wrong_end = found.lastgroup == "lower" and exception.endswith("イ") and not _WORKING_AGE.match(found[0])
    return "age_exception_doubtful" if fixed_term or wrong_end else None


def _unexcused(found: re.Match[str]) -> str | None:
    before, after = around(found)
    beside = before + found.string[found.end() : found.end() + REASON_REACH]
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
    reason = _REASON.search(beside)
    # 定年60歳 in a list of benefits excuses no limit of 35.
    return None if reason and (reason[0] != "定年" or re.search(r"59|[67]\d", found[0])) else "age_limit"
