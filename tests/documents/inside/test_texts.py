"""However a text is broken, it is prepared with nothing left to run or fetch, or else refused."""

import base64
import csv
import re
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from PIL import Image

from pluto.documents.inside.texts import prepare_text
from pluto.documents.inside.texts.plain import table_as_fods
from pluto.findings import Refusal
from tests.documents.samples import RED, write

LINK = "http://127.0.0.1/a"
STARTS = {
    "txt": "",
    "csv": "a,b\n",
    "md": "",
    "html": "<html>",
    "eml": "Subject: =?utf-8?b?57SN?=\nContent-Type: text/html",
    "svg": '<svg xmlns="http://www.w3.org/2000/svg">',
}
PARTS = [
    *"<>&\"',;\n\t\f\0\x1b 髙",
    *(
        "\n\n",
        "</svg>",
        "<table><td colspan=0>",
        "</td>",
        "<rt>",
        "<select>",
        "<!--",
        "<style>",
        "</html>",
        "=?x?b?*?=",
    ),
    *(
        "<script/>",
        f'<img src="{LINK}"/>',
        f'<image href="{LINK}"/>',
        f"![]({LINK})",
        f'<p style="fill:url({LINK})"/>',
    ),
]


@given(st.sampled_from(list(STARTS)), st.lists(st.sampled_from(PARTS), max_size=8))
def test_any_text_is_made_inert_or_refused(tmp_path_factory, type, parts):
    text = STARTS[type] + "".join(parts) + "</svg>" * (type == "svg")
    with suppress(Refusal):
        prepared, _ = prepare_text(write(tmp_path_factory.getbasetemp() / "texts/a", text.encode()), type, 9)
        parser = etree.HTMLParser() if type in ("md", "html", "eml") else etree.XMLParser()
        for element in etree.fromstring(prepared.read_bytes(), parser).iter(etree.Element):
            loaded = [value for key, value in element.items() if re.search("(href|src|style)$", key)]
            if not element.tag.endswith("}img"):  # which means nothing in SVG
                assert not element.tag.endswith("script")
                assert LINK not in "".join(loaded)


def test_a_table_leaves_the_cell_limit_of_other_readers_as_it_was():
    usual = csv.field_size_limit()
    assert "x" * (usual + 1) in table_as_fods("a,b\n1," + "x" * (usual + 1))
    table_as_fods("a,b\n")
    assert csv.field_size_limit() == usual


def test_a_table_shows_neither_excels_declaration_nor_blank_lines_at_its_end():
    assert table_as_fods("sep=|\n品名|数\n本|2\n\n\n") == table_as_fods("品名,数\n本,2")


def test_a_picture_of_too_many_pixels_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    html = f'<p>本文<img src="data:image/png;base64,{base64.b64encode(RED).decode()}">'
    prepared, omissions = prepare_text(write(tmp_path / "a", html.encode()), "html", 9)
    assert ("本文" in prepared.read_text("utf-8"), list(omissions)) == (True, ["linked_pictures_not_shown"])
