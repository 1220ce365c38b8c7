import json

from click.testing import CliRunner

from pluto.cli.main import pluto


def address(*arguments):
    result = CliRunner().invoke(pluto, ["address", *arguments])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_one_address_as_json():
    got = address("世田谷区若林1-2-3架空荘2", "--postal-code", "1540023", "--lang", "en")
    assert (got["postal_code"], got["line1"], got["line2"]) == (
        "154-0023",
        "東京都世田谷区若林1-2-3",
        "架空荘2",
    )
    assert (got["findings"][0]["level"], got["findings"][0]["code"]) == ("notice", "prefecture_added")
    assert "prefecture is left out" in got["findings"][0]["message"]


def test_options_and_several_arguments():
    got = address("世田谷区若林", "1-2-3", "--repair", "suggest", "--keep-lines")
    assert (got["postal_code"], got["line1"], got["line2"]) == ("", "世田谷区若林", "1-2-3")


def test_candidates():
    assert address("京都市下京区富永町1")["candidates"][0]["postal_code"] == "600-8023"
