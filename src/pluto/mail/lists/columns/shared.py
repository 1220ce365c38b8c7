"""Pairs the columns of two tables by their headers, and tells those that identify a person: 会員番号, メール."""

from collections.abc import Sequence
from functools import lru_cache

from pluto.mail.lists.columns.labels import UNPRINTED, label_of
from pluto.mail.lists.columns.vocabulary import squeeze
from pluto.mail.lists.fields import NAME_FIELDS
from pluto.text import compile_late, fold_tight

# What a checked row has, whichever columns it came from.
OF_EVERY_ROW = ("postal_code", "prefecture", "company", "department")
MOST_SHARED = 3

NUMBER = r"(?:番号|ナンバー|コード|no|number|id|code|cd)"
_CUSTOMER = compile_late(rf"(?:顧客|お客様|お客さま|customer)(?:管理)?{NUMBER}")
_MEMBER = compile_late(rf"(?:会員|メンバー|member|membership){NUMBER}")
_NUMBERED = compile_late(rf"(.+?){NUMBER}")
_EMAIL = compile_late(r"(?:e|電子)?(?:mail|メール)(?:address|アドレス)?1?(?:value)?|メアド")
_PHONE = compile_late(r"(?:電話|tel|phone|telephone)(?:番号|no|number)?1?(?:value)?")
_MOBILE = compile_late(r"(?:携帯|mobile)(?:電話|phone)?(?:番号|no|number)?")
_NUMBER_SIGNS = compile_late(r"^\+81|[-‐-―−ー()〒]")
_is_of_one_person = compile_late(
    "(?:顧客|会員|社員|従業員|職員|患者|カルテ|学籍|生徒|組合員|契約者?|ユーザー?|user|得意先|取引先|仕入先)#|email|phone|mobile"
).fullmatch
# What a stop list says about its entry, and not about the person.
is_remark = compile_late(
    "備考|メモ|摘要|コメント|理由|事由|状態|状況|ステータス|担当|受付|登録|更新|(?<!生年月)(?<!誕生)日$|日付|日時|年度|敬称"
    "|note|memo|comment|remark|reason|status|date"
).search
_is_weak = compile_late(
    "^(?:no|番号|連番|通番|行|row|id)$|区分|種別|分類|ランク|フラグ|カナ|かな|ガナ|がな|よみ|ヨミ|読み|kana"
).search


@lru_cache(maxsize=4096)
def column_key(header: str) -> str:
    """One name for a header's spellings: 会員No. and 会員ID are 会員#. It is "" for a column that is printed."""
    text, label = squeeze(header), label_of(header)
    if label and label.field in ("postal_code", "prefecture", "department"):
        return label.field
    for pattern, key in (
        (_EMAIL, "email"),
        (_PHONE, "phone"),
        (_MOBILE, "mobile"),
        (_CUSTOMER, "顧客#"),
        (_MEMBER, "会員#"),
    ):
        if pattern.fullmatch(text):
            return key
    if label and label.field not in (UNPRINTED, "order"):
        return ""
    numbered = _NUMBERED.fullmatch(text)
    return f"{numbered[1]}#" if numbered else text


@lru_cache(maxsize=4096)
def identifies_person(key: str) -> bool:
    """Whether a column with this key holds a customer number, an e-mail address or a telephone number."""
    return _is_of_one_person(key) is not None


def comparable(cell: str) -> str:
    """A cell without what programs change: width, case, the hyphens of a number, and its leading zeros."""
    text = fold_tight(cell).removeprefix("'").removesuffix(".0")
    if text[:1].isalpha() and text[0] != "ー":
        return text
    digits = _NUMBER_SIGNS.sub("", text)
    if not digits.isdecimal():
        return text if digits else ""
    # 1-23 and 12-3 are different numbers, but a telephone number is the same however it is parted.
    return digits.lstrip("0") or "0" if len(digits) >= 7 or digits == text else text


def shared_columns(stop_header: Sequence[str], header: Sequence[str]) -> dict[str, int]:
    """The stop list's columns, by key, that an entry is compared on besides its name and address."""
    known = {*map(column_key, header), *OF_EVERY_ROW} - {""}
    columns: dict[str, int] = {}
    for column, name in enumerate(stop_header):
        if (key := column_key(name)) in known and not (is_remark(key) and not identifies_person(key)):
            columns.setdefault(key, column)
    labels = filter(None, map(label_of, stop_header))
    has_names = any(label.field in (*NAME_FIELDS, "company", "partner", "address") for label in labels)
    keys = [key for key in columns if not _is_weak(key)] or ([] if has_names else list(columns))
    if any(map(identifies_person, keys)):  # a rank or a branch may have changed since
        keys = [key for key in keys if identifies_person(key) or key.endswith("#")]
    return {
        key: columns[key] for key in sorted(keys, key=lambda key: not identifies_person(key))[:MOST_SHARED]
    }
