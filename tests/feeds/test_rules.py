"""The default rules and the operator's file. The wordings are made up and model-labelled."""

import random
from datetime import date

import pytest

from pluto.feeds.reading import FieldNames
from pluto.feeds.reading.values import in_columns
from pluto.feeds.rules import Batch, Judge, read_rules
from pluto.feeds.rules.placeholders import Placeholders, _bare
from pluto.findings import UsageError
from tests.feeds.samples import judged, posting

JUDGE = Judge(read_rules(None), date(2026, 12, 25), "en")


def codes(judge=JUDGE, **changed):
    return judged(posting(**changed), judge)[1]


WORDINGS = {
    "age_limit": "35歳以下|３５歳まで|20歳～35歳の方|年齢：25〜40才|40歳未満の方歓迎"
    "|20代限定|～35歳|30代まで|50歳以上不可"
    "|25歳以上|35歳くらいまでの方|応募資格：40歳以下 交通費支給|1995年以降生まれの方|若い方のみ"
    "|35歳以下（例外事由なし）"
    "|40歳未満 住宅手当あり|35歳 以下|年齢25～35|年齢制限あり（45歳）|応募資格：20代～30代の方|35歳以下。定年60歳"
    "|35歳以下の方。労働基準法に基づき残業代を支給|35歳以下の方。長期的なキャリア形成を支援します"
    "|20代活躍中、35歳以下の方|35歳以下の方 未経験者も活躍中|18歳以上35歳以下"
    "|45歳までの方を募集|20代・30代の方のみ|30歳代まで|年齢制限：40歳|平成生まれ限定|平成元年以降生まれの方|シニア不可"
    "|50代以上の方の応募はご遠慮ください|40歳を超える方は応募できません|20代～30代の方を募集しています|35歳までに限ります"
    "|お客様対応の経験がある35歳以下の方|35歳以下で介護の資格をお持ちの方|40歳未満で土日に働ける方",
    "gender_limit": "女性歓迎|男性歓迎|男子のみ|主婦歓迎|営業マン|看護婦|ウェイター|ｳｪｲﾄﾚｽ募集|女性<b>限定</b>|男性不可"
    "|女性スタッフ募集|男性2名、女性1名を募集|性別：女性|女性向きの仕事|主婦の方大歓迎|女性限定のお仕事|女性の方に限ります"
    "|女性歓迎！男性も活躍中|主婦・学生歓迎|性別不問。女性歓迎|女性を積極採用|応募資格：女性"
    "|男性に限定|男性の方はご応募いただけません|女性の応募は受け付けておりません|男性は採用しません|ママさん歓迎|受付嬢"
    "|女性秘書募集|男性作業員募集|女性看護師募集|明るい女性を求めています|主婦の皆さん歓迎|募集対象は女性です|・女性の方"
    "|男性：月給25万円 女性：月給22万円|女性は未婚者に限る",
    "banned_word": "闇バイト|闇ハ\u3099イト|ﾎﾜｲﾄ案件|闇<span>バイト</span>|&#38343;バイト",
    "age_reason_missing": "18歳以上|18歳未満不可",
    "age_preference": "20代歓迎",
    "fixed_overtime_unclear": "固定残業代を含む",
    "": "主婦(夫)歓迎|主婦（夫）歓迎|主婦・主夫歓迎|営業マン(男女)|ウェイター・ウェイトレス|看護師|女性も活躍中"
    "|女性が多数活躍しています|男性・女性歓迎|男女歓迎|女性限定のフィットネスジムです|お客様は女性のみ|男性3名、女性5名が在籍"
    "|営業マンション|女性歓迎（ポジティブ・アクション）|年齢不問|20代～30代活躍中|20歳～60歳まで幅広く活躍中|平均年齢35歳"
    "|35歳以下（例外事由3号のイ：長期勤続によるキャリア形成）|18歳以上（例外事由2号）|59歳以下（定年が60歳のため）"
    "|18歳以上（深夜勤務のため）|60歳以上歓迎|定年60歳、再雇用は65歳まで|0歳～5歳のお子様の保育|65歳以上の利用者の介助"
    "|家族手当（18歳未満の子）|22時以降は18歳以上|60歳以上（例外事由3号ニ）|闇バイトではありません|固定残業代なし"
    "|年収例：30歳～35歳 450万円|40歳以上の方も歓迎|50代以上も活躍中|64歳以下（定年65歳）|20歳未満の飲酒は禁止"
    "|主婦(夫)・学生歓迎|主婦・主夫・学生歓迎|女性歓迎！男性も歓迎！|性別：男女|女性専用の更衣室あり|20代の方が活躍中"
    "|35歳以下（長期勤続によるキャリア形成のため）|18歳以上（警備業法による）|65歳以上の方の見守り"
    "|スタッフの年齢層は20歳～45歳です|月給25万円（25歳以上）|年齢確認（20歳以上）をします|アルコール提供のため20歳以上"
    "|35歳未満の方を対象とした講座の運営|独身寮あり（30歳まで）|30歳までに独立したい方を応援|40代の方もいます|中高年活躍中"
    "|18歳～65歳まで、幅広い世代が働いています|20代から50代までのスタッフがいます|65歳以上の方への配食|主婦や主夫の方歓迎"
    "|女性限定セミナーの運営|女性限定のシェアハウス管理|元営業マンの先輩も活躍中|昨年度の採用 男性2名 女性3名"
    "|パパ・ママ大歓迎"
    "|ママさん活躍中|女性会員募集のチラシ配布|女性が希望する働き方|女性の求めに応じて|男性の方・女性の方|女性看護師が多い",
}


@pytest.mark.parametrize(
    ("code", "text"), [(code, one) for code, all_ in WORDINGS.items() for one in all_.split("|")]
)
def test_wording(code, text):
    assert codes(description=f"<p>接客です。</p><p>{text}</p>") == [code] * bool(code)


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ({}, ""),
        ({"referencenumber": " "}, "missing_reference"),
        ({"referencenumber": "1.23457E+11"}, "reference_unusable"),
        ({"title": "－"}, "missing_title"),
        ({"company": "Ｎ／Ａ"}, "missing_company"),
        ({"url": ""}, "missing_url"),
        ({"url": "javascript:x()"}, "url_invalid"),
        ({"state": "お問合せください", "city": "お問合せください"}, "missing_workplace"),
        ({"city": "お問合せください"}, "workplace_unclear"),
        ({"state": "", "city": "", "remotetype": "Fully remote"}, ""),
        ({"description": "<p>&nbsp;</p><script>x()</script>"}, "missing_description"),
        ({"salary": "応相談"}, "missing_pay"),
        ({"salary": "時給○○円"}, "missing_pay"),
        ({"salary": "月給 0円"}, "missing_pay"),
        ({"salary": "詳細は求人ページをご覧ください"}, "missing_pay"),
        ({"salary": "時給1,300円（試用期間中は-50円）"}, "pay_below_minimum"),
        ({"salary": "時給1,300円 研修中は20円減"}, ""),
        ({"salary": "時給①1300円②1100円"}, "pay_below_minimum"),
        ({"salary": "月給25万円〜 ※試用期間中は時給1,200円"}, "pay_below_minimum"),
        ({"salary": "月給26万円 資格があれば時給50円"}, ""),
        ({"trialperiod": "3ヶ月（期間中は時給1,200円）"}, "pay_below_minimum"),
        ({"trialperiod": "3ヶ月（同条件）。交通費は1日1,000円まで"}, ""),
        ({"salary": "完全歩合制"}, "pay_unreadable"),
        ({"expdate": "2026-12-24"}, "posting_expired"),
        ({"expirationdate": "2026-12-25"}, ""),
        ({"expdate": "01/02/2027"}, "expiry_unreadable"),
        ({"jobtype": "契約社員", "description": "35歳以下（例外事由3号イ）"}, "age_exception_doubtful"),
        ({"salary": "時給1,280円"}, ""),
        ({"salary": "時給1,279円～1,500円"}, "pay_below_minimum"),
        ({"salary": "時給1,300円（研修中は1,200円）"}, "pay_below_minimum"),
        ({"salary": "時給1,300円（研修あり、交通費1日1,000円まで）"}, ""),
        ({"salary": "時給900円", "jobtype": "業務委託"}, ""),
        ({"salary": "日給10,240円", "timeshift": "9:00～18:00（休憩60分）"}, ""),
        ({"salary": "日給10,239円", "timeshift": "9:00～18:00（休憩60分）"}, "pay_below_minimum"),
        ({"salary": "日給6,000円（実働4時間）"}, ""),
        ({"salary": "日給6,000円"}, "pay_perhaps_below_minimum"),
        ({"salary": "月給18万円", "jobtype": "正社員"}, "pay_perhaps_below_minimum"),
        ({"salary": "月給10万円", "jobtype": "正社員"}, "pay_below_minimum"),
        ({"salary": "月給21万円", "timeshift": "月平均170時間、残業は月20時間"}, "pay_below_minimum"),
        (
            {"salary": "月給23万円（固定残業代4万円を含む。超過分は支給）", "hours": "月160時間"},
            "pay_below_minimum",
        ),
    ],
)
def test_fields(changed, expected):
    assert codes(**changed) == expected.split()


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        (date(2026, 12, 1), []),
        (date(2026, 12, 2), ["pay_below_minimum"]),
        (date(2025, 1, 1), ["minimum_wage_unknown"]),
    ],
)
def test_each_prefecture_has_its_own_day(day, expected):
    assert (
        codes(Judge(read_rules(None), day, "en"), state="沖縄県", city="那覇市", salary="時給1,050円")
        == expected
    )


def test_a_posting_is_judged_alike_whatever_shares_its_batch():
    changes = [{"description": text} for text in "|".join(WORDINGS.values()).split("|")]
    changes += [
        {"company": "闇バイト社"},
        {"description": "資格：男"},
        {"salary": "", "給与下限": "9"},
        {"state": "未定"},
    ]
    changes += [
        {"title": "<b>A&amp;B</b>", "備考": "30歳まで"},
        {"url": "x"},
        {"salary": "", "pay": "時給900円"},
    ]

    def together(some):
        named = in_columns({index: posting(**changed) for index, changed in enumerate(some)}, len(some), {})
        batch = Batch(FieldNames({}).columns(named), len(some))
        return [(one, batch.findings[index]) for index, one in enumerate(JUDGE.judge(batch))]

    assert together(changes) == [together([changed])[0] for changed in changes]


RULES = """
banned_words = ["mlm"]
[levels]
age_limit = "off"
gender_limit = "Warning"
missing_branch = "error"
[fields]
branch = ["shiten"]
[minimum_wages]
"東京都" = { 2026-12-20 = 1290 }
[[custom]]
code = "no_shouting"
fields = ["title"]
pattern = "!{2,}"
message = "<Keep> {calm}."
"""


def test_the_operator_switches_grades_and_extends(board):
    changes = [{"title": "35歳以下、女性歓迎"}, {"title": "ＭＬＭ"}, {"shiten": ""}, {"title": "急募！！"}]
    changes += [{"salary": "時給1,285円"}, {"title": "HTMLMaster"}]
    feed = [posting(number, **{"shiten": "本店"} | changed) for number, changed in enumerate(changes)]
    board.send(feed, rules=board.file(RULES.encode("cp932")))
    assert board.findings("level", "code") == [
        ("warning", "gender_limit"),
        *(("error", code) for code in ("banned_word", "missing_branch", "no_shouting", "pay_below_minimum")),
    ]
    assert [one["details"]["branch"] for one in board.live().values()] == ["本店", "本店"]
    assert "&lt;Keep&gt; {calm}." in (board.out / "report.html").read_text()


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("baned_words = []", "banned_words"),
        ("[levels]\nage_limt = 'off'", "age_limit"),
        ("[levels]\nmissing_reference = 'off'", "cannot be changed"),
        ("[[custom]]\ncode = 'x'\nmessage = 'm'\npattern = '('", "unterminated"),
        ("banned_words = ['']", "banned_words"),
        ("levels = ", "rules file"),
    ],
)
def test_a_wrong_rules_file_names_its_fault(board, rules, message):
    with pytest.raises(UsageError, match=message):
        board.send([posting()], rules=board.file(rules))


def test_the_quick_test_for_placeholders_misses_none():
    chance, words = random.Random(1), read_rules(None).placeholders
    placeholders, bare = Placeholders(words), {"", *map(_bare, words)}
    extras = ["", "", " ", "（", "※", "です", "詳細は", "東京", "ﾀﾞﾐｰ", "タ\u3099ミー", "Ｎ／"]
    values = [
        "".join((chance.choice(extras), chance.choice([*words, *extras]), chance.choice(extras)))
        for _ in range(3000)
    ]
    assert placeholders.among(values) == [
        index for index, one in enumerate(values) if one and _bare(one) in bare
    ]
