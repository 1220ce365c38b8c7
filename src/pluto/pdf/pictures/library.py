"""Finds and reads a job's pictures, and stores each once in a file."""

import re
from binascii import unhexlify
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_128_digest

from pluto.findings import Refusal, is_machines_fault
from pluto.layout.geometry import PT
from pluto.layout.parts.picture import PictureSize
from pluto.layout.piece import Picture
from pluto.pdf.content import number, rectangle
from pluto.pdf.file import File
from pluto.pdf.pictures.artwork import Artwork
from pluto.text import HEAD_BYTES, file_type

LARGEST = 200_000_000  # bytes
OF_A_ROW = "Row"  # starts the name of a picture that not every piece has

# Takes a picture's name and the template that it was made from, and gives its file.
Locate = Callable[[str, str], Path]

# Until it is in a file, content names a picture by its page, its name and its template, in hex.
_CALL = re.compile(rb"/Picture\.(\d+)\.([0-9a-f]+)\.([0-9a-f]+) Do")


class _Known(NamedTuple):
    digest: bytes
    frame: tuple[float, float, float, float]
    size: PictureSize


class Library:
    """It remembers the measures of many pictures, but the bytes of only the last few.

    For `pdfx`, every RGB colour is given a profile. `pixels` reduces large images for a screen.
    """

    def __init__(self, locate: Locate, *, pdfx: bool = False, pixels: int | None = None) -> None:
        self._locate, self._pdfx, self._pixels = locate, pdfx, pixels
        self.load = lru_cache(8)(self._load)
        self.known = lru_cache(4096)(self._know)

    def measure(self, name: str, template: str, page: int) -> PictureSize:
        """Raises `Refusal` or `UsageError` for a picture that cannot be used."""
        return self.known(name, template, page).size

    def shown(self, picture: Picture) -> str:
        """The operators that draw it."""
        (left, bottom, width, height), box = self.known(*picture[:3]).frame, picture.box
        wide, tall = box.width / PT / width, box.height / PT / height
        matrix = (wide, 0, 0, tall, box.left / PT - left * wide, -box.bottom / PT - bottom * tall)
        clip = (
            "" if picture.clip.holds(box) and (width, height) == (1, 1) else f"{rectangle(picture.clip)} W n "
        )
        name = f"/Picture.{picture.page}.{_hex(picture.name)}.{_hex(picture.template)}"
        return f"q {clip}{' '.join(number(value, 5) for value in matrix)} cm{name} Do Q\n"

    def _know(self, name: str, template: str, page: int) -> _Known:
        digest, artwork = self.load(name, template, page)
        return _Known(digest, artwork.frame, artwork.size)

    def _load(self, name: str, template: str, page: int) -> tuple[bytes, Artwork]:
        short = Path(name).name
        try:
            path = self._locate(name, template)
            if not path.is_file():
                raise FileNotFoundError
            with path.open("rb") as source:
                data = source.read(min(path.stat().st_size, LARGEST) + 1)
        except (FileNotFoundError, ValueError):
            raise Refusal("artwork_missing", name=short) from None
        except OSError as error:
            if is_machines_fault(error):
                raise
            raise Refusal("artwork_unreadable", name=short, reason=error.strerror) from None
        if len(data) > LARGEST:
            raise Refusal("artwork_too_large", name=short)
        digest = xxh3_128_digest(data, page)
        # pikepdf and Pillow are slow to import, and most jobs need neither.
        if file_type(data[:HEAD_BYTES]) == "PDF":
            from pluto.pdf.pictures.imported_pages import read_page

            return digest, read_page(data, short, page, pdfx=self._pdfx)
        from pluto.pdf.pictures.images import read_image

        return digest, read_image(data, short, pdfx=self._pdfx, pixels=self._pixels)


class PictureFiles:
    """The pictures of one PDF. Each is written when content first calls for it."""

    def __init__(self, library: Library, file: File) -> None:
        self._library, self._file = library, file
        self._objects: dict[bytes, int] = {}  # by digest
        self._names: dict[str, int] = {}

    def note(self, contents: list[bytes], prefix: str = OF_A_ROW) -> list[bytes]:
        """The contents, with the names that their pictures have in this file."""

        def named(call: re.Match[bytes]) -> bytes:
            key = (
                *(unhexlify(text).decode(errors="surrogatepass") for text in call.group(2, 3)),
                int(call[1]),
            )
            digest = self._library.known(*key).digest
            if digest not in self._objects:
                self._objects[digest] = self._library.load(*key)[1].add_to(self._file)
            self._names[f"{prefix}{self._objects[digest]}"] = self._objects[digest]
            return f"/{prefix}{self._objects[digest]} Do".encode()

        return [_CALL.sub(named, content) for content in contents]

    def entries(self) -> str:
        """For a resource dictionary."""
        return "".join(f"/{name} {at} 0 R" for name, at in self._names.items())


def _hex(text: str) -> str:
    return text.encode(errors="surrogatepass").hex()
