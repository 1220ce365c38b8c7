"""What makes a file PDF/X-4: the printer's profile as its output intent, and metadata that says so."""

import re
from functools import cached_property, lru_cache
from html import escape
from io import BytesIO
from pathlib import Path
from uuid import UUID

from pluto.findings import Refusal
from pluto.layout import Design
from pluto.layout.piece import Ink
from pluto.pdf.file import File, FileIdentity, stream
from pluto.pdf.srgb import srgb_profile
from pluto.text import compile_late

PDFX_VERSION = "1.6"
_LARGEST = 30_000_000  # bytes; presses' profiles have from 0.5 to 10 MB
_NOT_XML = compile_late("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_IDS = re.compile(rb"(?<=ID>uuid:)[0-9a-f-]{36}")
_XMP = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:pdfxid="http://www.npes.org/pdfx/ns/id/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:xmpMM="http://ns.adobe.com/xap/1.0/mm/" xmlns:pdf="http://ns.adobe.com/pdf/1.3/">
<pdfxid:GTS_PDFXVersion>PDF/X-4</pdfxid:GTS_PDFXVersion>
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>
<xmp:CreateDate>{time}</xmp:CreateDate>
<xmp:ModifyDate>{time}</xmp:ModifyDate>
<xmp:MetadataDate>{time}</xmp:MetadataDate>
<xmpMM:DocumentID>uuid:{uuid}</xmpMM:DocumentID>
<xmpMM:InstanceID>uuid:{uuid}</xmpMM:InstanceID>
<xmpMM:VersionID>1</xmpMM:VersionID>
<xmpMM:RenditionClass>default</xmpMM:RenditionClass>
<pdf:Producer>Pluto</pdf:Producer>
<pdf:Trapped>False</pdf:Trapped>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>"""


class OutputIntent:
    """A design's profile. Raises `Refusal` unless it is that of a CMYK press, which Pluto's own inks need."""

    def __init__(self, path: Path, design: Design) -> None:
        from PIL import ImageCms

        self._design, self._profile = design, _read(path)
        try:
            press = ImageCms.ImageCmsProfile(BytesIO(self._profile))
            self._from_rgb = ImageCms.buildTransform(
                ImageCms.ImageCmsProfile(BytesIO(srgb_profile())),
                press,
                "RGB",
                "CMYK",
                ImageCms.Intent.RELATIVE_COLORIMETRIC,
                flags=ImageCms.Flags.BLACKPOINTCOMPENSATION | ImageCms.Flags.NOOPTIMIZE,
            )
        except (OSError, ImageCms.PyCMSError):
            raise Refusal("profile_unreadable", name=path.name) from None
        self._name = (press.profile.profile_description or "").strip() or "Custom"
        self.ink = lru_cache(256)(self._ink)

    def _ink(self, ink: Ink) -> Ink:
        """An RGB colour as this press prints it. A grey takes black ink alone, which keeps small type sharp."""
        if isinstance(ink, str) or len(ink) == 4:
            return ink
        if min(ink) == max(ink):
            return 0, 0, 0, 1 - ink[0]
        from PIL import Image

        pixel = Image.frombytes("RGB", (1, 1), bytes(round(share * 255) for share in ink))
        return tuple(byte / 255 for byte in self._from_rgb.apply(pixel).tobytes())

    def identify(self, file: File) -> FileIdentity:
        """Writes the profile and the metadata. The file's id comes from its content, so a job repeats exactly."""
        title, day = _NOT_XML.sub(" ", self._design.press_title), self._design.press_date
        profile = file.add(self._packed)
        digest = file.digest(f"{title}{day}")
        xmp = _XMP.format(title=escape(title), time=f"{day}T00:00:00Z", uuid=UUID(bytes=digest, version=4))
        metadata = file.add(stream("/Type/Metadata/Subtype/XML", xmp.encode()))
        intent = file.add(
            f"<</Type/OutputIntent/S/GTS_PDFX/DestOutputProfile {profile} 0 R/Info{_text(self._name)}"
            f"/OutputConditionIdentifier{_text(self._design.output_condition or self._name)}>>"
        )
        time = f"(D:{day.replace('-', '')}000000Z)"
        return FileIdentity(
            catalog=f"/OutputIntents[{intent} 0 R]/Metadata {metadata} 0 R",
            info=f"/Title{_text(title)}/CreationDate{time}/ModDate{time}/Trapped/False/GTS_PDFXVersion(PDF/X-4)",
            trailer=f"/ID[<{digest.hex()}><{digest.hex()}>]",
        )

    @cached_property
    def _packed(self) -> bytes:
        return stream("/N 4", self._profile, compress=True)


def with_new_id(xmp: bytes, digest: bytes) -> bytes:
    """A file's metadata, for another file that is made from it."""
    return _IDS.sub(str(UUID(bytes=digest, version=4)).encode(), xmp)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError:
        raise Refusal("profile_unreadable", name=path.name) from None
    if data[36:40] != b"acsp" or not int.from_bytes(data[:4]) <= len(data) <= _LARGEST:
        raise Refusal("profile_unreadable", name=path.name)
    if data[12:20] != b"prtrCMYK":
        kind = " ".join(data[at : at + 4].decode("ascii", "replace").strip() for at in (12, 16))
        raise Refusal("profile_not_cmyk", name=path.name, kind=kind)
    return data


def _text(text: str) -> str:
    return (
        f"<{text.encode().hex()}>" if text.isascii() else f"<feff{text.encode('utf-16-be', 'replace').hex()}>"
    )
