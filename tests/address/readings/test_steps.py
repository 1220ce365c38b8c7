"""Addresses in romaji and kana. The expected values are model-labelled."""

import random

import pytest

from pluto.findings import Level

WAKABAYASHI = "東京都世田谷区若林1-2-3"


def codes(address):
    return [each.code for each in address.findings if each.level > Level.INFO]


@pytest.mark.parametrize(
    ("text", "building"),
    [
        ("1-2-3 Wakabayashi, Setagaya-ku, Tokyo", ""),
        ("1-chōme-2-3 Wakabayashi, Setagaya City, Tokyo 154-0023, Japan", ""),
        ("2-3, Wakabayashi 1-chome, Setagaya-ku, Tokyo 154-0023 JAPAN", ""),
        ("#203 Kaku Heights, 1-2-3 Wakabayashi, Setagaya, Tokyo Japan", "#203 Kaku Heights"),
        ("1-2-3 Kaku Heights 203, Wakabayashi, Setagaya-ku, Tokyo", "Kaku Heights 203"),
        ("Kaku Bldg. 3F, Wakabayashi 1-2-3, Setagaya-ku, Tokyo, JP", "Kaku Bldg. 3F"),
        ("TOUKYOU-TO SETAGAYAKU WAKABAYASI 1-2-3 Wakabayashi House 2", "Wakabayashi House 2"),
        ("Tôkyô 世田谷区若林1-2-3", ""),
        ("とうきょうとせたがやくわかばやし1ちょうめ2ばん3ごう かくうはいつ203", "かくうはいつ203"),
        ("せたがやくわかばやしいっちょうめ2の3", ""),
        ("ﾄｳｷｮｳﾄｾﾀｶﾞﾔｸﾜｶﾊﾞﾔｼ1-2-3 ｶｸｳﾊｲﾂ203", "ｶｸｳﾊｲﾂ203"),
        ("トウキヨウトセタガヤクワカバヤシ1-2-3", ""),
        ("東京都せたがや区若林1-2-3架空荘", "架空荘"),
        ("東京都世田谷区わかばやし1-2-3", ""),
    ],
)
def test_the_place_is_printed_in_japanese_and_the_building_as_written(analyzer, text, building):
    got = analyzer.analyze(text, "154-0023")
    assert (got.line1, got.line2, codes(got)) == (WAKABAYASHI, building, ["reading_converted"])
    assert got.barcode.startswith("15400231-2-3")
    assert analyzer.analyze(text).postal_code == "154-0023"


@pytest.mark.parametrize(
    ("text", "line1"),
    [
        *(
            (f"1-2 {o}temachi, {o}ita-shi", "大分県大分市大手町1-2")
            for o in ("O", "Ō", "O\u0304", "Ô", "Oo", "Ou", "Oh")
        ),
        ("1-2 Shimbashi, Minato-ku, Tokyo", "東京都港区新橋1-2"),
        ("1-2 Sinbasi, Minato-ku, Tokyo", "東京都港区新橋1-2"),
        ("1-2 Hatchobori, Chuo-ku, Tokyo", "東京都中央区八丁堀1-2"),
        ("1-2 Hattyoobori, Tyuuoo-ku, Tookyoo", "東京都中央区八丁堀1-2"),
        ("Kita 1-jo Nishi 2-chome 3, Chuo-ku, Sapporo, Hokkaido", "北海道札幌市中央区北一条西2-3"),
        ("さっぽろしちゅうおうくきたいちじょうにし2-3", "北海道札幌市中央区北一条西2-3"),
        ("12 Oda, Hayato-cho, Kirishima-shi, Kagoshima", "鹿児島県霧島市隼人町小田12"),
        ("5-1 Bancho, Takamatsu, Kagawa", "香川県高松市番町5-1"),
        ("1-1 Shibuya, Shibuya, Tokyo", "東京都渋谷区渋谷1-1"),
        ("123 Toshima-mura, Tokyo", "東京都利島村123"),
        ("ワカヤマケンニシムログンカミトンダチョウオカ7", "和歌山県西牟婁郡上富田町岡7"),
        ("とやまけんなんとしいのくち9", "富山県南砺市井口9"),
        ("あおもりけんひろさきしおおあざおおかわあざかくう18", "青森県弘前市大川あざかくう18"),
    ],
)
def test_every_spelling_and_order(analyzer, text, line1):
    got = analyzer.analyze(text)
    assert (got.line1, codes(got)) == (line1, ["reading_converted", "postal_code_missing"])


@pytest.mark.parametrize(
    ("text", "lot", "building", "finding"),
    [
        ("Room 203, Ginza, Chuo-ku, Tokyo", "", "Room 203", "lot_missing"),
        ("P.O. Box 12, Ginza, Chuo-ku, Tokyo", "", "P.O. Box 12", "lot_missing"),
        ("ちゅうおうくぎんざ かくうびる203", "", "かくうびる203", "lot_missing"),
        ("Room 2-101, 13 Ginza, Chuo-ku, Tokyo", "13", "Room 2-101", "reading_converted"),
        ("Tokyo Chuo-ku Ginza 13 Kaku Heights 2-101", "13", "Kaku Heights 2-101", "reading_converted"),
        ("Kaku Heights 13 Ginza, Chuo-ku, Tokyo", "13", "Kaku Heights", "reading_converted"),
        ("Kaku Heights 2-3, Ginza, Chuo-ku, Tokyo", "2-3", "Kaku Heights", "reading_converted"),
        *((f"1{x}2{x}3 Ginza, Chuo-ku, Tokyo", "1-2-3", "", "reading_converted") for x in " ./"),
        ("Tokyo Chuo-ku Ginza 13 Kaku 2-101", "2-101", "13 Kaku", "reading_guessed"),
        ("2/3 Ginza, Chuo-ku, Tokyo", "3", "2/", "reading_guessed"),
    ],
)
def test_a_room_is_not_silently_taken_for_the_lot(analyzer, text, lot, building, finding):
    got = analyzer.analyze(text, "104-0061")
    assert (got.line1, got.line2, codes(got)[-1]) == (f"東京都中央区銀座{lot}", building, finding)


def test_a_suffix_that_is_no_more_is_no_building(analyzer):
    got = analyzer.analyze("1-2-3 Takasago, Urawa-shi, Saitama-ken", "330-0063")
    assert (got.line1, got.line2, codes(got)) == ("埼玉県さいたま市浦和区高砂1-2-3", "", ["reading_guessed"])


def test_an_unknown_code_after_the_prefecture_is_no_room(analyzer):
    got = analyzer.analyze("1-2-3 Ginza, Chuo-ku, Tokyo 104-0099, Japan")
    assert (got.line2, got.barcode, codes(got)[-1]) == ("", "10400611-2-3", "postal_code_unknown")
    assert analyzer.analyze("1-2-3 Ginza, Chuo-ku, Tokyo, Kaku 104-0099").line2 == "Kaku 104-0099"


def test_columns_are_read_as_one_address(analyzer):
    got = analyzer.analyze_lines(["Tokyo", "Setagaya-ku", "1-2-3 Wakabayashi", "Kaku 203"], "1540023")
    assert (got.line1, got.line2) == (WAKABAYASHI, "Kaku 203")


def test_a_written_town_wins_over_the_code(analyzer):
    got = analyzer.analyze("1-2-3 Wakabayashi, Setagaya-ku, Tokyo", "154-0024")
    assert (got.postal_code, codes(got)) == ("154-0023", ["reading_converted", "postal_code_mismatch"])


@pytest.mark.parametrize(
    ("text", "code", "towns"),
    [
        ("1-2-3 Wakabayshi, Setagaya-ku, Tokyo", "154-0023", {"若林"}),
        ("8-6 Ono, Tsuru-shi, Yamanashi", "402-0024", {"大野", "小野"}),
    ],
)
def test_a_doubtful_town_needs_its_code(analyzer, text, code, towns):
    held = analyzer.analyze(text)
    assert (held.line1, codes(held), held.barcode) == (text, ["reading_unresolved"], "")
    assert {each.town for each in held.candidates} == towns
    assert analyzer.analyze(text, code).town in towns


def test_a_marked_long_vowel_tells_namesakes_apart(analyzer):
    towns = [analyzer.analyze(text).town for text in ("8 Ohno, Tsuru-shi", "つるしおおの8", "つるしおの8")]
    assert towns == ["大野", "大野", "小野"]


@pytest.mark.parametrize("text", ["1-2-3 Nakamachi, Machida-shi, Kanagawa", "Toko 1-2-3, Asahikawa"])
def test_a_guess_is_warned_of(analyzer, text):
    assert "reading_guessed" in codes(analyzer.analyze(text))


@pytest.mark.parametrize(
    "text", ["350 Fifth Avenue, New York, NY 10118", "12 Rua Nova, Ota, Portugal", "Via Roma 1, Milano"]
)
def test_a_foreign_address_is_not_moved_to_japan(analyzer, text):
    got = analyzer.analyze(text)
    assert (got.city, codes(got)[0]) == ("", "address_unknown")


def test_suggesting_prints_what_was_written(suggester):
    text = "1-2-3 Wakabayashi, Setagaya-ku, Tokyo"
    got = suggester.analyze(text, "154-0023")
    assert (got.line1, got.findings[0].suggested) == (text, WAKABAYASHI)


def test_no_mixture_of_words_fails_or_loses_a_number(analyzer):
    words = """Tokyo Setagaya ku Wakabayashi Kita jo chome Aza Sapporo Hamamatsu Naka Kyoto dori Japan 1 2-3 45 ６
    せたがやく わかばやし し ちょう う ー ッ ヨ あざ 東京都 区 若林 架空 Ō ' # ( )""".split()
    chance = random.Random(1)
    for _ in range(400):
        text = "".join(each + chance.choice(["", " ", ", ", "-"]) for each in chance.choices(words, k=7))
        got = analyzer.analyze(text, chance.choice(["", "154-0023"]))
        assert ("45" in text) == ("45" in got.line1 + got.line2), text


def test_a_name_repeated_over_and_over_is_no_address(analyzer):
    assert "address_unknown" in codes(analyzer.analyze("Osaka, " * 70))


def test_a_name_may_stand_for_every_unit_at_once(analyzer):
    got = analyzer.analyze("1-1 Osakajo, Chuo-ku, Osaka City, Osaka, Osaka Prefecture")
    assert (got.line1, got.line2) == ("大阪府大阪市中央区大阪城1-1", "")
