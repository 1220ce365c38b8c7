"""A file's type comes from its content."""

import gzip
import io
import tarfile
from contextlib import suppress

import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pluto.documents import FORMATS
from pluto.documents.formats.identify import identify
from pluto.findings import Refusal
from tests.documents.samples import docx, fodt, pdf, picture, write, zipped

DOT = Image.new("RGB", (8, 8))


def xls():
    book, data = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("見本").write(0, 0, "見本")
    book.save(data)
    return data.getvalue()


def tar_of(content):
    data, member = io.BytesIO(), tarfile.TarInfo("a.pdf")
    member.size = len(content)
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


KNOWN = [
    ("pdf", pdf("a")),
    ("pdf", b"Content-Type: application/pdf\r\n\r\n" + pdf("a")),
    ("png", picture(DOT)),
    ("jpg", picture(DOT, "JPEG")),
    ("tiff", picture(DOT, "TIFF")),
    ("webp", picture(DOT, "WEBP")),
    ("heic", b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic"),
    ("gif", picture(DOT, "GIF")),
    ("bmp", picture(DOT, "BMP")),
    ("txt", "氏名,住所\r\n".encode("cp932")),
    ("html", "<HTML><table>".encode("utf-16")),
    ("html", b"\xef\xbb\xbf<!-- saved -->\n<!doctype html><svg>"),
    ("svg", b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>'),
    ("eml", b"From: a@example.com\r\nSubject: a\r\n b\r\nDate: Tue, 1 Dec 2026\r\n\r\n<html>"),
    ("rtf", rb"{\rtf1 a}"),
    ("xls", xls()),
    ("docx", docx("a")),
    ("xlsb", zipped({"xl/workbook.bin": ""})),
    ("pptx", zipped({"ppt\\presentation.xml": "", "ppt/embeddings/word/document.xml": ""})),
    ("ods", zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet-template"})),
    ("fodt", fodt("")),
    ("pages", zipped({"a.pages/index.xml.gz": gzip.compress(b"<sl:document>")})),
    ("key", zipped({"a.key/Index.zip": zipped({"Index/Document.iwa": "", "Index/Slide-1.iwa": ""})})),
]


@pytest.mark.parametrize(("expected", "content"), KNOWN, ids=[name for name, _ in KNOWN])
def test_the_name_does_not_matter(tmp_path, expected, content):
    assert identify(write(tmp_path / "misnamed.doc", content)) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.MD", "<div>題</div>", "md"),
        ("a.csv", "一列", "csv"),
        ("a.eml", "Subject: メモ\r\r本文", "eml"),
        ("a.txt", "a,b\n1,2\n", "txt"),
        ("a.txt", "To: 総務部\nSubject: メモ\n", "txt"),
        ("export.xls", "a\tb\r\n1\t2\r\n", "csv"),
        ("export.xls", "<table><tr><td>1", "html"),
        ("a.json", '{"a": 1,\n"b": 2,\n"c": 3}', "txt"),
    ],
)
def test_the_name_decides_between_kinds_of_text(tmp_path, name, text, expected):
    assert identify(write(tmp_path / name, text.encode())) == expected


FOREIGN = {
    "image/avif": b"\0\0\0\x1cftypavif\0\0\0\0avifmif1miaf",
    "application/zip": zipped({"a.docx": docx("a"), "index.xml": "<site/>"}),
    "application/x-tar": tar_of(pdf("a")),
    "application/octet-stream": bytes(range(256)),
}


@pytest.mark.parametrize("named", FOREIGN)
def test_anything_else_is_refused_with_its_type(tmp_path, named):
    with pytest.raises(Refusal) as refusal:
        identify(write(tmp_path / "report.xls", FOREIGN[named]))
    assert refusal.value.code == "unsupported"
    assert named in refusal.value.message("ja")


@pytest.mark.parametrize("content", [b"", b"PK", docx("a")[:-30], xls()[:1500]], ids=len)
def test_empty_and_cut_files_are_damaged(tmp_path, content):
    with pytest.raises(Refusal, match="cut short"):
        identify(write(tmp_path / "a.docx", content))


def test_a_locked_iwork_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match="password"):
        identify(write(tmp_path / "a", zipped({"Index/Document.iwa": "", ".iwpv2": ""})))


@given(st.sampled_from([content for _, content in KNOWN]), st.floats(0, 1), st.binary(max_size=8))
def test_a_corrupt_file_gives_a_type_or_a_refusal(tmp_path_factory, content, place, noise):
    at = int(place * len(content))
    path = write(
        tmp_path_factory.getbasetemp() / "corrupt", content[:at] + noise + content[at + len(noise) :]
    )
    with suppress(Refusal):
        assert identify(path) in FORMATS
