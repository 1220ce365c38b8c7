"""The structure of a PDF file: numbered objects, the page tree and the cross-reference table."""

import zlib
from collections.abc import Sequence
from itertools import accumulate, chain, cycle
from typing import BinaryIO, NamedTuple

from xxhash import xxh3_128

from pluto.layout.geometry import PT

_HEADER = b"%%PDF-%b\n%%\xe2\xe3\xcf\xd3\n"
_PAGES_PER_NODE = 100
_PAGE = b"%d 0 obj\n<</Type/Page/Parent %d 0 R/Contents %d 0 R>>\nendobj\n"
_CONTENT = b"%d 0 obj\n<<%b/Length %d>>stream\n%b\nendstream\nendobj\n"
_FLATE = b"/Filter/FlateDecode"


def stream(entries: str, data: bytes, compress: bool = False) -> bytes:
    """The body of a stream object."""
    if compress:
        data = zlib.compress(data)
    return b"<<%b%b/Length %d>>stream\n%b\nendstream" % (entries.encode(), _FLATE * compress, len(data), data)


class FileIdentity(NamedTuple):
    """Further entries for a file's catalog, its information dictionary and its trailer."""

    catalog: str = ""
    info: str = ""
    trailer: str = ""


class File:
    """Writes objects as they come, so memory holds little more than their offsets.

    `boxes` are further entries for the pages, which take them in turn: one for each side of a sheet.
    Only a `hashed` file can tell its `digest`.
    """

    def __init__(
        self,
        out: BinaryIO,
        compress: bool = False,
        *,
        version: str = "1.7",
        boxes: Sequence[str] = ("",),
        hashed: bool = False,
    ) -> None:
        self._out, self.compress = out, compress
        self._pages = [_PAGE.replace(b">>", entries.encode() + b">>") for entries in boxes]
        self._hash, self._position = xxh3_128() if hashed else None, 0
        self._write(_HEADER % version.encode())
        self._shared: dict[bytes, int] = {}
        self._offsets = [0]
        self._nodes: list[tuple[int, range]] = []

    def reserve(self) -> int:
        """The number of an object that `put` writes later."""
        self._offsets.append(0)
        return len(self._offsets) - 1

    def put(self, number: int, body: bytes | str) -> int:
        data = b"%d 0 obj\n%b\nendobj\n" % (number, body.encode() if isinstance(body, str) else body)
        self._offsets[number] = self._position
        self._write(data)
        return number

    def add(self, body: bytes | str) -> int:
        return self.put(self.reserve(), body)

    def add_stream(self, entries: str, data: bytes) -> int:
        return self.add(stream(entries, data, self.compress))

    def add_once(self, body: bytes) -> int:
        """An object that several others may need, such as a colour profile."""
        if body not in self._shared:
            self._shared[body] = self.add(body)
        return self._shared[body]

    def digest(self, more: str) -> bytes:
        """Sixteen bytes that stand for all that is written so far, and for `more`."""
        return xxh3_128((self._hash.digest() if self._hash else b"") + more.encode()).digest()

    def add_pages(self, contents: Sequence[bytes]) -> None:
        for start in range(0, len(contents), _PAGES_PER_NODE):
            group = contents[start : start + _PAGES_PER_NODE]
            if (
                self.compress
            ):  # ISA-L would take half the time, but its bytes vary from one process to another
                group = [zlib.compress(content, 1) for content in group]
            count, node, flate = len(group), self.reserve(), _FLATE * self.compress
            pages, streams = range(node + 1, node + 1 + count), range(node + 1 + count, node + 1 + 2 * count)
            objects = [text % (page, node, page + count) for page, text in zip(pages, cycle(self._pages))]
            objects += [
                _CONTENT % (n, flate, len(data), data) for n, data in zip(streams, group, strict=True)
            ]
            self._offsets += accumulate(map(len, objects[:-1]), initial=self._position)
            self._write(b"".join(objects))
            self._nodes.append((node, pages))

    def finish(
        self,
        size: tuple[float, float],
        resources: int,
        rotate: int = 0,
        catalog: str = "",
        identity: FileIdentity | None = None,
    ) -> None:
        """All pages inherit their size, in millimetres, and their resources."""
        root, identity = self.reserve(), identity or FileIdentity()
        catalog += identity.catalog
        for node, pages in self._nodes:
            kids = b"%d 0 R " * len(pages) % tuple(pages)
            self.put(node, b"<</Type/Pages/Parent %d 0 R/Count %d/Kids[%b]>>" % (root, len(pages), kids))
        self.put(
            root,
            f"<</Type/Pages/Count {sum(len(pages) for _, pages in self._nodes)}"
            f"/Kids[{' '.join(f'{node} 0 R' for node, _ in self._nodes)}]"
            f"/MediaBox[0 0 {size[0] / PT:.3f} {size[1] / PT:.3f}]/Rotate {rotate}/Resources {resources} 0 R>>",
        )
        top = self.add(
            f"<</Type/Catalog/Pages {root} 0 R/Lang(ja)/ViewerPreferences<</PrintScaling/None>>{catalog}>>"
        )
        info = self.add(f"<</Producer(Pluto){identity.info}>>")
        count = len(self._offsets)
        table = b"xref\n0 %d\n0000000000 65535 f \n" + b"%010d 00000 n \n" * (count - 1)
        trailer = (
            f"trailer\n<</Size {count}/Root {top} 0 R/Info {info} 0 R{identity.trailer}>>\n"
            f"startxref\n{self._position}\n%%EOF\n"
        )
        self._write(table % tuple(chain([count], self._offsets[1:])) + trailer.encode())

    def _write(self, data: bytes) -> None:
        self._out.write(data)
        self._position += len(data)
        if self._hash:
            self._hash.update(data)
