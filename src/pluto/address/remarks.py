"""Takes out of an address what is not address: phone numbers, delivery wishes, notes and placeholders."""

import re
from collections.abc import Iterable

from pluto.address.buildings import BUILDING
from pluto.address.characters import DASHES, LATIN
from pluto.findings import Finding

_GAP = rf"[{DASHES}()（） .]"
_TELEPHONE = r"(?:(?i:tel|ｔｅｌ|phone)|電話(?:番号)?|携帯(?:電話)?|連絡先|[℡☎📞])[\s:：.．]{0,3}"
_FAX = r"(?i:fax|ｆａｘ)[\s:：.．]{0,3}"
_DIALLED = rf"(?:[(（]?[0０]|[+＋][8８][1１]{_GAP}?)\d(?:{_GAP}?\d){{8,9}}(?!\d)"  # 03-0000-0000
_LOCAL = rf"\d(?:{_GAP}?\d){{5,10}}"
_EXTENSION = r"(?:\s?[(（]?(?:内線\s?\d+|代表?)[)）]?)?"
_PHONE = rf"(?:(?:{_TELEPHONE}|{_FAX})(?:{_DIALLED}|{_LOCAL})|(?<![\d{DASHES}]){_DIALLED}){_EXTENSION}"
_MAILBOX = r"[A-Za-z0-9._%+\-]"
_AFTER_LOT = r"(?:(?<![A-Za-z0-9._%+\-])(?![0-9\-]++[A-Za-z])|(?<=[0-9])(?=[A-Za-z]))"  # 1-2-3kakuu@…
_EMAIL = rf"{_AFTER_LOT}{_MAILBOX}{{1,64}}+@[\w\-]++\.[A-Za-z0-9.\-]+"
_CONTACT = re.compile(rf"[(（]?(?:{_PHONE}|{_EMAIL}|https?://[!-~]+)(?:[)）](?!\S))?")

_DAY = r"午前中?|午後|夜間|夕方|平日|土日祝?|週末|[月火水木金土日]曜日?|\d{1,2}時|\d{1,2}[月/]\d{1,2}日?"
_UNWANTED = (
    r"転居|引っ?越し?済|退去|退職|宛先不明|あて所|旧住所|受取拒否|返送|死去|逝去|"
    r"(?:DM|ＤＭ|送付|発送|郵送|投函)(?:不[要可]|停止|禁止)"
)
_WISH = re.compile(
    "|".join(
        (
            rf"(?:{_DAY}|配達|配送|時間帯?|日時|到着)[^\s]{{0,8}}?(?:希望|指定|必着|以降|まで|のみ|不在|留守|配達)",
            r"\d{1,2}時?[~〜～\-]\d{1,2}時|午前中",
            r"不在|留守|置き?配|宅配(?:ボックス|BOX|ＢＯＸ|ロッカー)|再配達|手渡し",
            r"(?:インターホン|チャイム)(?:[をはが鳴押故不禁]|NG)|玄関前[に置]",
            r"お願い|おねがい|(?:くだ|下)さい|願います|しないで|(?:です|ます)[。!！]?(?!\S)",
            r"要(?:確認|連絡|電話|注意|再送)|確認(?:中|済)|転送|引っ?越し?予定|厳禁|喪中",
            r"(?:住所|番地|部屋番号|号室)(?:不明|未定|変更)",
            _UNWANTED,
        )
    )
)
_PLACEHOLDER = re.compile(
    r"(?:建物名?|マンション名?|特に)?(?:なし|無し|ナシ|ﾅｼ)|無|不明|未定|未入力|未記入|未設定|空欄|同上|"
    rf"(?i:null|none|nan|nil|undefined|#?n/a|#ref!|#value!)|[{DASHES}*＊]+"
)
_NOTE = re.compile(r"(?:※|(?<!\S)[★☆*＊](?=\w)|(?:備考|メモ|注)[:：])([^\n※]*)")
_BRACKETED = re.compile(r"[(（【\[［〔<＜《]([^(（【\[［〔<＜《)）】\]］〕>＞》]*+)[)）】\]］〕>＞》]")
_WORD = re.compile(r"\S+")
_ROOM_END = re.compile(rf".*(?:\d(?:号室|号|階|番地|[{LATIN}](?![{LATIN}]))?|様方|気付)[、,，。]?")
_PROSE = re.compile(r"[^\d都道府県市区]*[へにでをはがい][。、]?")
_PREFECTURE = re.compile(r"\s(?=\S{2,3}[都道府県])")

# Every remark has one of these, and few addresses do. The leading class lets the search skip the rest quickly.
_SIGNS = (
    r"※★☆*＊@:：/#(（【\[［〔<＜《℡☎📞時曜午夜夕週不留置配渡願要確転越退宛旧送郵投拒厳去喪未無同変玄電携連欄"
)
_PAIRS = "平日|土日|到着|ださ|下さ|です|ます|なし|ナシ|ﾅｼ|いで|ねが|あて|ホン|チャ"
_FIRSTS = "".join(pair[0] for pair in _PAIRS.split("|"))
_LATIN_SIGNS = "(?i:(?<=[nu])[uoain]|(?<=[tｔ])[eｅ]|(?<=[fｆ])[aａ]|(?<=p)h)"  # NULL, TEL, FAX
may_have_remark = re.compile(
    rf"[{_SIGNS}{_FIRSTS}月日NnUuTtＴｔFfＦｆPp0０+＋{DASHES}](?:(?<=[{_SIGNS}])|(?<=\d[月日])|.(?<={_PAIRS})|{_LATIN_SIGNS}"
    rf"|(?<=[0０+＋])(?:{_GAP}?\d){{9}}|(?<=[{DASHES}])(?<!\S.))"
).search


def take_remarks(text: str) -> tuple[str, list[Finding]]:
    """The text without its remarks, and a finding for each, whose `suggested` is the remark's gist."""
    findings: list[Finding] = []
    if not may_have_remark(text):
        return text, findings

    wish_end = -2

    def move(found: str, remark: str) -> str:
        code = "remark_warns" if re.search(_UNWANTED, remark) else "remark_moved"
        findings.append(Finding(code, found.strip(), remark.strip()))
        return " "

    def note(found: re.Match[str]) -> str:
        body, after = found[1], ""
        if not found.start() and (address := _PREFECTURE.search(body)):
            body, after = body[: address.start()], body[address.start() :]
        if BUILDING.search(body) and not _WISH.search(body):
            return found[0]
        return move(found[0].removesuffix(after), body) + after

    def contact(found: re.Match[str]) -> str:
        remark = found[0][1:-1] if found[0][0] in "(（" and found[0][-1] in ")）" else found[0]
        return move(found[0], re.sub(f"^{_TELEPHONE}", "", remark))

    def bracketed(found: re.Match[str]) -> str:
        wish = _WISH.search(found[1])
        if _PLACEHOLDER.fullmatch(found[1]) or (wish and not BUILDING.search(found[1], 0, wish.start())):
            return move(found[0], found[1])
        return found[0]

    def word(found: re.Match[str]) -> str:
        nonlocal wish_end
        if _is_placeholder(found):
            return move(found[0], found[0])
        goes_on = (
            found.start() == wish_end + 1 and _PROSE.fullmatch(found[0]) and not BUILDING.search(found[0])
        )
        start = 0 if goes_on else _wish_start(found[0])
        if start is None:
            return found[0]
        wish_end = found.end()
        return found[0][:start] + move(found[0][start:], found[0][start:])

    rest = text
    for pattern, take in ((_NOTE, note), (_CONTACT, contact), (_BRACKETED, bracketed), (_WORD, word)):
        rest = pattern.sub(take, rest)
    return rest.strip(), sorted(findings, key=lambda finding: text.find(finding.found))


def gist(findings: Iterable[Finding]) -> str:
    """The remarks among these findings, on one line."""
    return " ".join(
        word for each in findings if each.code.startswith("remark_") for word in each.suggested.split()
    )


def _is_placeholder(word: re.Match[str]) -> bool:
    """But the dash of 1 - 2 is none, nor the None of Maison None."""
    if not _PLACEHOLDER.fullmatch(word[0]):
        return False
    before, after = word.string[: word.start()], word.string[word.end() :]
    if not re.search(r"\w", word[0]):
        return not after.strip()
    previous = re.search(r"([A-Za-z]+) $", before[-30:])
    return not (previous and word[0].isascii() and not _PLACEHOLDER.fullmatch(previous[1]))


def _wish_start(word: str) -> int | None:
    """Where a wish begins in a run without spaces: after the room or the building that it is glued to."""
    wish = _WISH.search(word)
    if not wish:
        return None
    if wish[0][0].isdecimal() and wish.start() and re.match(rf"[\d{DASHES}]", word[wish.start() - 1]):
        return None  # 30118時以降: nothing says where the room number ends.
    if room := _ROOM_END.match(word, 0, wish.start()):
        return room.end()
    before = word[: wish.start()]
    if BUILDING.search(word, wish.end()) and not re.search("[をにへ]", word[wish.end() :]):
        return None  # 留守様方
    # A sentence that leads up to the wish goes with it. What may be a name stays.
    if re.search("[ぁ-ん]$", before) or (before and re.match("[ぁ-ん]", wish[0])):
        return None if BUILDING.search(before) or re.search("[都道府県市区]", before) else 0
    return wish.start() if len(before) > 2 else 0
