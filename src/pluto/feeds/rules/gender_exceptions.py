"""Work that may be for one sex by its nature: acting and modelling, religious roles, guarding, and decency."""

import re

from pluto.feeds.rules.clauses import around

WOMEN, MEN = "女", "男"
MODEL = r"(?<!ビジネス)(?<!ロール)(?<!データ)(?<![A-Za-z])(?<!言語)(?<!数理)(?<!プラ)モデル"
# The sexes that such work may be kept for → the job's names.
_EXEMPT = {
    WOMEN + MEN: rf"{MODEL}|俳優|役者|子役|声優|エキストラ|出演者|[父母]親役|ダンサー|アイドル|タレント",
    WOMEN: "女優|巫女|舞女|修道女|尼僧",
    MEN: "男優|神父|力士|現金輸送(?:車?の?(?:警備員?|警護|ドライバー|乗務員?))?",
}
_NAME_ENDS = (
    r"(?:さん)?(?:スタッフ|アルバイト|バイト|業務|のお?仕事|の?助勤|の?ご?奉仕|を?大?募集|急募)*(?![\wー])"
)
_DOES_IT = (
    r"(?:さん)?(?:として(?![^\n。、]{0,8}(?:いた|した|だった|経験))|を?大?募集|を(?:探し|求め|務め|お願い|演じ)"
    r"|のお?仕事(?!を?(?:支え|サポート|管理))|業務|の?助勤|の?ご?奉仕)"
)
_OTHER_WORK = re.compile(
    r"経理|事務(?!所)|総務|人事|営業(?!時間|日|中)|受付|販売|接客|マネー?ジャー|運転|清掃|調理|ホール(?!ディ)|レジ|検品|製造|倉庫"
    r"|エンジニア|デザイナー|秘書|広報|スカウト|アシスタント|付き人|講師"
)
_NOT_THE_APPLICANT = re.compile(r"元$|先輩|社長|所属|在籍")
# Those who use such a place → a pattern for it.
_PRIVATE_PLACES = {
    sex: re.compile(
        rf"{sex}(?:湯|風呂|[性子](?:専?用|側)?の?(?:大?浴[場室]|風呂|脱衣[所場室]|更衣室|ロッカー|トイレ|サウナ|シャワー))"
        r"[^\n。、]{0,10}?(?:清掃|掃除|巡回|見回|点検|監視|係|担当|管理|介助|あかすり|アカスリ|スタッフ)"
        rf"|{sex}性[^\n。、]{{0,8}}(?:入浴介助|身体検査|ボディチェック|採寸|フィッティング)|同性介[助護]"
    )
    for sex in (WOMEN, MEN)
}
_GUARDING = re.compile(r"防犯上[^\n。]{0,20}(?:理由|要請|必要|ため)")
_GUARD = re.compile("警備|守衛")
_CLAIMED = re.compile(r"均等法[^\n。]{0,12}(?:適用除外|例外)|(?<!保険)(?<!保険の)(?<!保険は)適用除外")
_POSITIVE_ACTION = re.compile(r"ポジティブ・?アクション|均等法[^\n。]{0,8}8条")


def is_exempt(sex: str, title: str, text: str) -> bool:
    """Whether the title names such a job and no other, or the posting is positive action for women."""
    if sex == WOMEN and _POSITIVE_ACTION.search(text):
        return True
    return not _OTHER_WORK.search(title) and any(
        re.search(rf"(?:{names}){_NAME_ENDS}", title) for sexes, names in _EXEMPT.items() if sex in sexes
    )


def may_be_exempt(sex: str, title: str, text: str) -> bool:
    """Whether the text shows that the job is such work, or claims the exemption."""
    if _PRIVATE_PLACES[sex].search(text) and not re.search("経理|事務|営業|エンジニア", title):
        return True
    if _CLAIMED.search(text) or (sex == MEN and _GUARDING.search(text) and _GUARD.search(text)):
        return True
    return not _OTHER_WORK.search(title) and any(
        not _NOT_THE_APPLICANT.search(around(found)[0])
        for sexes, names in _EXEMPT.items()
        if sex in sexes
        for found in re.finditer(rf"(?:{names}){_DOES_IT}|(?<!主)役を演じ", text)
    )
