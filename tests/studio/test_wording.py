import re
import string
from pathlib import Path

import pytest

import pluto.studio
from pluto.findings import Finding, Level, Refusal, catalogue
from pluto.studio.wording import explain, has_words, words

FOLDER = Path(pluto.studio.__file__).parent
TOPICS = [path.stem for path in FOLDER.glob("words/*.toml")]
OF_A_BOOK = ("address", "list", "layout", "mail")


def fields(text):
    return {re.sub(r"\..*|_ja$|_en$", "", name) for _, name, _, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("topic", TOPICS)
def test_words_are_in_both_languages(topic):
    for name, texts in words(topic).items():
        assert texts.keys() == {"ja", "en"}, name
        assert fields(texts["ja"]) == fields(texts["en"]), name


def test_every_word_in_the_source_exists():
    source = "".join(path.read_text("utf-8") for path in FOLDER.rglob("*.py"))
    used = set(re.findall(rf'(?<!f)"((?:{"|".join(TOPICS)})\.(?!js"|css")\w+)"', source))

    assert len(used) > 100
    assert [key for key in used if not has_words(key)] == []
    assert words("messages").keys() <= catalogue().keys()


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_no_finding_speaks_of_a_terminal(lang):
    codes = [
        code
        for code, entry in catalogue().items()
        if entry.topic in OF_A_BOOK and entry.level < Level.CRITICAL
    ]

    assert [code for code in codes if re.search(r"--|\.xlsx|\.csv", explain(Finding(code), lang))] == []


def test_a_flag_becomes_the_label_of_its_field():
    problem = Refusal("no_mail_class", piece="5 kg", class_ja="はがき", class_en="a card")

    assert "「郵便の種類」" in explain(problem, "ja")
