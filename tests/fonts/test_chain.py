import struct

import pylopdf_fonts_jp
import pytest
from PIL import ImageChops

from pluto.findings import UsageError
from pluto.fonts import load_chain
from tests.pdf.pages import (
    RENDERERS,
    assert_clean,
    characters,
    codes,
    ink,
    pdf_of,
    render,
    system_font,
    texts,
    to,
)

ONLY_IN_IPAMJ = "\U00020041"


def drawn(name, renderer="pdfium", **design):
    return render(pdf_of(to(name=name), **design), renderer, dpi=100)


def with_table(font, tag, change):
    """The font's bytes after `change(data, entry, offset)` has edited one of its tables."""
    data = bytearray(font.read_bytes())
    entry = data.index(tag, 0, 600)
    change(data, entry, struct.unpack_from(">I", data, entry + 8)[0])
    return data


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize(
    ("one", "other"),
    [("高", "髙"), ("崎", "﨑"), ("吉", "𠮷"), ("葛\U000e0100", "葛\U000e0101"), ("神", "\ufa19")],
)
def test_variants_print_differently(one, other, renderer):
    assert ImageChops.difference(drawn(one, renderer), drawn(other, renderer)).getbbox()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("髙﨑 太郎", []),
        ("𠮷田 太郎", ["glyph_rare"]),
        ("辻\U000e0100 太郎", ["glyph_rare"]),
        ("辻\U000e0150 太郎", ["variant_unsupported"]),
        (f"{ONLY_IN_IPAMJ}田 太郎", ["glyph_missing"]),
        ("\ue000田 太郎", ["glyph_missing"]),
        ("\U000e0100田 太郎", ["glyph_missing"]),
    ],
)
def test_findings(name, expected):
    assert codes(to(name=name)) == expected


@pytest.mark.parametrize("reader", RENDERERS)
@pytest.mark.parametrize("direction", ["vertical", "horizontal"])
def test_a_fallback_font_supplies_characters_and_variants(direction, reader, tmp_path):
    name, design = (
        f"{ONLY_IN_IPAMJ}邉\U000e011f",
        {"fallback_fonts": [system_font("ipamjm.ttf")], "direction": direction},
    )
    assert codes(to(name=name), **design) == ["font_fallback", "font_fallback"]
    pdf = pdf_of(to(name=name), **design)
    assert_clean(pdf, tmp_path)
    assert name in texts(pdf, reader)[0]
    picture = render(pdf, reader)
    assert all(ink(picture, box.grown(-1)) for character, box in characters(pdf) if character == "邉")


@pytest.mark.parametrize("reader", RENDERERS)
@pytest.mark.parametrize("font", ["ipaexm.ttf", "ipamjm.ttf", "NotoSerifCJK-Bold.ttc"])
def test_the_users_own_font(font, reader, tmp_path):
    pdf = pdf_of(to(line2="コーポ（Ａ棟）", name="𠮷田 太郎"), font_file=system_font(font))
    assert_clean(pdf, tmp_path)
    assert len(pdf) < 300_000
    assert all(part in texts(pdf, reader)[0] for part in ("若林一︱二︱三", "コーポ（Ａ棟）", "𠮷田太郎様"))
    picture, found = render(pdf, reader), dict(characters(pdf))
    long_vowel, name = ink(picture, found["ー"].grown(0.2)), ink(picture, found["郎"].grown(1))
    assert long_vowel.height > 2.5 * long_vowel.width
    assert name.centre[0] == pytest.approx(50, abs=0.5)


def test_a_font_without_vertical_forms_leaves_them_to_the_next(tmp_path):
    def rename(data, entry, _):
        data[entry : entry + 4] = b"GSUA"

    (tmp_path / "flat.ttf").write_bytes(with_table(system_font("ipaexm.ttf"), b"GSUB", rename))
    assert codes(to(line2="コーポ"), font_file=tmp_path / "flat.ttf") == ["font_fallback"]
    long_vowel = dict(characters(pdf_of(to(line2="コーポ"), font_file=tmp_path / "flat.ttf")))["ー"]
    assert long_vowel.height > 3 * long_vowel.width


def test_a_collection_gives_its_japanese_face_unless_told():
    collection = system_font("NotoSansCJK-Regular.ttc")
    assert load_chain(own=collection).faces[0].name == "NotoSansCJKjp-Regular"
    assert load_chain(own=collection, index=1).faces[0].name == "NotoSansCJKkr-Regular"
    with pytest.raises(UsageError, match="numbered 0 to"):
        load_chain(own=collection, index=99)


@pytest.mark.parametrize("length", [0, 10, 3000, 3_000_000])
def test_a_damaged_font_is_refused(tmp_path, length):
    (tmp_path / "cut.otf").write_bytes(pylopdf_fonts_jp.serif_path().read_bytes()[:length])
    with pytest.raises(UsageError, match="cannot be read as a font"):
        load_chain(own=tmp_path / "cut.otf")


def test_a_font_that_forbids_embedding_is_refused(tmp_path):
    def restrict(data, _, offset):
        struct.pack_into(">H", data, offset + 8, 2)

    (tmp_path / "locked.otf").write_bytes(with_table(pylopdf_fonts_jp.serif_path(), b"OS/2", restrict))
    with pytest.raises(UsageError, match="forbids embedding"):
        load_chain(fallbacks=[tmp_path / "locked.otf"])


def test_upright_digits_come_from_the_next_font_where_one_is_a_bare_stroke():
    chain = load_chain(own=system_font("ipaexm.ttf"))
    assert chain.glyph("１", True).face == 0
    chain.faces[0].has_bare_one = True
    assert (chain.glyph("２", True).face, chain.glyph("２", True).finding) == (1, None)
    assert chain.glyph("２", False).face == 0
