"""男女雇用機会均等法 art. 5: no job for one sex, by its terms or by its name."""

import re

from pluto.feeds.rules.clauses import around
from pluto.findings import Finding

SEX = r"(?:女性|男性|女子|男子|女の子|男の子|主婦|主夫)"
PEOPLE = r"(?:の方|の人|さん|スタッフ|社員|ドライバー|事務員?|パート|アルバイト|学生|大生)?"
ONLY = r"のみ|限定|だけ|に限[るりら]"
WANTED = rf"(?:[はをが、 ]|特に)?(?:{ONLY}|大?歓迎|大?募集|急募|優遇|優先|希望|求む|(?:積極的?に?)?採用(?!実績|率|比))"
IN_A_LIST = r"主[婦夫](?:さん)?(?:[・、/][^・、/\s]{2,6}?){1,3}大?歓迎"  # 主婦・学生歓迎
AS_A_TERM = r"(?:性別|資格|条件)[:】\] ]+[男女][性子]?(?:の方)?(?=[\s(。]|$)"  # 性別:女性
UNWANTED = r"(?:は|の応募は)?(?:不可|NG|お断り|ご遠慮|応募不可|応募できません)"
SUITED = r"(?:向[けき]|専用)の?(?:お?仕事|求人|職種)"
HEAD_COUNT = r"(?P<count> ?\d+[名人])"  # 男性2名
# A job's name for one sex → what makes it a name for both.
TITLES = {
    "営業マン": "ウーマン|レディ",
    "セールスマン": "ウーマン|レディ",
    "セールスレディ": "マン",
    "ガードマン": "ウーマン",
    "ホテルマン": "ウーマン",
    "フロアレディ": "ボーイ",
    "生保レディ": "マン",
    "看護婦": "看護[士師]",
    "保健婦": "保健[士師]",
    "保母": "保父|保育士",
    "家政婦": "家政夫",
    "ウェイター": "ウ[ェエ][イー]トレス",
    "ウエイター": "ウ[ェエ][イー]トレス",
    "ウェイトレス": "ウ[ェエ][イー]ター",
    "ウエイトレス": "ウ[ェエ][イー]ター",
    "スチュワーデス": "スチュワード",
}
# Every branch starts with a plain character, which lets the search skip ahead.
HINT = "|".join(["女[性子の](?!も)", "男[性子の](?!も)", "主[婦夫](?!\\()", "性別", *TITLES])
_HINT = re.compile(HINT + "|資格|条件")
_LIMIT = re.compile(
    rf"{SEX}{PEOPLE}(?:{WANTED}|{UNWANTED}|{SUITED}|{HEAD_COUNT})|{IN_A_LIST}|{AS_A_TERM}"
    rf"|(?P<title>{'|'.join(TITLES)})(?![ァ-ヶ]|ーツ)"
)
_BOTH = re.compile(r"男女|性別(?:不問|は?問)")
_OTHER_SEX = {"女": "男[性子]?", "男": "女[性子]?", "主婦": "主夫", "主夫": "主婦"}
_NOT_ABOUT_APPLICANTS = re.compile(
    r"(?:の|で)?[^、,]{0,8}?(?:ジム|サロン|フィットネス|スタジオ|クリニック|寮|施設|店舗|お店|ホテル|サービス|商品|ブランド|フロア"
    r"|車両|休暇|休憩室|更衣室|職場|会社|チーム|部署|活躍|在籍|ではありません|ではな|でなく|ならず)"
)
_CUSTOMERS = re.compile(r"(?:お客様|利用者様?|患者様?|会員様?|入居者様?|寮|スタッフ|現在)[はも]")
_HIRING = re.compile(r"募集|採用|求む")
_EXCEPTION = re.compile(r"適用除外|ポジティブ・?アクション|均等法[^\n。]{0,8}(?:8条|例外)")
_EXEMPT_WORK = re.compile(r"モデル(?!ルーム|ハウス)|俳優|女優|エキストラ|巫女|現金輸送")


def check_gender(text: str, title: str) -> Finding | None:
    """The first limit in the folded text."""
    for hint in _HINT.finditer(text):
        if (found := _LIMIT.match(text, hint.start())) and _is_limit(found):
            exempt = _EXCEPTION.search(text) or _EXEMPT_WORK.search(title)
            return None if exempt else Finding("gender_limit", found[0])
    return None


def _is_limit(found: re.Match[str]) -> bool:
    before, after = around(found)
    sentence = before + found[0] + after
    if title := found["title"]:
        return not (
            _BOTH.search(sentence) or re.search(TITLES[title], before + after) or _is_colleague(after)
        )
    if found["count"]:
        return bool(_HIRING.search(sentence)) and not re.search("在籍|活躍|実績|現在|構成", sentence)
    if _NOT_ABOUT_APPLICANTS.match(after) and not re.search("歓迎|募集|優遇|採用|急募", found[0]):
        return False
    if re.search(ONLY, found[0]):
        return not (_CUSTOMERS.search(before) and not _HIRING.search(after))
    if re.search(UNWANTED, found[0]):
        return True
    return not _names_both(found)


def _names_both(found: re.Match[str]) -> bool:
    """主婦・主夫歓迎 does, and so does 女性歓迎!男性も歓迎!"""
    other = next((other for own, other in _OTHER_SEX.items() if found[0].startswith(own)), None)
    near = found.string[max(0, found.start() - 16) : found.end() + 16]
    return bool(other and re.search(rf"{other}{PEOPLE}(?:[・、/(と]|も?{WANTED}|も?{SEX}|及び|および)", near))


def _is_colleague(after: str) -> bool:
    """営業マンのサポート describes the work, not who may apply."""
    return bool(
        re.match(
            r"(?:さん)?(?:の|を|と|から|への?)(?:サポート|補助|補佐|アシスタント|同行|連携|依頼|支え)", after
        )
    )
