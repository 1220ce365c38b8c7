"""Pay, dates, employment types, workplaces and HTML."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.feeds.enrich.dates import read_date
from pluto.feeds.enrich.employment import employment_type
from pluto.feeds.enrich.markup import _cleaned, _simple, plain, read_html
from pluto.feeds.enrich.pay import read_pay
from pluto.feeds.enrich.workplace import read_workplace

PAY = {
    "時給1,300円〜": ("hour", 1300, None),
    "時給１，３００円～１，５００円": ("hour", 1300, 1500),
    "【時給】1300-1500円＋交通費500円": ("hour", 1300, 1500),
    "時給 ¥1,300 ~ ¥1,500": ("hour", 1300, 1500),
    "時給1300円以上 ※22時以降は時給1625円": ("hour", 1300, None),
    "時給1,300円 土日は時給100円UP": ("hour", 1300, 1300),
    "研修中は時給1,280円、研修後は時給1,400円": ("hour", 1400, 1400),
    "交通費全額支給 時給1300円": ("hour", 1300, 1300),
    "1,300円/時": ("hour", 1300, 1300),
    "1,300円～1,500円（時給）": ("hour", 1300, 1500),
    "基本給：時給1,300円": ("hour", 1300, 1300),
    "時給～2000円": ("hour", None, 2000),
    "日給1万2000円": ("day", 12000, 12000),
    "日給（8時間）1万2千円から": ("day", 12000, None),
    "月給25万円～30万円": ("month", 250000, 300000),
    "月給25～30万円": ("month", 250000, 300000),
    "月給22.5万円 - 月給30万円": ("month", 225000, 300000),
    "月給18万5,000円以上25万円以下": ("month", 185000, 250000),
    "月給二十五万円": ("month", 250000, 250000),
    "日給月給 250,000円": ("month", 250000, 250000),
    "賞与あり 月給25万円": ("month", 250000, 250000),
    "月収例30万円（時給1,500円）": ("hour", 1500, 1500),
    "年俸400万円〜1,200万円": ("year", 4000000, 12000000),
    "時給 1 300円": ("hour", 1300, 1300),
    "時給(1)1300円(2)1400円": ("hour", 1300, 1300),
    "月給（a+b）200,000円〜250,000円": ("month", 200000, 250000),
    "年収1億2000万円": ("year", 120000000, 120000000),
    "250,000円": None,
    "完全歩合制": None,
    "$60000 - $80000 per year": None,
}


@pytest.mark.parametrize(("text", "expected"), PAY.items())
def test_pay(text, expected):
    pay = read_pay(text)
    assert (pay and pay[:3]) == expected


@given(
    st.lists(
        st.sampled_from([*"019,.、万千円～ ٣十五", "000", "時給", "月給", "研修", "固定残業", "含"])
    ).map("".join)
)
def test_any_pay_text_gives_an_ordered_range_or_nothing(text):
    pay = read_pay("月給" + text)
    assert pay is None or pay.low is None or pay.high is None or pay.low <= pay.high


@pytest.mark.parametrize(
    "text",
    "2026-12-25|2026/12/25 9:00|２０２６年１２月２５日（金）|令和8年12月25日|20261225|12/25/2026|46381|Dec 25, 2026"
    "|2026-12-24T15:00:00Z|Thu, 24 Dec 2026 22:49:39 GMT|2026-12-25 23:59:59"
    "|2026/12/24 15:00:00 UTC|20261225093000|1798156800".split("|"),
)
def test_dates_are_days_in_japan(text):
    assert read_date(text) == date(2026, 12, 25)


@pytest.mark.parametrize("text", ["01/02/2027", "2026-02-30", "来月"])
def test_a_doubtful_date_is_not_guessed(text):
    assert read_date(text) is None


TYPES = {
    "正社員": "full_time",
    "Full-time": "full_time",
    "ｱﾙﾊﾞｲﾄ": "part_time",
    "フルタイムパート": "part_time",
    "契約社員（正社員登用あり）": "contract",
    "紹介予定派遣": "dispatch",
    "CONTRACTOR": "freelance",
    "その他": None,
}


@pytest.mark.parametrize(("text", "expected"), TYPES.items())
def test_employment_types(text, expected):
    assert employment_type(text) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("東京|渋谷区|||", ("東京都", "渋谷区")),
        ("13|渋谷区|東京都渋谷区渋谷2-21-1||", ("東京都", "渋谷区")),
        ("|||大阪市北区梅田1-1-3|", ("大阪府", "大阪市北区")),
        ("神奈川県|横浜市|||", ("神奈川県", "横浜市")),
        ("沖縄県||||150-0002", ("沖縄県", None)),
        ("|||全国各地|", (None, None)),
    ],
)
def test_workplaces(fields, expected):
    assert read_workplace(*fields.split("|"))[:2] == expected


def test_html_keeps_structure_and_loses_behaviour():
    dirty = '<p onclick="x()">a<script>x()</script><img src=x onerror=x()><a href="javascript:x()">b</a>'
    assert read_html(dirty)[0] == b'<p>a<a rel="nofollow noopener noreferrer">b</a></p>'


TAGS = [f"<{end}{name}>" for name in ("p", "b", "ul", "li", "div", "h2", "span", "a") for end in ("", "/")]


@given(
    st.lists(
        st.sampled_from(
            [
                *TAGS,
                *'あ \n<>"',
                "<br",
                "br>",
                "<br>",
                "<br />",
                "<br/>",
                ">b<",
                ">/b<",
                "<>",
                "<p>あ</p>",
                "<b>い</b>",
                "<ul><li>う</li></ul>",
            ]
        )
    )
)
def test_the_shortcut_gives_what_the_sanitiser_would(parts):
    markup = "".join(parts)
    assert _simple(markup) in (None, _cleaned(markup))


def test_plain_fields_lose_only_real_markup():
    assert plain("<急募> <NEW> R&D") == "<急募> <NEW> R&D"
    assert plain("<b>A&amp;B</b>&lt;script&gt;x()&lt;/script&gt;") == "A&B"
