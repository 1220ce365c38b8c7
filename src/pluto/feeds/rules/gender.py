"""男女雇用機会均等法 art. 5: no job for one sex, by its terms or by its name."""

import re

from pluto.feeds.rules.clauses import UNWANTED, around
from pluto.findings import Finding

SEX = r"(?:女性|男性|女子|男子|女の子|男の子|主婦|主夫|ママ|パパ)"
WORKERS = (
    r"スタッフ|ドライバー|エンジニア|インストラクター|オペレーター|ヘルパー|パート|アルバイト|事務|営業|秘書"
)
PEOPLE = rf"(?:の方|の人|の?皆(?:さん|様)|さん|層|学生|大生|{WORKERS}|(?!会員)[一-龥]{{1,4}}[員師士職])?"
ONLY = r"のみ|に?限定|だけ|に限[るりら]|オンリー"
HIRED = r"(?:積極的?に?)?採用(?!実績|率|比)"
WANTED = (
    rf"(?:[はをが、 ]|特に)?(?:{ONLY}|大?歓迎|大?募集|急募|優遇|優先|希望(?!する|[にをの])|求[むめ]|{HIRED})"
)
IN_A_LIST = r"主[婦夫](?:さん)?(?:[・、/][^・、/\s]{2,6}?){1,3}大?歓迎"  # 主婦・学生歓迎
AS_A_TERM = (
    r"(?:性別|資格|条件|(?<=募集|応募)対象)[:】\] は]+[男女][性子]?(?:の方)?(?=[\s(。]|です|$)"  # 性別:女性
)
AS_AN_ITEM = r"(?<=[\n・])[男女]性の方(?=\n|$)"
OWN_TERMS = r"は(?:未婚|独身|自宅通勤)|[:は][時日月]給[^\n。]{1,20}[男女]性[:は][時日月]給"  # 女性は未婚者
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
    "受付嬢": "受付係",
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
HINT = "|".join(["女[性子の](?!も)", "男[性子の](?!も)", "主[婦夫](?!\\()", "ママ", "パパ", "性別", *TITLES])
_HINT = re.compile(HINT + "|資格|条件|対象")
_LIMIT = re.compile(
    rf"{SEX}{PEOPLE}(?:{WANTED}|{UNWANTED}|{SUITED}|{OWN_TERMS}|{HEAD_COUNT})|{IN_A_LIST}|{AS_A_TERM}|{AS_AN_ITEM}"
    rf"|(?P<title>{'|'.join(TITLES)})(?![ァ-ヶ]|ーツ)"
)
_BOTH = re.compile(r"男女|性別(?:不問|は?問)")
_OTHER_SEX = {
    "女": "男[性子]?",
    "男": "女[性子]?",
    "主婦": "主夫",
    "主夫": "主婦",
    "ママ": "パパ",
    "パパ": "ママ",
}
_NOT_ABOUT_APPLICANTS = re.compile(
    r"(?:の|で)?[^、,]{0,8}?(?:ジム|サロン|フィットネス|スタジオ|クリニック|寮|施設|店舗|お店|ホテル|サービス|商品|ブランド|フロア"
    r"|セミナー|イベント|講座|教室|マンション|検診|健診|車両|休暇|休憩室|更衣室|職場|会社|チーム|部署|活躍|在籍|ではありません|ではな|でなく|ならず)"
)
_CUSTOMERS = re.compile(r"(?:お客様|利用者様?|患者様?|会員様?|入居者様?|寮|スタッフ|現在)[はも]")
_COLLEAGUE = re.compile(
    r"(?:さん)?(?:(?:の|を|と|から|への?)(?:サポート|補助|補佐|アシスタント|同行|連携|依頼|支え)|出身|だった|でした)"
)
_THE_JOB = re.compile(
    r"仕事|求人|募集|採用|応募|バイト|パート|スタッフ|職|業務|作業|ワーク|ポジション|案件|枠|ため"
)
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
            _BOTH.search(sentence)
            or re.search(TITLES[title], before + after)
            or _is_someone_else(before, after)
        )
    if found["count"]:
        return bool(_HIRING.search(sentence)) and not re.search(
            "在籍|活躍|実績|現在|構成|昨年|前年|過去", sentence
        )
    if _NOT_ABOUT_APPLICANTS.match(after) and not re.search("歓迎|募集|優遇|採用|急募", found[0]):
        return False
    if re.search(ONLY, found[0]):
        if after.startswith("の") and not _THE_JOB.search(after):  # 女性限定のシェアハウス
            return False
        return not (_CUSTOMERS.search(before) and not _HIRING.search(after))
    if re.search(f"{UNWANTED}|{OWN_TERMS}", found[0]):
        return not re.search("例|モデル", before)
    return not _names_both(found)


def _names_both(found: re.Match[str]) -> bool:
    """主婦・主夫歓迎 does, and so does 女性歓迎!男性も歓迎!"""
    other = next((other for own, other in _OTHER_SEX.items() if found[0].startswith(own)), None)
    near = found.string[max(0, found.start() - 16) : found.end() + 16]
    return bool(
        other and re.search(rf"{other}{PEOPLE}(?:[・、/(とや&]|も?{WANTED}|も?{SEX}|及び|および)", near)
    )


def _is_someone_else(before: str, after: str) -> bool:
    """営業マンのサポート describes the work, and 元営業マン a colleague's past."""
    return bool(re.search("(?:元|前職[はが:]?)$", before) or _COLLEAGUE.match(after))
