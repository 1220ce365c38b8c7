import tempfile

from pluto.results import html, render_page


def test_a_page_is_the_same_whatever_becomes_of_the_cache(tmp_path, monkeypatch):
    template = tmp_path / "page.html"

    def rendered():
        html._compiled.cache_clear()
        return render_page(template, "en", name="<b>")

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    template.write_text("old {{ name }}")
    assert rendered() == rendered() == b"old &lt;b&gt;"
    template.write_text("new {{ name }}")
    assert rendered() == b"new &lt;b&gt;"
    (kept,) = tmp_path.rglob("*.cache")
    kept.write_bytes(kept.read_bytes()[:30])
    assert rendered() == b"new &lt;b&gt;"
    monkeypatch.setattr(tempfile, "tempdir", str(template))
    assert rendered() == b"new &lt;b&gt;"
