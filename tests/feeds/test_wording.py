"""Exceptions, job names, slang, blanks and marks. The wordings are made up and model-labelled."""

import random
import re
from datetime import date

import pytest

from pluto.feeds.rules import Judge, read_rules
from pluto.feeds.rules.blanks import find_blank
from pluto.feeds.rules.wording import WordingRules
from pluto.text import fold_prose
from tests.feeds.samples import judged, posting

DESCRIPTIONS = {
    "age_limit": """
        35歳以下（例外事由2号）|40歳以下の方（例外事由3号ニ）
        30歳以下（例外事由3号ハ）|40歳未満（例外事由1号、定年65歳）
        35歳以下。例外事由3号イには該当しません|35歳以下（例外事由3号のイ：非該当）
        45歳まで（省令1号）|20代限定（例外事由2号）
        18歳～40歳（例外事由2号：深夜勤務）|35歳以下（例外事由4号）
        35歳以下（定年が65歳のため）|50歳以上不可（例外事由1号）
        アラサー限定|アラフォーまで|アラフィフの方はご遠慮ください|Z世代のみ|二十代限定|三十路まで|U-30限定|ヤング限定
        30歳以下（例外事由3号ハ）ニューモデルの検品|ゆとり不可|対象：20代|対象：アラサー|ゆとり世代お断り|おじさん不可
        ハタチまで|ティーン限定|30歳を超えない方|35歳を上限とします|オーバー40お断り|還暦前の方
        20代前半の方限定|若年層のみ|アラサー募集|昭和生まれNG""",
    "age_exception_doubtful": """
        25歳〜35歳の方（例外事由3号イ）|50歳以下（例外事由3号イ）|35歳以下（例外事由3号イ）。実務経験3年以上
        25歳以上（例外事由2号）|45歳以上（例外事由3号ニ）|20歳～29歳（例外事由3号ロ）|30歳～49歳（例外事由3号ロ）
        59歳以下（例外事由1号、定年65歳）|35歳以下（例外事由3号イ）。雇用期間の定めあり|35歳以下（例外事由3号ロ）""",
    "age_preference": "アラサー歓迎|Z世代大歓迎",
    "gender_limit": """
        カメラマン|寮母|寮父募集|ドアマン|ベルボーイ
        掃除婦|清掃婦募集|賄い婦|助産婦|キャンペーンガール|カウンターレディ
        銀行マンとして働きませんか|ビジネスマン募集|サービスマン|ホステス|女中
        女将候補|若女将見習いを募集|おかみさん募集|未来の女将を目指しませんか|ママ候補|チーママ|若旦那候補
        女医募集|メイドとして働きませんか|給食のおばちゃん募集|体操のお兄さん募集|看板娘になりませんか
        採用マン|ルートマン|検針婦|消防夫|ラウンジ嬢|OL募集|ウグイス嬢|ボーイ募集|掃除夫|技術マン
        対象：女性|【対象】男性|対象者：女性の方|対象：20代の女性|応募対象は男性です|求める人材：女性|性別：男
        介護婦|システムマン募集|営業マンも募集|女性の方を対象とした求人です|女性対象|対象者／女性|男手募集
        女性のみ募集。社会保険適用除外|男性歓迎（ポジティブ・アクション）|風紀上の理由により女性のみ募集
        元モデルとして活躍した社長の秘書です。女性のみ募集
        巫女として授与所に立ちます。男性のみ募集|女湯の清掃です。男性のみ募集
        当社のビジネスモデルとして紹介されました。女性のみ募集""",
    "gender_exception_claimed": """
        神社で巫女として授与所に立ちます。女性のみ募集|父親役を演じる俳優を探しています。男性のみ募集
        女性浴場の中で清掃と見回りをします。風紀上の理由により女性のみ募集|婦人服のモデルを募集します。女性限定
        女子更衣室の清掃です。男性不可|防犯上の理由により、警備は男性のみ募集|女性のみ募集（均等法の適用除外）""",
    "template_blank": """
        {{description}}|{{ job.title }}を募集|${company}で働く
        #{name}の仕事|{company}の求人|%COMPANY%の求人|[[会社名]]の求人
        〇〇の仕事です|○○株式会社での勤務|◯◯駅から徒歩5分|△△県の工場
        時給××円|XX商事で勤務|●●株式会社の求人|株式会社□□で勤務
        ここに仕事内容を入力してください。|（仕事内容を入力）|テキストが入ります
        Lorem ipsum dolor|｛｛company｝｝|#REF!
        〇〇〇〇〇の仕事|＜会社名＞で働く|【ここに仕事内容】|（ここに説明を書く）|$company で勤務|＿＿＿の仕事""",
    "": """
        35歳以下（例外事由3号イ）。経験不問|18歳～35歳（例外事由3号イ）
        64歳以下（例外事由1号、定年65歳）|60歳未満（例外事由1号）
        30歳～39歳（例外事由3号ロ）|20代限定（例外事由3号イ）
        父親役の俳優です。40歳～50歳（例外事由3号ハ）|65歳以上（例外事由3号ニ）
        35歳～55歳（例外事由3号ニ：就職氷河期世代）|18歳以上59歳以下（例外事由1号・2号）
        20歳以上（例外事由2号）|18歳未満不可（例外事由2号）
        35歳以下（例外事由3号）|35歳以下（例外事由3号イ）。未経験者のみ
        アラサーのスタッフも活躍中|アラフォー向けの服の販売
        Z世代向けアプリの開発|世代を問わず活躍中|カメラマン（男女）
        寮母・寮父|カメラマンのアシスタント|カメラマンと一緒に撮影します
        ビジネスマン向けのスーツを販売|お客様はサラリーマンが中心
        女将が丁寧に教えます|女将は気さくな人です|女将直伝の味|いつも笑顔の女将|女将候補・支配人候補|女将候補（男女不問）
        ハンドメイド募集|近所のおばちゃんにも人気|歌のお兄さん・お姉さん募集|海女が獲った魚介|女将として30年の店主です
        完全マン・ツー・マン|キン肉マン|新郎新婦|妊産婦|専業主婦(夫)|社長令嬢|ティーン向けの服|還暦祝いの品
        OLに人気のカフェ|ベルボーイ・ベルガール|ボーイスカウトの用品
        レディース衣料の販売|ガールズバンドの機材|ボーイング機の整備
        ヒューマンスキル|パフォーマンスを評価|ワークマンの隣|産婦人科の受付
        妊婦健診の補助|夫婦で住み込み|創意工夫|CONTROL盤の組立
        男女工場スタッフ|対象：男性・女性|対象：男女|検診対象：女性
        対象は女性です|店舗マンションの管理|シンガポールとの取引|ドアマン（性別不問）|男女中途採用
        〇 週2日から|○未経験歓迎 ○駅近|○○ 仕事内容 ○○|●●仕事内容●●|■■未経験歓迎|「〇〇を見た」とお伝えください
        〇〇さん、ありがとうと言われる仕事|二〇〇五年創業
        【仕事内容】接客|フォームに氏名を入力してください|Vueの{{ name }}記法を使います
        交通費100%支給、還元率50%|サイズはXXLまで|C#/PHPの開発|○○○○○○○○|ここに来れば学べます
        カメラマン・ライターと連携|利用対象：30代|ビジネスマンとしての基礎が身につく|ここに記載のない手当もあります""",
}
TITLES = [
    ("巫女", "女性のみ募集", ""),
    ("俳優", "男性のみ募集", ""),
    ("【年末年始】巫女さん募集", "女性限定", ""),
    ("ヘアカットモデル（女性限定）", "撮影です", ""),
    ("現金輸送車の警備員", "男性のみ募集", ""),
    ("女湯の清掃スタッフ", "女性のみ募集", "gender_exception_claimed"),
    ("年末年始の助勤", "巫女のお仕事です。女性のみ募集", "gender_exception_claimed"),
    ("モデル事務所の経理", "モデル事務所の経理です。女性のみ募集", "gender_limit"),
    ("俳優のマネージャー", "女性のみ募集", "gender_limit"),
    ("巫女・経理", "女性のみ募集", "gender_limit"),
    ("経理", "モデルとして働く人を支えます。女性のみ募集", "gender_limit"),
    ("モデルルームの案内", "女性のみ募集", "gender_limit"),
    ("3Dモデル制作", "男性のみ募集", "gender_limit"),
    ("巫女装束の縫製", "女性のみ募集", "gender_limit"),
    ("旅館の女将", "接客です", "gender_limit"),
    ("若女将（住み込み）", "接客です", "gender_limit"),
    *((one, "接客です", "gender_limit") for one in ("女性事務員", "【急募】男子作業員", "事務女子")),
    *((one, "接客です", "") for one in ("女子校教員", "女性下着販売員", "メイド・イン・ジャパンの販売")),
    ("女将の補佐", "接客です", ""),
    ("メイドカフェのキッチン", "調理です", ""),
    ("受付（女性）", "案内です", "gender_limit"),
    ("現金輸送", "女性のみ募集", "gender_limit"),
]
FIELDS = [
    *(({"status": one}, "posting_hidden") for one in ("掲載前", "審査中", "on hold")),
    ({"salary": "月給 ¥15,000 (RMB)"}, "pay_foreign_currency"),
    *(
        ({"company": one}, "template_blank")
        for one in ("{{company}}", "〇〇商事株式会社", "【会社名】", "株式会社△△", "$COMPANY")
    ),
    *(
        ({"title": one}, "template_blank")
        for one in ("${job_title}", "〇〇スタッフ", "[職種名]募集", "××スタッフ")
    ),
    *(({"title": one}, "") for one in ("〇検品スタッフ", "○○検品○○", "「〇〇が好き」を仕事に", "[急募]販売")),
    ({"streetaddress": "〇〇町1-2-3"}, "template_blank"),
    ({"url": "https://example.com/{{id}}"}, "template_blank"),
    ({"referencenumber": "{{id}}"}, "template_blank"),
    ({"timeshift": "〇〇時～〇〇時"}, "template_blank"),
    ({"station": "{station}"}, "template_blank"),
    ({"url": "https://example.com/%E6%ABCDE%E4?utm_term={keyword}"}, ""),
    ({"streetaddress": "渋谷一〇〇番地"}, ""),
    *(
        ({"hide_from_indeed_search": one}, "posting_hidden")
        for one in ("CONFIDENTIAL_JOB", "ANY_NEW_REASON", "true")
    ),
    *(
        ({name: value}, "posting_hidden")
        for name, value in (("非公開", "1"), ("公開状態", "下書き"), ("active", "False"))
    ),
    ({"status": "closed", "salary": ""}, "posting_hidden"),
    *(
        ({name: value}, "")
        for name, value in (("hidden", "false"), ("非公開", "0"), ("status", "open"), ("公開", "1"))
    ),
    *(({"年齢": one}, code) for one, code in (("不問", ""), ("20〜35", "age_limit"), ("20代", "age_limit"))),
    ({"年齢上限": "40"}, "age_limit"),
    ({"年齢": "59歳以下", "年齢制限該当事由": "定年を上限"}, ""),
    ({"年齢": "44歳以下", "年齢制限該当事由": "キャリア形成"}, ""),
    ({"性別": "女"}, "gender_limit"),
    ({"性別": "不問"}, ""),
]
LOW = {"salary": "時給900円"}
FIELDS += [
    (LOW | {"jobtype": kind, "description": text}, code)
    for kind, text, code in [
        ("CONTRACTOR", "契約社員として検品をします。", "pay_below_minimum"),
        ("CONTRACTOR", "検品です。社会保険完備。", "pay_below_minimum"),
        ("CONTRACTOR", "業務委託ではなく、契約社員です。", "pay_below_minimum"),
        ("CONTRACTOR", "検品をします。", "pay_perhaps_below_minimum"),
        ("CONTRACTOR", "業務委託で検品をお願いします。契約社員への登用あり。", ""),
        ("業務委託", "契約社員として検品をします。", "pay_perhaps_below_minimum"),
        ("業務委託、アルバイト", "検品をします。", "pay_perhaps_below_minimum"),
        ("業務委託", "正社員と一緒に検品をします。", ""),
    ]
]


@pytest.mark.parametrize(("code", "texts"), DESCRIPTIONS.items(), ids=list(DESCRIPTIONS))
def test_descriptions(code, texts):
    each = [one.strip() for line in texts.strip().splitlines() for one in line.split("|")]
    found = {
        text: judged(posting(title="スタッフ", description=f"<p>募集です。</p><p>{text}</p>"))[1]
        for text in each
    }
    assert {text: codes for text, codes in found.items() if codes != code.split()} == {}


@pytest.mark.parametrize(("title", "text", "code"), TITLES)
def test_an_exempt_word_excuses_only_its_own_job(title, text, code):
    assert judged(posting(title=title, description=text))[1] == code.split()


@pytest.mark.parametrize(("changed", "code"), FIELDS)
def test_fields(changed, code):
    assert judged(posting(**changed))[1] == code.split()


def test_the_quick_search_clears_only_what_no_rule_would_find():
    chance, wording = random.Random(1), WordingRules(read_rules(None))
    plain = re.compile("|".join(wording.hints))
    phrases = [fold_prose(one.strip()) for one in re.split("[|\n]", "|".join(DESCRIPTIONS.values()))]
    every_rule = wording.hinted_rules("歳" * 99, wording.is_suspect("歳"))
    assert len(every_rule) == 6
    for _ in range(3000):
        text = "".join(
            one[chance.randrange(3) : chance.randrange(2, 30)] for one in chance.sample(phrases, 2)
        )
        assert bool(wording.is_suspect(text)) == bool(plain.search(text)), text
        hinted = wording.hinted_rules(text, wording.is_suspect(text))
        found = [list(wording.check(rules, text, "", "", None)) for rules in (hinted, every_rule)]
        assert found[0] == found[1], text
        assert "blank" in hinted or not find_blank(text, prose=True), text


def test_a_wage_table_that_has_run_out_warns_and_still_checks():
    rules = read_rules(None)
    last, first = (Judge(rules, day, "en") for day in (date(2027, 9, 30), date(2027, 10, 1)))
    assert judged(posting(), last)[1] == []
    assert judged(posting(), first)[1] == ["minimum_wage_outdated"]
    assert judged(posting(**LOW), first)[1] == ["pay_below_minimum", "minimum_wage_outdated"]
    rules.minimum_wages = {"東京都": {date(2027, 10, 3): 1290}}
    assert judged(posting(), Judge(rules, date(2027, 10, 1), "en"))[1] == []
