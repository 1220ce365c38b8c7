import pytest

from tests.mail.lists.reading import ADDRESS, CODE, HEADER, NAME, ROW, codes, go_round, in_memory, read

NOTES = {
    "note_mourning": (
        "喪中|喪中(父)|2026喪中はがき受領|服喪中|忌中|年賀欠礼|ﾓﾁｭｳ|喪|今年はご不幸あり|In mourning"
        "|ゴルフ仲間。喪中"
    ),
    "note_deceased": (
        "2026年3月ご逝去|死亡|ご主人他界|永眠|故人|昨年亡くなられた|2025年没|R7.3.1没|(故)|物故者|Deceased"
        "|passed away"
    ),
    "note_moved": (
        "転居|転居先不明|転居済|引っ越した|3月に引越し予定|転出|本社移転|宛先不明で返送"
        "|あて所に尋ねあたりません|住所不明|不達|返戻|年賀状が戻ってきた|DM戻り|住所変更あり|Moved to Osaka"
    ),
    "note_no_mail": (
        "DM不要|ＤＭ不可|DM NG|DM:×|DMは今後一切不要とのこと|DMお断り|DMストップ|ダイレクトメール拒否"
        "|送付不要|郵送停止|発送しないで|郵便物はいらないとのこと|案内不要|年賀状じまい"
        "|年賀状は今年限りで辞退|今後送らないでください|受取拒否|配信停止|カタログ送付中止|メール・DM不要"
        "|メールもDMも不要|電話不可、DM不可|郵送を希望しない|拒否|Do not mail|opt-out|unsubscribed"
    ),
    "note_gone": ("退会|2026/3退会済|解約|退職されました|廃業|閉店"),
}
HARMLESS = (
    "ゴルフ仲間|大学の恩師|喪中明け|喪中ではない|転居なし|転居予定なし|住所変更済|引越業者"
    "|架空引越センター勤務|引越し祝いをいただいた|死亡保険|解約返戻金|退職金の相談|閉店時間は20時"
    "|故障の相談|故郷は青森|事故対応|研究に没頭|領収書不要|請求書の送付は不要|電話連絡不可"
    "|メール配信停止|メルマガ不要|アンケート返送済|返送用封筒|DM希望|DM可|年賀状毎年|年賀状送付済"
    "|郵送希望|不在がち|喪服を購入|DM停止解除|removed from team|moved@example.com|admin@example.com"
    "|Adm Ng|studied law|なし|不要"
    "|送らないといけない|不着時は電話|移転価格|冷凍発送不可|DM停止→再開|事故 対応済"
)


@pytest.mark.parametrize(
    ("code", "note"), [(code, note) for code in NOTES for note in NOTES[code].split("|")]
)
def test_a_note_is_a_warning_on_its_row(code, note):
    result = in_memory(f"{HEADER},電話,甲", f"{ROW},03-0000-0000,{note}", f"{ROW},,")
    assert [one.findings for one in result.recipients] == [((code, f"甲: {note}", ""),), ()]


@pytest.mark.parametrize("note", HARMLESS.split("|"))
def test_a_harmless_note_is_none(note):
    assert in_memory(f"{HEADER},備考", f"{ROW},{note}").only.findings == ()


@pytest.mark.parametrize("header", ["備考", "Notes", "分類", "状態", "電話番号", "旧姓", "年賀状2025"])
def test_under_whatever_header(header):
    assert codes(in_memory(f"{HEADER},{header}", f"{ROW},喪中").only) == ["note_mourning"]


def test_a_mark_under_such_a_header_is_the_note():
    result = in_memory(f"{HEADER},喪中,死亡日", f"{ROW},○,", f"{ROW},×,", f"{ROW},,2026/3/1")
    assert list(map(codes, result.recipients)) == [["note_mourning"], [], ["note_deceased"]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("架空太郎 喪中,,", ["note_mourning"]),
        (f"{NAME},花子(故人),", ["note_deceased"]),
        (f"{NAME},,見本商店(廃業)", ["note_gone"]),
        (f"{NAME},,(株)見本引越", ["legal_form_written_out"]),
    ],
)
def test_a_note_in_a_cell_that_is_printed(cells, expected):
    assert codes(in_memory(f"{HEADER},連名,会社名", f"{CODE},{ADDRESS},{cells}").only) == expected


def test_a_note_still_counts_in_cleaned_csv(tmp_path):
    assert codes(go_round(tmp_path, read(tmp_path, f"{HEADER},備考", f"{ROW},喪中")).only) == [
        "note_mourning"
    ]
