from tests.jobs import HANAKO, TARO, typeset


def test_an_office_document_serves_as_the_back(tmp_path, program):
    program("soffice")
    (tmp_path / "back.rtf").write_text(r"{\rtf1\ansi\paperw5669\paperh8391\margl300\margr300 Greetings}")
    result = typeset(tmp_path, [TARO, HANAKO], back=tmp_path / "back.rtf", workers=2, block_rows=1)
    assert result.column("page") == ["1", "3"]
    assert result.pages()["pages-0001.pdf"][1::2] == ["Greetings"] * 2


def test_artwork_that_is_no_document_is_refused_by_name(tmp_path):
    (tmp_path / "logo.png").write_bytes(bytes(300))
    summary = typeset(tmp_path, [TARO], background=tmp_path / "logo.png").summary
    assert (summary["status"], summary["code"]) == ("refused", "artwork_not_converted")
    assert "logo.png" in summary["message"]
