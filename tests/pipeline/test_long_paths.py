import pytest

from pluto.pipeline.long_paths import verbatim


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (r"C:\名簿\a.csv", r"\\?\C:\名簿\a.csv"),
        (r"\\server\共有\a.csv", r"\\?\UNC\server\共有\a.csv"),
        (r"\\?\C:\a.csv", r"\\?\C:\a.csv"),
        (r"\\.\pipe\list", r"\\.\pipe\list"),
    ],
)
def test_the_form_that_has_no_limit(given, expected):
    assert verbatim(given) == expected
