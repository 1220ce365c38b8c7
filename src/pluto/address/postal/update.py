"""Replaces the postal data with Japan Post's and e-Stat's own files, from disk or downloaded."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pluto.address.postal.files import LARGEST_FILE, read_file
from pluto.address.postal.rows import PostalData
from pluto.address.postal.store import current_data, install
from pluto.findings import Fault

JAPAN_POST = (
    "https://www.post.japanpost.jp/service/search/zipcode/download/utf/zip/utf_ken_all.zip",
    "https://www.post.japanpost.jp/service/search/zipcode/download/office/zip/jigyosyo.zip",
)
_PATIENCE_SECONDS = 60


def update_from_files(paths: Sequence[Path]) -> None:
    """Installs the newest file of each kind. A kind that is not among them keeps its present rows."""
    tables = [table for path in paths for table in read_file(path)]
    lists = [table for table in tables if not isinstance(table, PostalData)]
    mergers = max(lists, key=lambda rows: (max(row.date for row in rows), len(rows)), default=None)
    files = [table for table in tables if isinstance(table, PostalData)]
    install(_newest(files) if files else None, mergers)


def _newest(files: list[PostalData]) -> PostalData:
    files = sorted(files, key=lambda data: data.date, reverse=True)
    if not (any(data.towns for data in files) and any(data.businesses for data in files)):
        files.append(current_data())
    towns = next(data for data in files if data.towns)
    return PostalData(towns.date, towns.towns, next(data.businesses for data in files if data.businesses))


def update_from_urls(urls: Sequence[str]) -> None:
    """Downloads and installs the files. Nothing changes unless every download succeeds."""
    with TemporaryDirectory() as folder:
        update_from_files([_download(url, Path(folder, str(number))) for number, url in enumerate(urls)])


def _download(url: str, folder: Path) -> Path:
    import httpx

    folder.mkdir()
    try:
        path = folder / (Path(httpx.URL(url).path).name.strip(".") or "download")
        with httpx.stream("GET", url, follow_redirects=True, timeout=_PATIENCE_SECONDS) as response:
            if not response.is_success:
                raise Fault("postal_download_failed", url=url, reason=f"HTTP {response.status_code}")
            with path.open("wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    if file.tell() > LARGEST_FILE:
                        raise Fault("postal_download_failed", url=url, reason=f"> {LARGEST_FILE:,} B")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Fault("postal_download_failed", url=url, reason=str(error) or type(error).__name__) from error
    return path
