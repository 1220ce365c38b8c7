import pytest

import pluto

TYPESETTER = {"as_written_column": "確認済"}


def render(code, address, mark):
    return pluto.Typesetter(**TYPESETTER).render(
        {"郵便番号": code, "住所": address, "氏名": "架空 太郎", "確認済": mark}
    )


@pytest.mark.parametrize(
    ("code", "address"),
    [("150-0001", "東京都世田谷区若林1-2-3"), ("669-2205", "兵庫県篠山市網掛100"), ("", "架空国1-2")],
)
def test_an_address_that_is_vouched_for_prints_as_written(code, address):
    plain, vouched = render(code, address, "×"), render(code, address, "○")

    assert (vouched.status, vouched.address.postal_code, vouched.address.line1) == ("printed", code, address)
    assert (plain.status, plain.address.postal_code, plain.address.line1) != ("printed", code, address)


@pytest.mark.parametrize("address", ["", "東京都世田谷区若林2001/2/3"])
def test_nobody_can_vouch_for_what_is_no_address(address):
    assert render("154-0023", address, "○").status == "held"
