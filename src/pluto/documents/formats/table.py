"""The types of document that Pluto takes, by their usual extension."""

from typing import Literal, NamedTuple


class Format(NamedTuple):
    """One type of document. `filters` are LibreOffice's names for the readers to try, in order."""

    family: Literal["pdf", "image", "text", "office", "iwork"]
    filters: tuple[str, ...] = ()


FORMATS = {
    "pdf": Format("pdf"),
    **dict.fromkeys(("png", "jpg", "tiff", "webp", "heic", "gif", "bmp"), Format("image")),
    # These reach LibreOffice as what inside/texts makes of them.
    "txt": Format("text", ("OpenDocument Text Flat XML",)),
    "csv": Format("text", ("OpenDocument Spreadsheet Flat XML",)),
    **dict.fromkeys(("md", "html", "eml"), Format("text", ("HTML (StarWriter)",))),
    "svg": Format("text", ("SVG - Scalable Vector Graphics Draw",)),
    "doc": Format("office", ("MS Word 97", "MS Word 95", "MS WinWord 6.0")),
    "xls": Format("office", ("MS Excel 97", "MS Excel 95")),
    "ppt": Format("office", ("MS PowerPoint 97",)),
    "docx": Format("office", ("MS Word 2007 XML",)),
    "xlsx": Format("office", ("Calc MS Excel 2007 XML",)),
    "xlsb": Format("office", ("Calc MS Excel 2007 Binary",)),
    "pptx": Format("office", ("Impress MS PowerPoint 2007 XML",)),
    "vsd": Format("office", ("Visio Document",)),
    "vsdx": Format("office", ("Visio Document",)),
    "pub": Format("office", ("Publisher Document",)),
    "xml": Format("office", ("MS Excel 2003 XML Orcus",)),
    "wml": Format("office", ("MS Word 2003 XML",)),
    "rtf": Format("office", ("Rich Text Format",)),
    "odt": Format("office", ("writer8",)),
    "ods": Format("office", ("calc8",)),
    "odp": Format("office", ("impress8",)),
    "odg": Format("office", ("draw8",)),
    "fodt": Format("office", ("OpenDocument Text Flat XML",)),
    "fods": Format("office", ("OpenDocument Spreadsheet Flat XML",)),
    "fodp": Format("office", ("OpenDocument Presentation Flat XML",)),
    "fodg": Format("office", ("OpenDocument Drawing Flat XML",)),
    "pages": Format("iwork", ("Apple Pages",)),
    "numbers": Format("iwork", ("Apple Numbers",)),
    "key": Format("iwork", ("Apple Keynote",)),
}
