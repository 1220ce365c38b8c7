"""Words in a name's place that are no name: 奥様 and its kind, and a title."""

from pluto.text import compile_late

_FAMILY = (
    "家族",
    "一同",
    "一家",
    "家族一同",
    "家族御一同",
    "家族ご一同",
    "家族皆",
    "家族の皆",
    "両親",
    "夫妻",
    "主人",
)
_RELATIVES = ("奥", "令室", "令息", "令嬢", "子息", "息女", "子", "嬢", "母堂", "尊父", "同伴者", "内")
_TAKE_NO_HONORIFIC = ("令夫人", "御令夫人", "ご令夫人", "同令夫人", "夫人")
# Without their honorific. 子 and 内 alone may be names.
STAND_INS = frozenset(
    (
        *(polite + word for polite in "御ごお" for word in (*_FAMILY, *_RELATIVES)),
        *(*_FAMILY, *_TAKE_NO_HONORIFIC, "奥", "令室", "令息", "令嬢", "旦那", "皆", "みな"),
    )
)

_HEAD_OF = "部|課|係|室|局|所|店|社|会|次|班|院|校|園|館|場|学|理事|議|組合|委員|師|センター|グループ|チーム"
_POSTS = (
    "取締役|監査役|相談役|役員|理事|監事|専務|常務|代表|頭取|顧問|参与|参事|主任|主査|主幹|主事|支配人|秘書|担当"
    "|教授|講師|助教|教諭|教頭|議員|弁護士|税理士|会計士|マネージャー?|マネジャー|リーダー|チーフ|C[EOFTI]O"
)
# 課長 見本 次郎, 営業部 部長代理 見本; but 吉長 and 長 are surnames.
_TITLED = compile_late(f"(.*(?:(?:{_HEAD_OF})長|{_POSTS})(?:代理|代行|補佐)?) (.+)")


def as_one_word(stand_in: str, honorific: str) -> str:
    """奥 and 様 → 奥様. 令夫人 is an honorific in itself."""
    return stand_in if stand_in in _TAKE_NO_HONORIFIC else stand_in + honorific


def title_and_name(text: str) -> tuple[str, str]:
    found = _TITLED.fullmatch(text) if " " in text else None
    return (found[1], found[2]) if found else ("", text)
