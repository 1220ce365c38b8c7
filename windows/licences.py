"""Gathers the licences of all that the installer holds: a folder for each part, and a list of them."""

import re
import shutil
from collections.abc import Iterator
from importlib.metadata import PathDistribution
from pathlib import Path
from typing import NamedTuple

from windows.runtime import ROOT, SITE, conda_packages

NSIS = Path("/usr/share/doc/nsis/copyright")
# The first is in the public domain, and the second is in inside_wheels.txt.
WITHOUT_A_FILE = {"libsqlite", "obstore"}
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)


class Part(NamedTuple):
    name: str
    version: str
    terms: str
    files: dict[Path, Path]  # by their place in the part's folder


def write_licences(folder: Path, work: Path, runtime: Path) -> None:
    """Stops the build at a part that brings no licence, so that a new dependency cannot slip in without one."""
    own = Part("pluto", "", "MIT", {Path(name): ROOT / name for name in ("LICENSE", "NOTICE.md")})
    nsis = Part("nsis", "", "Zlib and others", {Path("copyright.txt"): NSIS})
    lines = ["Pluto に含まれるソフトウェアとデータ、およびそのライセンス", ""]
    for part in (own, nsis, *_of_python(work), *sorted(_of_wheels(runtime))):
        if not part.files and part.name not in WITHOUT_A_FILE:
            raise SystemExit(f"{part.name} brings no licence file: add it to windows/inside_wheels.txt.")
        for place, source in part.files.items():
            (target := folder / part.name / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        lines.append(f"{part.name:24} {part.version:20} {part.terms}".rstrip())
    lines += ["", (ROOT / "windows" / "inside_wheels.txt").read_text("utf-8")]
    (folder / "README.txt").write_text("\n".join(lines), "utf-8-sig", newline="\r\n")


def _of_python(work: Path) -> Iterator[Part]:
    for package in conda_packages(work):
        if package["name"] == "pip":  # micromamba adds it, and the runtime leaves it out
            continue
        files = _files_in(Path(package["extracted_package_dir"], "info", "licenses"))
        yield Part(package["name"], package["version"], package["license"], files)


def _of_wheels(runtime: Path) -> Iterator[Part]:
    for info in (runtime / SITE).glob("*.dist-info"):
        about = PathDistribution(info).metadata
        classified = [line for line in about.get_all("Classifier", []) if line.startswith("License ::")]
        terms = (
            about.get("License-Expression")
            or ", ".join(line.rpartition(" :: ")[2] for line in classified)
            or about.get("License", "").partition("\n")[0]
        )
        files = {place: path for place, path in _files_in(info).items() if _LICENCE_FILE.search(str(place))}
        yield Part(info.name.partition("-")[0].lower(), about["Version"], terms, files)


def _files_in(folder: Path) -> dict[Path, Path]:
    return {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
