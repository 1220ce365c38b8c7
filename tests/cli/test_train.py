import json
from functools import partial

from click.testing import CliRunner

from pluto.address.extenders import learned, training
from pluto.cli.main import pluto


def test_the_learned_extender_asks_for_training_and_then_finds_its_model(monkeypatch, tmp_path):
    monkeypatch.setattr(learned, "own_folder", lambda lasting: tmp_path)
    monkeypatch.setattr(training, "train", partial(training.train, made_up=300))
    run = CliRunner().invoke
    ask = ["address", "弘前市大川字中桜川18-10", "--extender", "learned"]
    before = run(pluto, ask)
    assert (before.exit_code, "pluto train" in before.stderr) == (2, True)
    assert run(pluto, ["train"]).exit_code == 0
    assert json.loads(run(pluto, ask).stdout)["lot"] == "18-10"


def test_the_model_never_replaces_a_list(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("line1,line2\n", "utf-8")
    assert CliRunner().invoke(pluto, ["train", str(path), "-o", str(path)]).exit_code == 2
    assert path.read_text("utf-8") == "line1,line2\n"
