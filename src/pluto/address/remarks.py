"""Takes out of an address what is not address: phone numbers, delivery wishes, notes and placeholders."""

import re
from collections.abc import Iterable

from pluto.address.buildings import BUILDING
from pluto.address.characters import DASHES, KANJI, LATIN
from pluto.findings import Finding
from pluto.text import compile_late

_GAP = rf"[{DASHES}()（） .]"
_TELEPHONE = (
    rf"(?:(?<![{LATIN}])(?i:tel|ｔｅｌ|phone)|電話(?:番号)?|携帯(?:電話)?|連絡先|[℡☎📞])[\s:：.．]{{0,3}}"
)
_FAX = r"(?i:fax|ｆａｘ)[\s:：.．]{0,3}"
_DIALLED = rf"(?:[(（]?[0０]|[+＋][8８][1１]{_GAP}?)\d(?:{_GAP}?\d){{8,9}}(?!\d)"  # 03-0000-0000
_LOCAL = rf"\d(?:{_GAP}?\d){{5,10}}"
_EXTENSION = r"(?:\s?[(（]?(?:内線\s?\d+|代表?)[)）]?)?"
# Known even where it is glued to a room number, or where a spreadsheet has dropped its zero.
_MOBILE = rf"[0０][789７８９][0０](?:[{DASHES}]\d{{4}}){{2}}(?!\d)|(?<!\S)[789]0\d{{8}}(?!\S)"
_LABELLED = rf"(?:{_TELEPHONE}|{_FAX})(?:{_DIALLED}|{_LOCAL})"
_PHONE = rf"(?:{_LABELLED}|(?<![\d{DASHES}]){_DIALLED}|{_MOBILE}){_EXTENSION}"
_MAILBOX = r"[A-Za-z0-9._%+\-]"
_AFTER_LOT = r"(?:(?<![A-Za-z0-9._%+\-])(?![0-9\-]++[A-Za-z])|(?<=[0-9])(?=[A-Za-z]))"  # 1-2-3kakuu@…
_EMAIL = rf"(?:(?:メール|(?i:e-?mail))[:：]\s?)?{_AFTER_LOT}{_MAILBOX}{{1,64}}+@[\w\-]++\.[A-Za-z0-9.\-]+"
_CONTACT = compile_late(rf"[(（]?(?:{_PHONE}|{_EMAIL}|(?:https?://|www\.)[!-~]+)(?:[)）](?!\S))?")

_DAY = r"午前中?|午後|夜間|夕方|平日|土日祝?|週末|[月火水木金土日]曜日?|\d{1,2}時|\d{1,2}[月/]\d{1,2}日?"
_NO_NAME = r"(?![^\W済先時中予不希要禁ぁ-ん])|(?=\d+[年月/])"  # 退職済, but not 退職者会 or 留守居町
_UNWANTED = (
    rf"(?:転居|退去|退職|返送|死亡|故人)(?:{_NO_NAME})|引っ?越し?済|宛[先所]不明|あて所|旧住所|受取拒否|死去|逝去|送らない|"
    r"(?:DM|ＤＭ|送付|発送|郵送|投函)(?:不[要可]|停止|禁止)"
)
_WISH = compile_late(
    "|".join(
        (
            rf"(?:{_DAY}|配達|配送|時間帯?|日時|到着)[^\s]{{0,8}}?(?:希望|指定|必着|以降|まで|のみ|不在|留守|配達)",
            r"\d{1,2}時?[~〜～\-]\d{1,2}時|\d{1,2}[:：]\d\d[~〜～\-]|午前中|^(?:午前|午後|夜間|玄関前)$",
            r"指定(?:なし|無し)|着払い|代引き|ポスト投函|表札(?:[はがな無]|あり)|オートロック(?:あり|有)",
            rf"不在|留守(?:{_NO_NAME}|宅|電)|置き?配|宅配(?:ボックス|BOX|ＢＯＸ|ロッカー)|再配達|手渡し",
            r"(?:インターホン|チャイム)(?:[をはが鳴押故不禁]|NG)|玄関前[に置]",
            r"お願い|おねがい|(?:くだ|下)さい|願います|しないで|(?:です|ます)[。!！]?(?!\S)",
            r"要(?:確認|連絡|電話|注意|再送)|確認(?:中|済)|転送|引っ?越し?予定|厳禁|喪中",
            r"(?:住所|番地|部屋番号|号室)(?:不明|未定|変更)",
            _UNWANTED,
        )
    )
)
_PLACEHOLDER = compile_late(
    r"(?:建物名?|マンション名?|特に)?(?:なし|無し|ナシ|ﾅｼ)|無|不明|未定|未入力|未記入|未設定|空欄|同上|"
    r"一?戸建て?|一軒家|自宅|勤務先|"
    rf"(?i:null|none|nan|nil|undefined|#?n/a|#ref!|#value!)|[{DASHES}*＊]+"
)
_NOTE = compile_late(r"(?:※|(?<!\S)[★☆*＊](?=\w)|(?:備考|メモ|注)[:：])([^\n※]*)")
_BRACKETED = compile_late(r"[(（【\[［〔<＜《]([^(（【\[［〔<＜《)）】\]］〕>＞》]*+)[)）】\]］〕>＞》]")
_WORD = compile_late(r"\S+")
_ROOM_END = compile_late(rf".*(?:\d(?:号室|号|階|番地|[{LATIN}](?![{LATIN}]))?|様方|気付)[、,，。]?")
_DATED = compile_late(r"\d{1,4}[年月]|\d{1,4}/\d")
_HOST = compile_late(r"\s?[^\s\d]{0,4}様方")
_ROOM = rf"[^\s\d:：/]*(?<!番号)(?:\d+[{DASHES}])?\d{{1,4}}(?:号室?|階|[{LATIN}])?"
# How a note that is really the rest of the address begins: ※グランドール架空201, ※2階, ※架空方, ☆HOUSE.
_ROOM_OR_HOST = compile_late(rf"\s*(?:{_ROOM}|[{KANJI}]{{2,4}}(?<!夕)方|[{LATIN}]{{4,}})(?!\S)")
_PROSE = compile_late(r"[^\d都道府県市区]*[へにでをはがい][。、]?")
_ADDRESS = compile_late(r"\s(?=\S{2,3}[都道府県]|[^\s\d]+[市区町村]\S*\d)")

# Every remark has one of these, and few addresses do. The leading class lets the search skip the rest quickly.
_SIGNS = "※★☆*＊@:：/#℡☎📞時曜午夜夕週置配願要確転退宛旧投拒厳去喪未無変玄携欄"
_PAIRS = (
    "平日|土日|到着|ださ|下さ|です|ます|なし|ナシ|ﾅｼ|いで|ねが|あて|ホン|チャ|"
    "戸建|軒家|自宅|勤務|死亡|故人|着払|代引|表札|指定|ロッ|ww|留守|引越|っ越|手渡|連絡|同上|"
    "不在|不明|不可|電話|返送|送ら|送付|発送|郵送|停止|禁止"
)
_FIRSTS = "".join(pair[0] for pair in _PAIRS.split("|"))
_LATIN_SIGNS = "(?i:(?<=[nu])[uoain]|(?<=[tｔ])[eｅ]|(?<=[fｆ])[aａ]|(?<=p)h)"  # NULL, TEL, FAX
may_have_remark = re.compile(
    rf"[{_SIGNS}{_FIRSTS}月日NnUuTtＴｔFfＦｆPp0０+＋{DASHES}](?:(?<=[{_SIGNS}])|(?<=\d[月日])|.(?<={_PAIRS})|{_LATIN_SIGNS}"
    rf"|(?<=[0０+＋])(?:{_GAP}?\d){{8}}|(?<=[{DASHES}])(?<![^\s(（【\[［〔<＜《].))"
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
        if not found.start() and (address := _ADDRESS.search(body)):
            body, after = body[: address.start()], body[address.start() :]
        if _begins_as_address(body):
            return found[0]  # A wish that follows is taken as a word.
        return move(found[0].removesuffix(after), body) + after

    def contact(found: re.Match[str]) -> str:
        remark = found[0][1:-1] if found[0][0] in "(（" and found[0][-1] in ")）" else found[0]
        return move(found[0], re.sub(f"^{_TELEPHONE}", "", remark))

    def bracketed(found: re.Match[str]) -> str:
        body = found[1]
        wish = _WISH.search(body)
        if wish and not _DATED.match(body) and (room := _ROOM_END.match(body, 0, wish.start())):
            kept = room[0].rstrip("、,，。")  # (架空様方、平日のみ)
            move(body[len(kept) :], body[room.end() :])
            return found[0][0] + kept + found[0][-1]
        if _PLACEHOLDER.fullmatch(body) or (wish and not BUILDING.search(body, 0, wish.start())):
            return move(found[0], body)
        return found[0]

    def word(found: re.Match[str]) -> str:
        nonlocal wish_end
        if _is_placeholder(found):
            return move(found[0], found[0])
        if found[0] == "留守" and _HOST.match(found.string, found.end()):
            return found[0]  # It is also a surname.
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


def remarks_text(findings: Iterable[Finding]) -> str:
    """The remarks among these findings, on one line."""
    words: list[str] = []
    for code, _, remark in findings:
        if code in ("remark_moved", "remark_warns"):
            words += remark.split()
    return " ".join(words)


def _begins_as_address(note: str) -> bool:
    """Whether a building, a room or a host comes before any wish."""
    wish = _WISH.search(note)
    head = note[: wish.start()] if wish else note
    if wish and not (head[-1:].isspace() or _ROOM_END.fullmatch(head)):
        return False  # ※マンションの管理人へお願いします
    return bool(BUILDING.search(head) or _ROOM_OR_HOST.match(head))


def _is_placeholder(word: re.Match[str]) -> bool:
    """Whether a word only fills an empty field. The dash of 1 - 2 does not, nor the None of Maison None."""
    if not _PLACEHOLDER.fullmatch(word[0]):
        return False
    before, after = word.string[: word.start()], word.string[word.end() :]
    if not re.search(r"\w", word[0]):
        return not after.strip()
    if re.search(r"[^\d\s号地][ 　]$", before[-2:]) and re.match(r"[ 　]\d{1,4}(?!\S)", after):
        return False  # コーポ 無 101
    previous = re.search(r"([A-Za-z]+) $", before[-30:])
    return not (previous and word[0].isascii() and not _PLACEHOLDER.fullmatch(previous[1]))


def _wish_start(word: str) -> int | None:
    """Where a wish begins in a run without spaces: after the room or the building that it is glued to."""
    wish = _WISH.search(word)
    if not wish:
        return None
    if wish[0][0].isdecimal() and wish.start() and re.match(rf"[\d{DASHES}]", word[wish.start() - 1]):
        return None  # 30118時以降: nothing says where the room number ends.
    if _DATED.match(word):
        return 0  # 4月から転居予定
    if room := _ROOM_END.match(word, 0, wish.start()):
        return room.end()
    before = word[: wish.start()]
    if BUILDING.search(word, wish.end()) and not re.search("[をにへ]", word[wish.end() :]):
        return None  # 留守様方
    # A sentence that leads up to the wish goes with it. What may be a name stays.
    if re.search("[ぁ-ん]$", before) or (before and re.match("[ぁ-ん]", wish[0])):
        return None if BUILDING.search(before) or re.search("[都道府県市区]", before) else 0
    return wish.start() if len(before) > 2 else 0
