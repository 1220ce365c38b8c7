"""Words that mark a building, an institution or a host, rather than a place or a remark."""

from pluto.text import compile_late

HOUSES = (
    *(
        "ビル",
        "ハイツ",
        "ハイム",
        "コーポ",
        "マンション",
        "アパート",
        "メゾン",
        "レジデンス",
        "ハウス",
        "タワー",
    ),
    *(
        "パレス",
        "コート",
        "プラザ",
        "ヴィラ",
        "テラス",
        "ホーム",
        "カーサ",
        "シャトー",
        "寮",
        "社宅",
        "官舎",
        "宿舎",
    ),
)
INSTITUTIONS = (
    *(
        "ホテル",
        "センター",
        "クリニック",
        "病院",
        "医院",
        "大学",
        "学校",
        "会館",
        "庁舎",
        "役場",
        "役所",
        "会社",
    ),
    *("郵便局", "空港"),
)
_HALF_WIDTH = ("ﾋﾞﾙ", "ﾊｲﾂ", "ﾊｲﾑ", "ｺｰﾎﾟ", "ﾏﾝｼｮﾝ", "ｱﾊﾟｰﾄ", "ﾒｿﾞﾝ", "ﾊｳｽ")
_OTHERS = (r"荘(?=[\d\s]|$)", "号[室棟館]", "構内", "私書箱", "様方", "気付")

BUILDING = compile_late("|".join((*HOUSES, *INSTITUTIONS, *_HALF_WIDTH, *_OTHERS)))
