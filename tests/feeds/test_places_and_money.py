"""Several workplaces, cities however they are spaced, and pay that is not in yen."""

import json
import random

import pytest

from pluto.feeds.enrich.cities import _cities, locate, locate_city
from pluto.feeds.enrich.several_places import _named_places, may_list
from tests.feeds.samples import job_element, judged, posting, read, schema_org, xml

OTA, SUITA = "東京都大田区蒲田5-1-1", "大阪府吹田市江坂町1-2-3"
NOWHERE = {"state": "", "city": ""}


def places(one):
    listed = json.loads(one.details).get("workplaces", [one._asdict()])
    assert (listed[0]["prefecture"], listed[0]["city"]) == (one.prefecture, one.city)
    return " ".join(f"{place['prefecture'] or ''}{place['city'] or ''}" for place in listed)


LISTED = {
    **{
        f"{SUITA}{gap}{OTA}": "大阪府吹田市 東京都大田区"
        for gap in ("、", "／", "\n", " ", "　", "または", ", ", "；", "")
    },
    f"①{SUITA} ②{OTA}": "大阪府吹田市 東京都大田区",
    f"本社：{SUITA}\n支店：{OTA}": "大阪府吹田市 東京都大田区",
    f"大阪支店（{SUITA}）または本社（{OTA}）": "大阪府吹田市 東京都大田区",
    f"〒564-0063 {SUITA}／〒144-0052 {OTA}": "大阪府吹田市 東京都大田区",
    "大阪市北区梅田1-1 / 横浜市西区": "大阪府大阪市北区 神奈川県横浜市西区",
    "大阪府大阪市北区、中央区": "大阪府大阪市北区 大阪府大阪市中央区",
    "東京都大田区、港区": "東京都大田区 東京都港区",
    "東京都（渋谷区、新宿区）": "東京都渋谷区 東京都新宿区",
    "沖縄県、東京都": "沖縄県 東京都",
    "東京・大阪・福岡": "東京都 大阪府 福岡県",
    **dict.fromkeys(
        ("大阪府 堺市", "大阪府　堺市", "大阪 堺市", "大阪府、堺市", "〒590-0078 大阪府 堺市", "堺市"),
        "大阪府堺市",
    ),
    "大阪府 堺市 北区": "大阪府堺市北区",
    "神奈川県 横浜市内の各店舗": "神奈川県横浜市",
    "東京 渋谷区": "東京都渋谷区",
    "東京都府中市宮町1-1": "東京都府中市",
    f"{SUITA}（本社：{OTA}）": "大阪府吹田市",
    f"{SUITA} ※面接地：{OTA}": "大阪府吹田市",
    f"{SUITA}\n変更の範囲：東京都": "大阪府吹田市",
    f"{SUITA} 北海道銀行ビル3F": "大阪府吹田市",
    f"{SUITA} 東京ビル・別館": "大阪府吹田市",
    "埼玉県川口市本町1-1（東京都北区から10分）": "埼玉県川口市",
    "埼玉県川口市本町1-1 東京都心へ20分": "埼玉県川口市",
    "東京都町田市原町田1-1 横浜市立大学前": "東京都町田市",
}


@pytest.mark.parametrize(("text", "expected"), LISTED.items())
def test_places_in_one_field(text, expected):
    one, _ = judged(posting(**NOWHERE, rawlocation=text))
    assert (places(one), one.workplace) == (expected, text)


def tags(text):
    return "".join("<{0}>{1}</{0}>".format(*pair.split("=")) for pair in text.split())


TOKYO, OSAKA = (
    tags("state=東京都 city=大田区 address=蒲田5-1-1"),
    tags("state=大阪府 city=吹田市 address=江坂町1-2-3"),
)
REPEATED = {
    TOKYO + OSAKA: [OTA, SUITA],
    f"<location>{TOKYO}</location><location>{OSAKA}</location>": [OTA, SUITA],
    f"<locations><location>{TOKYO}</location><location>{OSAKA}</location></locations>": [OTA, SUITA],
    TOKYO + tags("state=東京都 city=港区") + OSAKA: [OTA, "東京都港区", SUITA],
    tags("state=東京都 state=大阪府 city=吹田市 city=大田区"): ["大阪府吹田市", "東京都大田区"],
    tags("state=東京都 state=大阪府 city=吹田市"): ["大阪府吹田市", "東京都"],
    tags("state=東京都 city=大田区 city=港区"): ["東京都大田区", "東京都港区"],
    tags("state=東京都、大阪府 city=大田区、吹田市 address=蒲田5-1-1、江坂町1-2-3"): [OTA, SUITA],
    tags(f"rawlocation={OTA} rawlocation={SUITA}"): [OTA, SUITA],
    tags(f"勤務地1={OTA} 勤務地2={SUITA}"): [OTA, SUITA],
    OSAKA + tags(f"rawlocation={SUITA}、{OTA}"): [SUITA, OTA],
    TOKYO + TOKYO: [OTA],
    TOKYO + tags("address=架空ビル3F"): [OTA, "架空ビル3F"],
}


@pytest.mark.parametrize(("elements", "lines"), REPEATED.items())
def test_repeated_elements_give_whole_addresses_and_the_dearest_counts(board, elements, lines):
    job = {name: value for name, value in posting(salary="時給1,250円").items() if name not in NOWHERE}
    [values] = read(board.file(xml([job_element(job).replace("</job>", elements + "</job>")])))
    one, codes = judged(values)
    assert (one.workplace.splitlines(), codes[-1]) == (lines, "pay_below_minimum")
    assert lines[0].startswith(one.prefecture + one.city)


def test_a_place_that_lacks_a_part_takes_none_from_the_next(board):
    locations = [
        {"address": {"addressRegion": "沖縄県", "addressLocality": "那覇市"}},
        {"address": SUITA},
        schema_org()["jobLocation"],
    ]
    one, _ = judged(*read(board.file(json.dumps(schema_org(jobLocation=locations)))))
    assert one.workplace.splitlines() == ["沖縄県那覇市", SUITA, OTA]
    assert places(one) == "沖縄県那覇市 大阪府吹田市 東京都大田区"


@pytest.mark.parametrize(
    ("salary", "code"),
    [
        ("時給1,280円", ""),
        ("時給1,250円", "pay_below_minimum"),
        ("東京：時給1,300円／大阪：時給1,240円", ""),
        ("【大阪】時給1,240円～\n【東京】時給1,300円～", ""),
        ("時給1,300円（東京）、時給1,240円（大阪）", ""),
        ("時給1,300円（吹田市は1,240円）", ""),
        ("大阪：時給1,300円／東京：時給1,240円", "pay_below_minimum"),
        ("時給1,240円（大阪は時給1,300円）", "pay_below_minimum"),
        ("時給1,300円（東京）、1,200円（大阪）", "pay_below_minimum"),
        ("東京・大阪とも時給1,250円", "pay_below_minimum"),
        ("東京：時給1,300円（研修中は1,250円）／大阪：時給1,240円", "pay_below_minimum"),
        ("時給1,240円～1,300円（勤務地による）", "pay_perhaps_below_minimum"),
        ("時給1,240円～1,300円", "pay_below_minimum"),
    ],
)
def test_each_place_is_checked_against_its_own_rate(salary, code):
    assert judged(posting(**NOWHERE, rawlocation=f"{SUITA}、{OTA}", salary=salary))[1] == code.split()


def test_a_text_that_cannot_list_places_names_one():
    chance = random.Random(1)
    parts = [
        "東京都",
        "京都府",
        "大阪府",
        "府中市",
        "吹田市",
        "大田区",
        "横浜市",
        "西区",
        "本町1-2",
        "県道",
        "、",
        " ",
        "大阪",
    ]
    for _ in range(2000):
        text = "".join(chance.choices(parts, k=chance.randint(1, 5)))
        assert may_list(text) or len(list(_named_places(text))) <= 1, text


def test_the_shortcut_finds_the_city_that_the_analysis_would():
    cities = sorted({city for named in _cities().values() for city in named})
    for prefecture, city in random.Random(1).sample(cities, 200):
        assert locate_city(prefecture, city) == locate(prefecture + city, "") == (prefecture, city)


FOREIGN = """
    月給 USD 5,200|月給300万ウォン|年収 90,000ユーロ
    $60000 - $80000 per year|月給5,200 usd|月給 US$5,200|月給€4,000～€5,000
    月給₩3,000,000|月給8,000元|月給3万台湾ドル|月給50,000バーツ
    月給2000万ドン|月給 6,000シンガポールドル|月給 RM 8,000|月給 Rp15.000.000
    CHF 8000 per month|4,000 Swiss francs per month|月給 CN¥20,000
    月給250～300万ウォン|月給 USD 5,200（約78万円）|月給５，２００＄
    月給5,200（米ドル建て）|月給300万（現地通貨）|月給 3,000,000 KRW
    時給20ポンド|月給三千ドル|年収 INR 1,200,000|月給30,000（THB）
    月給3,000ドル＋交通費1万円|3,000,000 won per month|月給12 000 zł|年収 90k EUR
    月給 30,000 kr|45,000 kronor per month|月給60 000 Kč|月給3,000,000 KRW（約33万円）"""
YEN = """
    月給30万円（約2,000ドル）|月給30万円＋海外手当500ドル|月給30万＋手当$500
    JPY 300,000 per month|月給 ¥300,000|月給30万円 元請け案件
    月給30万円（PHP 3年以上の方は優遇）|月給30万 ボーナスあり
    月給30万円 TOP10入りで賞与|月給300,000 地元採用|PHP経験者は月給30万円
    PHP 3年以上：月給30万円|月給30万 PHP経験者優遇"""


def each(texts):
    return [one.strip() for line in texts.strip().splitlines() for one in line.split("|")]


@pytest.mark.parametrize("salary", each(FOREIGN))
def test_foreign_pay_is_neither_stored_nor_judged(salary):
    one, codes = judged(posting(salary=salary))
    assert (one.pay_unit, one.pay_min, one.pay_max, one.pay_text, codes) == (
        None,
        None,
        None,
        salary,
        ["pay_foreign_currency"],
    )


@pytest.mark.parametrize("salary", each(YEN))
def test_yen_beside_other_words_is_yen(salary):
    one, codes = judged(posting(salary=salary))
    assert (one.pay_min, codes) == (300_000, [])


@pytest.mark.parametrize(
    "changed",
    [
        {"salary": "", "給与形態": "月給", "給与下限": "3000000", "通貨": "ウォン"},
        {"salary": "", "給与形態": "月給", "給与下限": "$3000"},
        {"salary": "月給3,000,000", "currency": "xyz"},
        {"salary": "3,000", "salary.unit": "month", "salary.currency": "EUR"},
    ],
)
def test_a_currency_in_its_own_field_counts(changed):
    one, codes = judged(posting(**changed))
    assert (one.pay_min, codes) == (None, ["pay_foreign_currency"])
