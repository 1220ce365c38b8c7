"""Names of jobs that are for one sex: 営業マン, ベルボーイ, 寮母."""

import re

from pluto.feeds.rules.clauses import around

KANJI, KANA = "[一-龥]", "[ァ-ヶー]"
# The end of a name → what must stand before it, and the other sex's names that make it one for both.
_ENDINGS = {
    "マン": (
        "営業|銀行|証券|商社|技術|整備|広告|広報|企画|宣伝|配達|保険|金融|鉄道|不動産|現場|販売|セールス|ガード|ホテル|カメラ|ドア|ベル"
        "|サービス|フロント|ビジネス|サラリー|バー|デリバリー|ドライバー|トラック|ピザ|ポスト|テレビ|ページ|ルーム|キッチン|メカニック"
        "|エンジン|パーキング|セキュリティー?|スタント|サンドイッチ|スポークス|コンピューター?|ライン|メンテナンス|オフィス|ショップ"
        "|テレアポ|システム|工場|運送|運輸|配送|修理|建設|人事|経理|出版|アパレル|ツアー|レジャー|バンク",
        "ウーマン|レディ|OL",
    ),
    "ウーマン": ("", "(?<!ー)マン"),
    "ボーイ": (r"(?<!プレイ)(?<!ゲーム)(?<!カウ)(?<!トム)(?<!シティ)(?<!ビッグ)", "ガール|レディ"),
    "ガール": (r"(?<!山)(?<!森)", "ボーイ"),
    "レディ": (r"(?<!オール)(?<!ファースト)(?<!\W)(?<!^)", "マン|ボーイ"),
    "婦": (
        "看護|保健|助産|家政|掃除|清掃|炊事|賄い?|まかない|雑役|付き?添い?|派出|給食|調理|洗濯"
        "|給仕|介護|裁縫|配膳|洗い場|作業|用務|病棟|寮",
        "看護[士師]|保健[士師]|助産師|夫",
    ),
    "夫": ("家政|掃除|清掃|雑役|炊事|用務|土工", "婦"),
    "嬢": ("受付|案内|交換|ウグイス|うぐいす|キャバ", "係|ボーイ"),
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
}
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
)
_HINT, LONGEST_STEM = re.compile("|".join(HINTS)), 12
_NAMES = [(f"(?:{before}){ending}", others) for ending, (before, others) in _ENDINGS.items()] + [
    *_WHOLE.items()
]
_NAME = re.compile(
    "(?:"
    + "|".join(f"({name})" for name, _ in _NAMES)
    + r")(?![ァ-ヶA-Za-z]|ー[スツ]|人|婦|長|(?<=女中)[心学高]|(?<=女工)[場程夫])"
)
_NOT_A_WORD_START = re.compile(r"(?:[A-Za-z]|男(?=女)|彼(?=女))(?:OL|女.)$")
_BOTH = re.compile(r"男女|男・女|男性?[・/]女|性別(?:不問|は?問)")
# Others than the applicant: 営業マンのサポート, ビジネスマン向け, カメラマンと同行.
_SOMEONE_ELSE = re.compile(
    r"(?:さん|たち|達)?(?:の(?!お?仕事|募集|求人|資格|免許|方(?!々|[がにへも向]))|と(?!して(?!の))|を(?!大?募集|求|探し|採用|急募|目指)"
    r"|[がにへや]|も(?!募集|歓迎)|から|など|向け|層|街|出身|だった|でした|アシスタント|助手|補助|[・、][^\n。]{1,12}?(?:向け|が多|に人気|が中心|など|と(?:連携|一緒|協力)))"
)
_OTHERS_BEFORE = re.compile(r"(?:元|前職[はが:]?)[ァ-ヶー]{0,8}$|お客様|客層|利用者|ターゲット|顧客")


def gendered_job_name(text: str) -> str | None:
    """The first such name in the folded text that is the applicant's, and has no name for the other sex beside it."""
    hint = _HINT.search(text)
    for found in _NAME.finditer(text, max(0, hint.start() - LONGEST_STEM)) if hint else ():
        before, after = around(found)
        if _NOT_A_WORD_START.search(before[-1:] + found[0]) or _SOMEONE_ELSE.match(after):
            continue
        other_sex = _NAMES[(found.lastindex or 1) - 1][1]
        if not (
            _OTHERS_BEFORE.search(before)
            or _BOTH.search(before + after)
            or re.search(other_sex, f"{before} {after}")
        ):
            stem = re.search(rf"(?:{KANA}{{1,10}}|{KANJI}{{1,3}})$", before) if found[0] in _ENDINGS else None
            return (stem[0] if stem else "") + found[0]
    return None
