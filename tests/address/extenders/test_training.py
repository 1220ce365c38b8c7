import pytest

from pluto.address import AddressOptions, Analyzer
from pluto.address.extenders.training import train
from pluto.findings import Refusal, UsageError

PLACE = "青森県弘前市大川第9ハイツ通"


def learned(model):
    return Analyzer(AddressOptions(extender="learned", extender_model=model))


def test_the_postal_data_alone_teaches_where_a_name_ends(tmp_path):
    train([], tmp_path / "model", made_up=400)
    got = learned(tmp_path / "model").analyze("青森県弘前市大川字中桜川18番地10架空ハイツ2")
    assert (got.aza, got.lot, got.line2) == ("字中桜川", "18-10", "架空ハイツ2")


def test_corrected_lists_teach_local_names(tmp_path):
    rows = "".join(f"{PLACE}{number}-1,架空荘\n" for number in range(1, 40))
    (tmp_path / "list.csv").write_text(f"line1,line2\n{rows}", "utf-8")
    assert train([tmp_path / "list.csv"], tmp_path / "model", made_up=200) == 39
    assert learned(tmp_path / "model").analyze(f"{PLACE.replace('大川', '大川字')}77-5見本荘").lot == "77-5"


def test_a_list_without_lines_is_refused(tmp_path):
    (tmp_path / "list.csv").write_text("氏名,住所\n架空 太郎,東京都\n", "utf-8")
    with pytest.raises(Refusal, match="line1 and line2"):
        train([tmp_path / "list.csv"], tmp_path / "model")


def test_a_damaged_model_is_refused(tmp_path):
    model = tmp_path / "model"
    train([], model, made_up=20)
    model.write_bytes(model.read_bytes()[:-100])
    with pytest.raises(UsageError, match="Train it again"):
        learned(model)
