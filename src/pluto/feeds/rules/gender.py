"""男女雇用機会均等法 art. 5: no job for one sex, by its terms or by its name."""

import re

from pluto.feeds.rules.clauses import UNWANTED, around
from pluto.feeds.rules.gender_exceptions import MEN, WOMEN, is_exempt, may_be_exempt
from pluto.feeds.rules.job_names import gendered_job_name
from pluto.findings import Finding

SEX = r"(?:女性|男性|女子|男子|女の子|男の子|主婦|主夫|ママ|パパ|メンズ(?=スタッフ)|(?:婦人|[男女]手)(?=[募歓]))"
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
AS_A_TERM = (  # 性別:女性, 対象:20代の女性
    r"(?:性別|資格|条件|対象者?|求める人[材物]像?)[:】\]>/ は\n]+"
    r"(?:[^\s。、男女]{1,10}の|\d0代)?[男女][性子]?(?:の方)?(?=[\s(。]|です|$)"
    r"(?! ?[・/、(]? ?[男女])"
)
AS_AN_ITEM = r"(?<=[\n・])[男女]性の方(?=\n|$)"
OWN_TERMS = r"は(?:未婚|独身|自宅通勤)|[:は][時日月]給[^\n。]{1,20}[男女]性[:は][時日月]給"  # 女性は未婚者
SUITED = r"(?:向[けき]|専用|が?対象|を対象[とに]した)の?(?:お?仕事|求人|職種|募集)|対象(?=[\n。]|$)"
HEAD_COUNT = r"(?P<count> ?\d+[名人])"  # 男性2名
# Every branch starts with a plain character, which lets a search skip ahead.
HINTS = (
    "女[性子の](?!も)",
    "男[性子の](?!も)",
    r"主婦(?!\()",
    r"主夫(?!\()",
    "ママ",
    "パパ",
    "性別",
    "メンズス",
    "婦人[募歓]",
    "男手",
    "女手",
)
HINTS_OF_TERMS = (r"女(?<!男女)(?=[\s(。]|です|$)", r"男(?=[\s(。]|です|$)")  # 性別:女
_HINT = re.compile("|".join((*HINTS, "資格|条件|対象|求める")))
_LIMIT = re.compile(
    rf"{SEX}{PEOPLE}(?:{WANTED}|{UNWANTED}|{SUITED}|{OWN_TERMS}|{HEAD_COUNT})|{IN_A_LIST}|(?P<term>{AS_A_TERM})|{AS_AN_ITEM}"
)
_JOBS = (
    rf"(?:{WORKERS}|作業|販売|警備|清掃|介護|看護|保育|運転手|受付|店[員長]|講師|正?社員)[員職士師]?(?:候補)?"
)
_IN_A_TITLE = re.compile(  # 受付(女性), 女性事務員, 事務女子
    rf"[(\[【][男女][性子][)\]】]$|(?:^|(?<=】))[男女][性子]{_JOBS}$|^{_JOBS}の?[男女](?:[性子]|の子)$"
)
_A_WOMAN = re.compile(
    "女|婦|ママ|母|嬢|ウーマン|ガール|レディ|レス|デス|テス|OL|娘|おかみ|マダム|メイド|おば|姉"
)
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
_OF_CUSTOMERS = re.compile(
    r"(?:お客様|顧客|利用者?|患者|会員|施術|サービス|商品|販売|指導|検診|健診|受講|入居)の?$"
)
_THE_JOB = re.compile(
    r"仕事|求人|募集|採用|応募|バイト|パート|スタッフ|職|業務|作業|ワーク|ポジション|案件|枠|ため"
)
_HIRING = re.compile(r"募集|採用|求む")


def check_gender(text: str, title: str) -> Finding | None:
    """The gravest finding about a limit to one sex in the folded text."""
    lesser, excused = None, set()
    for hint in _HINT.finditer(text):
        if (found := _LIMIT.match(text, hint.start())) and _is_limit(found):
            is_for_women = bool(_A_WOMAN.search(found[0])) != bool(re.search(UNWANTED, found[0]))
            if is_for_women not in excused:
                finding = _unless_exempt(found[0], WOMEN if is_for_women else MEN, title, text)
                if finding and finding.code == "gender_limit":
                    return finding
                lesser = lesser or finding
                excused.add(is_for_women)
    if found := _IN_A_TITLE.search(title):
        return _unless_exempt(found[0], WOMEN if "女" in found[0] else MEN, title, text)
    return lesser


def check_job_name(text: str, title: str) -> Finding | None:
    """The finding about a job's name for one sex in the folded text."""
    name = gendered_job_name(text, title)
    return _unless_exempt(name, WOMEN if _A_WOMAN.search(name) else MEN, title, text) if name else None


def _unless_exempt(limit: str, sex: str, title: str, text: str) -> Finding | None:
    if is_exempt(sex, title, text):
        return None
    return Finding("gender_exception_claimed" if may_be_exempt(sex, title, text) else "gender_limit", limit)


def _is_limit(found: re.Match[str]) -> bool:
    before, after = around(found)
    sentence = before + found[0] + after
    if found["term"]:
        return not _OF_CUSTOMERS.search(before) and not (
            found[0].startswith("対象は") and not re.search("募集|応募", before)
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
