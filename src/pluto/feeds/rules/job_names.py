"""Names of jobs that are for one sex: 営業マン, ベルボーイ, 寮母."""

import re

from pluto.feeds.rules.clauses import around
from pluto.text import compile_late

KANJI, KANA = "[一-龥]", "[ァ-ヶー]"
# The end of a name → what must stand before it, and the other sex's names that make it one for both.
_ENDINGS = {
    "マン": (
        f"不動産|{KANJI}{{2}}(?<!肉)(?!マン・?ツー)|セールス|ガード|ホテル|カメラ|ドア|ベル|ルート|レスキュー|バーテン"
        "|サービス|フロント|ビジネス|サラリー|バー|デリバリー|ドライバー|トラック|ピザ|ポスト|テレビ|ページ|ルーム|キッチン|メカニック"
        "|エンジン|パーキング|セキュリティー?|スタント|サンドイッチ|スポークス|コンピューター?|ライン|メンテナンス|オフィス|ショップ"
        "|テレアポ|システム|アパレル|ツアー|レジャー|バンク",
        "ウーマン|レディ|OL",
    ),
    "ウーマン": ("", "(?<!ー)マン"),
    "ボーイ": (r"(?<!プレイ)(?<!ゲーム)(?<!カウ)(?<!トム)(?<!シティ)(?<!ビッグ)", "ガール|レディ"),
    "ガール": (r"(?<!山)(?<!森)", "ボーイ"),
    "レディ": (r"(?<!オール)(?<!ファースト)(?<!\W)(?<!^)", "マン|ボーイ"),
    "婦": (
        f"助産|賄い|まかない|付き?添い|{KANJI}{{1,2}}(?<![主夫妊産新褥寡裸老])",
        "看護[士師]|保健[士師]|助産師|夫",
    ),
    "夫": ("家政|掃除|清掃|雑役|炊事|用務|土工|消防|配達|[農漁坑人]", "婦"),
    "嬢": (f"うぐいす|{KANA}{{2,6}}|{KANJI}{{1,2}}(?<![御令愛])", "係|ボーイ"),
}
_WHOLE = {
    "保母": "保父|保育士",
    "保父": "保母|保育士",
    "寮母": "寮父|寮長|夫婦",
    "寮父": "寮母",
    "ウェイター|ウエイター|ウェーター|ウエーター": "ウ[ェエ][イー]トレス",
    "ウェイトレス|ウエイトレス|ウェートレス|ウエートレス": "ウ[ェエ][イー]ター",
    "スチュワーデス": "スチュワード",
    "ホステス": "ホスト",
    "女中": "下男|男衆",
    "女給": "ボーイ",
    "女工": "男工",
    "OL": "マン|男性",
    "チーママ": "マスター|ボーイ",
}
# These mostly name the owner or a colleague (女将が教えます), so they count only as what is being hired.
_ROLES = {
    "女将|おかみ|女主人|女支配人|女店長|マダム": "支配人|主人|番頭|旦那|夫婦",
    "看板娘|乳母": "看板息子",
    "若旦那|下男|男衆": "女将|おかみ|女中|女衆|夫婦",
    "ママ(?=候補|見習)": "マスター|パパ",
    "女医|女教師|女子アナ(?:ウンサー)?|婦警|海女|婦長": "男性|海士|師長",
    "(?<![ァ-ヶー])メイド(?!・?イン)": "執事|バトラー",
    "(?<=の)(?:おば|お姉|お母)(?:ちゃん|さん)": "おじ|お兄|お父",
    "(?<=の)(?:おじ|お兄)(?:ちゃん|さん)": "おば|お姉",
}
_HIRED = r"(?:さん)?の?(?:候補|見習|を?大?募集|急募|求む|を目指|にな[りるっ](?:ませんか|たい|て[みく])"
_HIRED += r"|として(?:働[きくけ]|勤務|採用|お迎え|ご?活躍(?:して)?(?:いただ|頂|くださ)))"
_ENDS_THE_TITLE = r"(?:さん)?(?:職|業務|修[業行]|のお?仕事)?(?:$|[ (\[【/・|!])"
# Every branch starts with a plain character, which lets a search skip ahead.
HINTS = (
    "マン(?![ァ-ヶー])",
    "ボーイ",
    "ガール",
    "レディ",
    "婦(?<!主婦)",
    "夫(?<![主丈工(]夫)",
    "嬢",
    *"|".join(_WHOLE).split("|"),
    *"女[将主支店医教] おかみ マダム 若旦那 ママ候補 ママ見習 女子アナ 海女 メイド 看板娘 乳母 下男 男衆".split(),
    *"おば おじ お姉 お兄 お母".split(),
)
_HINT, LONGEST_STEM = re.compile("|".join(HINTS)), 12
_NAMES = [(f"(?:{before}){ending}", others) for ending, (before, others) in _ENDINGS.items()] + [
    *_WHOLE.items()
]
_NAME = compile_late(
    "(?:"
    + "|".join(f"({name})" for name, _ in _NAMES)
    + r")(?![ァ-ヶA-Za-z]|ー[スツ]|人|婦|妻|長|(?<=女中)[心学高]|(?<=女工)[場程夫])"
)
_ROLE = compile_late("|".join(f"({name})" for name in _ROLES))
_NOT_A_WORD_START = re.compile(r"(?:[A-Za-z]|男(?=女)|彼(?=女))(?:OL|女.)$")
_BOTH = re.compile(r"男女|男・女|男性?[・/]女|性別(?:不問|は?問)")
# Others than the applicant: 営業マンのサポート, ビジネスマン向け, カメラマンと同行.
_SOMEONE_ELSE = compile_late(
    r"(?:さん|たち|達)?(?:の(?!お?仕事|募集|求人|資格|免許|方(?!々|[がにへも向]))|と(?!して(?!の))|を(?!大?募集|求|探し|採用|急募|目指)"
    r"|[がにへや]|も(?!募集|歓迎)|から|など|向け|層|街|出身|だった|でした|アシスタント|助手|補助|[・、][^\n。]{1,12}?(?:向け|が多|に人気|が中心|など|と(?:連携|一緒|協力)))"
)
_OTHERS_BEFORE = re.compile(r"(?:元|前職[はが:]?)[ァ-ヶー]{0,8}$|お客様|客層|利用者|ターゲット|顧客")


def gendered_job_name(text: str, title: str) -> str | None:
    """The first such name in the folded text that is the applicant's, and has no name for the other sex beside it."""
    if not (hint := _HINT.search(text)):
        return None
    start = max(0, hint.start() - LONGEST_STEM)
    for found in _NAME.finditer(text, start):
        before, after = around(found)
        if _NOT_A_WORD_START.search(before[-1:] + found[0]) or _SOMEONE_ELSE.match(after):
            continue
        if _stands_alone(found, _NAMES[(found.lastindex or 1) - 1][1]):
            stem = re.search(rf"(?:{KANA}{{1,10}}|{KANJI}{{1,3}})$", before) if found[0] in _ENDINGS else None
            return (stem[0] if stem else "") + found[0]
    for within, at, sign in ((title, 0, _ENDS_THE_TITLE), (text, start, _HIRED)):
        for found in _ROLE.finditer(within, at):
            other_sex = list(_ROLES.values())[(found.lastindex or 1) - 1]
            if re.match(sign, around(found)[1]) and _stands_alone(found, other_sex):
                return found[0]
    return None


def _stands_alone(name: re.Match[str], other_sex: str) -> bool:
    before, after = around(name)
    return not (
        _OTHERS_BEFORE.search(before)
        or _BOTH.search(before + after)
        or re.search(other_sex, f"{before} {after}")
    )
