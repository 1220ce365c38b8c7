"""労働施策総合推進法 art. 9: no age limit, unless the posting gives one of the exceptions."""

import re

from pluto.feeds.rules.clauses import around
from pluto.findings import Finding

AGE = r"(?:1[5-9]|[2-7]\d|[二三四五六]十[一二三四五六七八九]?)"  # below 15 it is a child in someone's care
YEARS = r" ?[歳才]"
ROUGHLY = r"(?:くらい|ぐらい|位|程度|前後|前半|後半|半ば)?"
DASH = r" ?(?:[~\-−–ー]|から) ?満?"
DECADE = r"[1-6]0代"
ONLY = r"(?:の方|の人)?(?:限定|のみ|に限[るりら])"
_LIMITS = {
    "band": rf"{AGE}(?:{YEARS})?(?:以上[、 ]?|{DASH}){AGE}{YEARS}",  # 20~35歳, 20歳以上35歳
    "upper": rf"{AGE}{YEARS}{ROUGHLY}(?:の方)?(?:以下|未満|まで|迄|以内)"  # 35歳くらいまで
    rf"|~ ?{AGE}{YEARS}|上限[:は ]*{AGE}{YEARS}|{DECADE}{ROUGHLY}(?:の方)?(?:まで|迄|以下)"
    rf"|(?:昭和|平成)?\d{{1,4}}年(?:\d\d?月\d\d?日)?(?:以降に?生まれ|生まれ以降)"  # 1990年以降生まれ
    rf"|(?:{AGE}{YEARS}|{DECADE})(?:以上|超|を超える)(?:の方)?は?(?:応募)?(?:不可|NG|お断り|ご遠慮|対象外)",
    "lower": rf"{AGE}{YEARS}(?:以上|~(?!\d))",
    "group": rf"(?:{DECADE}|{AGE}{YEARS}|若い方|若い人|若手|若者){ONLY}",  # 20代限定
    "wish": rf"(?:{DECADE}|若い方|若い人|若者)(?:の方)?を?大?(?:歓迎|募集|優遇|希望|求む)",
}
# Every branch starts with a plain character, which lets the search skip ahead.
_HINT = re.compile("歳|才|0代(?=[^\\n。]{0,9}?[ま迄以超限み歓募優希求])|若[い手者]|生まれ")
_LIMIT = re.compile(
    r"(?<![\d.])(?:" + "|".join(f"(?P<{kind}>{form})" for kind, form in _LIMITS.items()) + ")"
)

_ABOUT_APPLICANTS = re.compile(r"(?:応募|募集)(?:資格|条件|年齢)|年齢制限(?!なし|は?あり?ま)")
# Staff who are there already, customers, children, and the terms of benefits.
_OTHERS_BEFORE = re.compile(
    r"平均|定年|再雇用|継続雇用|お客様|利用者|入居者|患者|会員|生徒|客層|ターゲット|手当|補助"
    r"|扶養|健診|検診|年収例|給与例|モデル"
)
_OTHERS_AFTER = re.compile(
    r"(?!の方 )[^、,(]{0,16}?(?:活躍|在籍|働いて|多[いく数]|中心|幅広|メイン|"
    r"お客様|利用者|患者|高齢者|子ども|子供|お子|児童|生徒|向け"
    r"|再雇用|継続雇用|雇用延長|勤務延長|手当|補助|支給|健診|検診|ドック|働け|勤務可|割|%)"
    r"|[^、,(]{0,4}?も(?:大?歓迎|OK|可|応募)|(?:の方)?[はで:]? ?(?:時給|月給|日給|年収)"
)
_REFUSED = re.compile(
    r"(?:の方)?(?:は|の)?(?:応募)?(?:不可|NG|お断り|ご遠慮|.{0,12}(?:できません|禁止|同意))"
)
_EXCEPTION = re.compile(
    r"(?:例外事由|省令|例外|施行規則)[^\n。]{0,14}?(?P<number>[1-3一二三] ?号 ?の?[イロハニ]?)|(?P<short>3号の?[イロハニ])"
    r"|定年[^\n。]{0,12}(?:上限|ため|為|未満)|長期(?:勤続|的な)[^\n。]{0,8}キャリア形成|キャリア形成(?:を図る|の)(?:ため|為)"
    r"|技能[^\n。]{0,8}継承"
    r"|(?:法令|法律|労働基準法|労基法|警備業法|風営法|条例)[^\n。]{0,10}(?:によ|の?ため|規定|定め|基づ)"
    r"|(?:深夜|夜勤|22時以降)[^\n。]{0,8}(?:ため|為)"
)
_OPEN_ENDED_ONLY = re.compile(r"[1一]|[3三].*[イロ]")
_WORKING_AGE = re.compile(r"1[5-8]|[67]\d")  # other laws set 18, and 3号ニ allows 60 and over


def check_age(text: str, employment: str | None) -> Finding | None:
    """The gravest finding about age in the folded text."""
    lesser, at = None, 0
    while hint := _HINT.search(text, at):
        found = _LIMIT.search(text, max(at, hint.start() - 16), hint.end() + 24)
        at = found.end() if found and found.end() > hint.start() else hint.end()
        if found and (code := _code(_LIMIT.match(text, found.start()) or found, employment)):
            if code == "age_limit":
                return Finding(code, found[0])
            lesser = lesser or Finding(code, found[0])
    return lesser


def _code(found: re.Match[str], employment: str | None) -> str | None:
    before, after = around(found)
    kind = found.lastgroup
    if _OTHERS_AFTER.match(after) and not (_ABOUT_APPLICANTS.search(before) and "活躍" not in after):
        return None
    if _OTHERS_BEFORE.search(re.split("[、,]", before)[-1]) and not _ABOUT_APPLICANTS.search(before):
        return None
    if exception := _EXCEPTION.search(found.string):
        number = exception["number"] or exception["short"] or ""
        fixed_term = employment == "contract" and _OPEN_ENDED_ONLY.match(number)
        wrong_end = kind == "lower" and "イ" in number and not _WORKING_AGE.match(found[0])
        return "age_exception_doubtful" if fixed_term or wrong_end else None
    if kind == "lower" and _WORKING_AGE.match(found[0]):
        return None if re.search("歓迎|深夜|22時", before + after) else "age_reason_missing"
    if kind == "upper" and found[0].startswith("18"):  # 18歳未満不可 is a lower limit
        return "age_reason_missing" if _REFUSED.match(after) and "22時" not in before + after else None
    return "age_preference" if kind == "wish" else "age_limit"
