"""Honorifics by the rules, joint names, and legal forms."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.mail.lists import ListOptions, make_recipient
from tests.mail.lists.reading import ADDRESS, HEADER, NAME, ROW, card, codes, read


def make(company="", department="", title="", name="", asked="", joint=(), **options):
    return make_recipient("", (), company, department, title, name, asked, joint, ListOptions(**options))


@pytest.mark.parametrize(
    ("fields", "printed", "findings"),
    [
        (",,,架空 太郎,", "架空 太郎様", ""),
        (",,,架空 太郎様,様", "架空 太郎様", ""),
        (",,,架空 太郎　様 様,", "架空 太郎様", ""),
        (",,,架空 太郎先生,様", "架空 太郎先生", ""),
        (",,,架空 太郎 先生様,", "架空 太郎先生", ""),
        (",,,架空 太郎様,先生", "架空 太郎先生", ""),
        (",,,架空 太郎,先生様", "架空 太郎先生", ""),
        (",,,架空 太郎殿,", "架空 太郎殿", ""),
        (",,,架空 太郎さま,", "架空 太郎さま", ""),
        (",,,架空 太郎,なし", "架空 太郎", ""),
        (",,,架空 太郎,Mr.", "架空 太郎様", ""),
        (",,,架空 太郎,東京", "架空 太郎様", "honorific_unknown"),
        (",,,架空家,御一同様", "架空家御一同様", ""),
        (",,,架空 正行,", "架空 正行様", ""),
        (",,,架空 行,", "架空 行様", ""),
        (",,,架空 麗君,", "架空 麗君様", ""),
        (",,,架空 太郎 君,", "架空 太郎君", ""),
        (",,,神殿,", "神殿様", ""),
        (",,,架空 浩殿,", "架空 浩殿", ""),
        (",,,架空 あさま,", "架空 あさま様", ""),
        (",,,長谷部,", "長谷部様", ""),
        ("見本商会,,,,", "見本商会|御中", ""),
        ("見本商会 御中,総務部御中,,,", "見本商会|総務部|御中", ""),
        ("見本商会様,,,,", "見本商会|御中", ""),
        ("見本商会,,,,様", "見本商会|御中", "honorific_changed"),
        ("見本商会,,,,殿", "見本商会|殿", ""),
        ("見本商会 行,,,,", "見本商会|行", ""),
        ("見本銀行,,,,", "見本銀行|御中", ""),
        ("見本商会,,,御中,", "見本商会|御中", ""),
        ("見本商会御中,,,架空 太郎,", "見本商会|架空 太郎様", ""),
        ("見本商会,,,架空 太郎,御中", "見本商会|架空 太郎様", "honorific_changed"),
        ("見本商会,,,採用係,", "見本商会|採用係|御中", ""),
        ("見本商会,,,ご担当者様,", "見本商会|ご担当者様", ""),
        ("見本商会,,ご担当者様,,", "見本商会|ご担当者様", ""),
        ("見本商会,,部長様,架空 太郎,", "見本商会|部長|架空 太郎様", ""),
        ("見本商会,,,架空 太郎 部長様,", "見本商会|部長|架空 太郎様", "title_moved"),
        ("見本商会,,,架空 太郎部長,", "見本商会|架空 太郎部長様", "title_in_name"),
        ("見本商会,,部長,,", "見本商会|御中", "title_without_name"),
        (",,,株式会社見本,", "株式会社見本|御中", ""),
        (",,,株式会社 見本,", "株式会社 見本|御中", ""),
        (",,,株式会社見本 総務部,", "株式会社見本 総務部|御中", ""),
        (",,,見本屋御中,", "見本屋|御中", ""),
        (",,,株式会社見本 架空 太郎,", "株式会社見本|架空 太郎様", "company_in_name"),
        ("㈱見本,,,,", "株式会社見本|御中", "legal_form_written_out"),
        ("見本（株）,,,,", "見本株式会社|御中", "legal_form_written_out"),
        ("有)見本,,,,", "有限会社見本|御中", "legal_form_written_out"),
        (",,,(一社)見本,", "一般社団法人見本|御中", "legal_form_written_out"),
        ("㈶見本,,,,", "㈶見本|御中", "legal_form_ambiguous"),
        ("(合)見本,,,,", "(合)見本|御中", "legal_form_ambiguous"),
    ],
)
def test_rules(fields, printed, findings):
    recipient = make(*fields.split(","))
    assert (card(recipient), codes(recipient)) == (printed, findings.split())


def test_the_default_honorific_is_for_people():
    assert card(make(name=NAME, honorific="殿")) == f"{NAME}殿"
    assert card(make(name=NAME, asked="先生", honorific="殿")) == f"{NAME}先生"
    assert card(make(company="見本商会", honorific="先生")) == "見本商会|御中"
    assert card(make(name=NAME, honorific="none")) == NAME


def test_a_company_without_a_person_is_never_left_off():
    assert card(make(company="見本商会", omit_company=True)) == "見本商会|御中"


def test_a_host_moves_to_the_address(tmp_path):
    assert (
        card(read(tmp_path, "住所,氏名", f"{ADDRESS},見本様方 {NAME}様").only)
        == f"{ADDRESS}|見本様方|{NAME}様"
    )


@pytest.mark.parametrize(
    ("cell", "joint"),
    [
        ("花子", "花子様"),
        ("架空　花子様", "花子様"),
        ("見本 花子", "見本 花子様"),
        ("花子・一郎くん", "花子様|一郎くん"),
        ("花子、ジョン・ミホン", "花子様|ジョン・ミホン様"),
        ("花子・エミ", "花子様|エミ様"),
        ("一/二/三/四/五", "一様|二様|三様|四様|五様"),
    ],
)
def test_joint_names(tmp_path, cell, joint):
    recipient = read(tmp_path, f"{HEADER},敬称,連名", f"{ROW},先生,{cell}").only
    assert (card(recipient).split("先生|")[1], codes(recipient)) == (joint, [])


ENDINGS = st.lists(st.sampled_from(["様", "先生", "御中", "殿", " ", "　"]), max_size=3).map("".join)


@given(ENDINGS, ENDINGS, ENDINGS, st.booleans())
def test_never_two_honorifics(after_company, after_name, asked, named):
    recipient = make(f"見本商会{after_company}", name=f"{NAME}{after_name}" if named else "", asked=asked)
    assert (recipient.company, recipient.name) == ("見本商会", NAME if named else "")
    assert recipient.honorific in (("様", "先生", "殿") if named else ("御中", "殿"))


@pytest.mark.parametrize(
    "name", ["架空 太郎・花子先生", "架空 太郎様 花子ちゃん", "架空 太郎\n花子", "架空太郎、花子"]
)
def test_several_people_in_one_name_are_pointed_out(name):
    assert codes(make(name=name)) == ["name_holds_several"]
    assert codes(make(name="ジョン・ミホン")) == []


@pytest.mark.parametrize(
    "name", ["架空 太郎 ※喪中", "架空 太郎(カクウ タロウ)", "架空 太郎 090-1234-5678", "故 架空 太郎"]
)
def test_a_note_in_a_name_is_pointed_out(name):
    assert codes(make(name=name)) == ["name_has_note"]
    assert codes(make(name="架空 花子（旧姓 見本）")) == []
