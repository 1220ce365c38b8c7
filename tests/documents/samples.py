"""Documents made on the spot, and a way to run the pipeline that keeps the converter warm between tests."""

import io
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

import pikepdf
from PIL import Image

from pluto.api.job import run_job, summary_however_it_ends
from pluto.documents import DOCUMENTS, DocumentsContext, DocumentSettings, DocumentsTicket
from pluto.documents.stages import known_so_far
from pluto.results import DocumentsSummary

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ODF = "urn:oasis:names:tc:opendocument:xmlns"


def run(source, out, *, owner="", clamd=None, ticket=None, **settings):
    context = DocumentsContext(DocumentSettings(**{"ocr": False} | settings), owner, clamd=clamd)
    ticket = DocumentsTicket(**{"workers": 1, "lang": "en", "image_size": 600} | (ticket or {}))
    job = partial(run_job, DOCUMENTS, DocumentsSummary, source, out, ticket, context, known=known_so_far)
    return summary_however_it_ends(job, DocumentsSummary, out)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def page_texts(out):
    *pages, rest = (out / "text.txt").read_text("utf-8").split("\f")
    assert rest == ""
    return [page.strip() for page in pages]


def page_image(out, page=1):
    with Image.open(out / f"pages/{page:04}.webp") as image:
        return image.convert("RGB")


def red_pixels(out):
    return sum(count for count, colour in page_image(out).getcolors(1 << 20) if colour[0] - colour[1] > 200)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def edited(content, member, edit):
    """A zipped document in which the text of one member is changed."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return zipped(members | {member: edit(members[member].decode())})


def picture(image, format="PNG", **options):
    data = io.BytesIO()
    image.save(data, format, **options)
    return data.getvalue()


RED = picture(Image.new("RGB", (50, 50), "red"))


def docx(*pages):
    paragraphs = "".join(
        f"<w:p><w:pPr><w:pageBreakBefore/></w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"
        for text in pages
    )
    return docx_of(paragraphs)


def docx_of(body):
    package = "http://schemas.openxmlformats.org/package/2006"
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{package}/content-types"><Default Extension="rels"'
            ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{package}/relationships"><Relationship Id="r1"'
            f' Type="{RELATIONS}/officeDocument" Target="word/document.xml"/></Relationships>',
            "word/document.xml": '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        }
    )


def fodt(body, writing_mode="lr-tb"):
    spaces = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in ("office", "style", "text"))
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {spaces} xmlns:draw="{ODF}:drawing:1.0" xmlns:svg="{ODF}:svg-compatible:1.0"
 xmlns:xlink="http://www.w3.org/1999/xlink" office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles><style:page-layout style:name="p">
<style:page-layout-properties style:writing-mode="{writing_mode}"/></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="p"/></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>""".encode()


def pdf(*pages, size=(420, 595), vertical=False, rotate=0, **save_options):
    """In a Japanese font that is named but not embedded, as many office programs write it."""
    name = pikepdf.Name
    document = pikepdf.new()
    face = pikepdf.Dictionary(
        Type=name.Font,
        Subtype=name.CIDFontType0,
        BaseFont=name("/HeiseiMin-W3"),
        CIDSystemInfo=pikepdf.Dictionary(Registry="Adobe", Ordering="Japan1", Supplement=2),
        FontDescriptor=pikepdf.Dictionary(Type=name.FontDescriptor, FontName=name("/HeiseiMin-W3"), Flags=6),
    )
    font = pikepdf.Dictionary(
        Type=name.Font,
        Subtype=name.Type0,
        BaseFont=face.BaseFont,
        Encoding=name("/UniJIS-UCS2-V" if vertical else "/UniJIS-UCS2-H"),
        DescendantFonts=[face],
    )
    for text in pages:
        step = "-18 0 Td" if vertical else "T*"
        lines = " ".join(f"<{line.encode('utf-16-be').hex()}> Tj {step}" for line in text.splitlines())
        page = document.add_blank_page(page_size=size)
        page.obj.Rotate = rotate
        page.obj.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
        page.obj.Contents = document.make_stream(
            f"BT /F 12 Tf 18 TL {size[0] - 40 if vertical else 20} {size[1] - 40} Td {lines} ET".encode()
        )
    data = io.BytesIO()
    document.save(data, static_id=True, **save_options)
    return data.getvalue()


def descendants(pid):
    """Process id → name, of all that a process has started."""
    found = {}
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # it has just ended
            for child in children.read_text().split():
                found |= {int(child): Path(f"/proc/{child}/comm").read_text().strip(), **descendants(child)}
    return found


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
