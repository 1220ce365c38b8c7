import errno
import pickle
import re
import string
import tomllib
from pathlib import Path

import pytest

import pluto.findings
from pluto.findings import Finding, Level, Refusal, as_problem, catalogue, entry_of

FOLDER = Path(pluto.findings.__file__).parent
JAPANESE = re.compile("[ぁ-んァ-ヶ一-龥]")


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


def test_no_code_stands_in_two_files():
    codes = [
        code for path in FOLDER.glob("catalogue/*.toml") for code in tomllib.loads(path.read_text("utf-8"))
    ]
    assert sorted(codes) == sorted(catalogue())


def test_a_code_read_alone_is_as_in_the_whole_catalogue():
    assert {code: entry_of(code) for code in catalogue()} == catalogue()
    with pytest.raises(KeyError):
        entry_of("address")


def test_every_code_has_a_message_in_both_languages():
    for code, entry in catalogue().items():
        assert entry.messages.keys() == {"ja", "en"}, code
        assert JAPANESE.search(entry.messages["ja"]), code
        assert re.search("[a-z]{3}", entry.messages["en"]), code
        if entry.level < Level.CRITICAL:
            assert fields(entry.messages["ja"]) | fields(entry.messages["en"]) <= {"found", "suggested"}, code


@pytest.mark.parametrize("path", sorted(FOLDER.glob("phrases/*.toml")), ids=lambda path: path.stem)
def test_phrases_have_the_same_fields_in_both_languages(path):
    for name, texts in tomllib.loads(path.read_text("utf-8")).items():
        assert fields(texts["ja"]) == fields(texts["en"]), name


def test_every_code_in_the_source_is_in_the_catalogue():
    source = "".join(path.read_text("utf-8") for path in FOLDER.parent.rglob("*.py"))
    used = set(re.findall(r'\b(?:Finding|Refusal|UsageError|Fault)\(\s*"(\w+)"', source))
    assert len(used) > 30
    assert used <= catalogue().keys()


def test_braces_in_a_value_stay_text():
    assert "{found}" in Finding("duplicate", "{found}").message()


def test_a_problem_survives_the_trip_from_a_worker():
    problem = pickle.loads(pickle.dumps(Refusal("rows_over_plan", limit=5)))
    assert (type(problem), problem.code, problem.values) == (Refusal, "rows_over_plan", {"limit": "5"})


def test_an_unexpected_error_does_not_quote_a_row():
    assert "架空" not in as_problem(KeyError("架空 太郎")).message()
    assert as_problem(OSError(errno.ENOSPC, "full")).code == "disk_full"
