"""vCard files as address books and phones write them."""

from binascii import b2a_qp


def vcard(*lines, version="3.0"):
    return "\r\n".join(["BEGIN:VCARD", f"VERSION:{version}", *lines, "END:VCARD", ""])


def quoted(name, value, charset="UTF-8", codec="utf-8"):
    """A line of version 2.1, with soft line breaks."""
    text = b2a_qp(value.encode(codec), istext=False).decode().replace("\n", "\r\n")
    return f"{name};CHARSET={charset};ENCODING=QUOTED-PRINTABLE:{text}"


NAME, HOME = "N:髙橋;架空;;;", ";;若林1-2-3;世田谷区;東京都;154-0023;"
PHOTO = "PHOTO;ENCODING=b;TYPE=JPEG:" + "\r\n ".join(["QUJD" * 18] * 5)
# Each is 髙橋 架空 at home.
SAME_PERSON = {
    "google": vcard("FN:髙橋架空", NAME, f"item1.ADR;TYPE=HOME:{HOME}JP", "item1.X-ABLabel:").encode(),
    "apple": vcard(
        NAME, "FN:架空 髙橋", "X-PHONETIC-LAST-NAME:たかはし", "ORG:見本商事;", PHOTO,
        f"item2.ADR;type=pref:{HOME}日本", "item2.X-ABLabel:_$!<Home>!$_", "item2.X-ABADR:jp",
    ).encode(),
    "android": vcard(quoted("N", "髙橋;架空;;;"), quoted("ADR;HOME", HOME), version="2.1").encode(),
    "android, in one field": vcard(
        NAME, quoted("ADR;HOME", ";;〒154-0023\n東京都世田谷区若林1-2-3;;;;"), version="2.1"
    ).encode(),
    "old phone": vcard(
        "N;CHARSET=SHIFT_JIS:髙橋;架空", "SOUND;X-IRMC-N;CHARSET=SHIFT_JIS:ﾀｶﾊｼ;;;;",
        quoted("ADR", HOME, "SHIFT_JIS", "cp932"), version="2.1",
    ).encode("cp932"),
    "outlook": vcard(
        "N;LANGUAGE=ja:髙橋;架空", f"ADR;HOME;PREF:{HOME}", "LABEL;HOME;PREF:154-0023 東京都世田谷区若林1-2-3",
        "NOTE:ゴルフ仲間", "次の行", version="2.1",
    ).encode("cp932"),
    "4.0": vcard(
        "N;ALTID=1;LANGUAGE=en:Takahashi;Kaku;;;", "N;ALTID=1;LANGUAGE=ja:髙橋;架空;;;",
        'ADR;TYPE="work":;;銀座4-5-6;中央区;東京都;104-0061;', f"ADR;TYPE=home;PREF=1:{HOME}", version="4.0",
    ).encode(),
    "4.0, label": vcard(
        "FN:髙橋 架空", 'ADR;LABEL="〒154-0023\\n東京都世田谷区若林1-2-3\\n日本":;;;;;;', version="4.0"
    ).encode(),
    "lower case, LF, BOM": vcard(NAME, f"ADR:{HOME}").lower().replace("\r", "").encode("utf-8-sig"),
    "utf-16": vcard(NAME, f"ADR:{HOME}").encode("utf-16"),
    "folded in a character": vcard(NAME, f"ADR:{HOME}").encode().replace(b"\xe9\xab", b"\xe9\r\n \xab"),
}  # fmt: skip
