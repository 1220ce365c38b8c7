"""Fonts by the name that they have on the machine."""

import struct
from pathlib import Path

import pytest
from click.testing import CliRunner

from pluto.cli.main import pluto
from pluto.findings import Finding, UsageError
from pluto.fonts import installed, installed_families, load_chain
from pluto.layout import Composer, Design
from pluto.mail.ticket import load_ticket
from tests.fonts.test_chain import with_table
from tests.pdf.pages import codes, pdf_of, system_font, texts, to

FILES = ("ipaexm.ttf", "NotoSerifCJK-Bold.ttc", "NotoSerifCJK-Regular.ttc", "NotoSansCJK-Regular.ttc")
platform_folders = installed.font_folders


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The machine's only font folder."""
    below = tmp_path / "fonts" / "日本語"
    below.mkdir(parents=True)
    for name in FILES:
        (below / name.upper()).symlink_to(system_font(name))
    (below / "empty.ttf").touch()
    (below / "text.otf").write_text("not a font")
    (below / "gone.ttc").symlink_to(tmp_path / "nowhere")
    monkeypatch.setattr(installed, "font_folders", lambda: [below.parent, tmp_path / "absent"])
    installed._by_likeness.cache_clear()
    yield below
    installed._by_likeness.cache_clear()


@pytest.mark.parametrize(
    ("name", "face"),
    [
        ("IPAexMincho", "IPAexMincho"),
        ("ＩＰＡｅｘ　明朝", "IPAexMincho"),
        ("noto serif cjk jp", "NotoSerifCJKjp-Regular"),
        ("Noto Serif CJK KR Bold", "NotoSerifCJKkr-Bold"),
        ("NotoSerifCJKjp-Bold", "NotoSerifCJKjp-Bold"),
        ("ｺﾞｼｯｸ", "NotoSansJP-Regular"),
    ],
)
def test_a_name_finds_its_face(name, face):
    assert load_chain(name).faces[0].name == face


@pytest.mark.parametrize(
    ("name", "near"), [("IPAex明潮", "IPAex明朝"), ("serif cjk jp", "Noto Serif CJK JP"), ("gotic", "gothic")]
)
def test_an_unknown_name_suggests_the_nearest(name, near):
    with pytest.raises(UsageError, match=f"Did you mean `{near}`"):
        load_chain(fallbacks=[name])


def test_the_list_has_each_family_once_and_sees_a_change(folder):
    families = {one.name: one for one in installed_families()}
    assert families["IPAexMincho"].japanese_name == "IPAex明朝"
    assert families["Noto Serif CJK JP"].styles == ("Regular", "Bold")

    def restrict(data, _, offset):
        struct.pack_into(">H", data, offset + 8, 2)

    (folder / "IPAEXM.TTF").unlink()
    (folder / "locked.ttf").write_bytes(with_table(system_font("ipaexm.ttf"), b"OS/2", restrict))
    assert "IPAexMincho" not in [one.name for one in installed_families()]
    with pytest.raises(UsageError, match="forbids embedding"):
        load_chain("IPAex明朝")


def test_a_character_that_the_named_font_lacks_falls_back_with_a_finding():
    name = "\u3404田 太郎"
    assert codes(to(name=name), font="IPAex明朝") == ["glyph_missing"]
    assert codes(to(name=name), font="IPAex明朝", fallback_fonts=["Noto Sans CJK JP"]) == ["font_fallback"]
    assert [face.name for face in load_chain("Noto Sans CJK JP").faces][1:] == ["NotoSansJP-Regular"]


@pytest.mark.parametrize(
    ("font", "family"), [("mincho", "Noto Serif CJK JP"), ("gothic", "Noto Sans CJK JP")]
)
def test_a_missing_character_names_a_font_that_then_prints_it(font, family):
    findings = Composer(Design(font=font)).compose(to(name="张 김\ue000")).findings
    assert findings == (
        Finding("glyph_missing", "张 (U+5F20)", family),
        Finding("glyph_missing", "김 (U+AE40)", family),
        Finding("glyph_missing", "\ue000 (U+E000)"),
    )
    assert "张김" in texts(pdf_of(to(name="张김"), font=font, fallback_fonts=[family]))[0]


def test_a_job_that_names_no_font_looks_at_no_folder(monkeypatch):
    monkeypatch.delattr(installed, "font_folders")
    assert codes(to(), font="gothic") == []


def test_a_ticket_tells_names_from_files(tmp_path):
    (tmp_path / "job.toml").write_text(
        'font = "A.B 1.0"\nfallback_fonts = ["IPAex明朝", "a.TTF", "own/b"]', "utf-8"
    )
    ticket = load_ticket(tmp_path / "job.toml", {})
    assert ticket.files() == [tmp_path / "a.TTF", tmp_path / "own/b"]
    assert type(ticket).model_validate_json(ticket.model_dump_json()).fallback_fonts == ticket.fallback_fonts


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("win32", ["local/Microsoft/Windows/Fonts", "windows/Fonts"]),
        ("darwin", ["/Library/Fonts", "/System/Library/Fonts"]),
        ("linux", ["data/fonts", "/usr/share/fonts"]),
    ],
)
def test_each_platforms_folders(platform, expected, monkeypatch):
    for name, value in {"LOCALAPPDATA": "local", "WINDIR": "windows", "XDG_DATA_HOME": "data"}.items():
        monkeypatch.setenv(name, value)
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        folders = platform_folders()
    assert set(map(Path, expected)) <= set(folders)


def test_the_command_lists_them():
    def listed(*characters):
        return CliRunner().invoke(pluto, ["fonts", *characters, "--lang", "en"]).output

    assert all(name in listed() for name in ("mincho", "IPAex明朝", "Noto Serif CJK JP", "Regular, Bold"))
    assert "Noto Serif CJK JP" in listed("김")
    assert "incho" not in listed("김")
    assert listed("\ue000").startswith("No font on this machine")
