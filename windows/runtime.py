"""Assembles Python for Windows with Pluto's dependencies, in a folder that is kept between builds."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PINS = ROOT / "windows" / "python.txt"
VERSION, PYTHON = "3.12", "python312"
SITE = Path("Lib", "site-packages")
UV = (sys.executable, "-m", "uv", "--quiet")
FOR_WINDOWS = (
    *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", VERSION),
    *("--only-binary", ":all:"),
)
LEFT_OUT = shutil.ignore_patterns(
    *"__pycache__ site-packages test ensurepip venv idlelib tkinter turtle* lib2to3".split(),
    *"_tkinter.pyd _test*.pyd *_test.pyd xxlimited*.pyd".split(),
)


def run(*words: object) -> None:
    subprocess.run(list(map(str, words)), check=True)


def runtime(work: Path) -> Path:
    """The folder, made again whenever a pin or this file has changed."""
    folder, stamp = work / "runtime", work / "runtime.sha256"
    resolve = [
        *UV,
        "pip",
        "compile",
        "pyproject.toml",
        "--extra",
        "studio",
        "--constraint",
        "constraints.txt",
    ]
    wheels = subprocess.check_output([*resolve, *FOR_WINDOWS, "--no-header", "--no-annotate"], cwd=ROOT)
    digest = hashlib.sha256(wheels + PINS.read_bytes() + Path(__file__).read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return folder
    stamp.unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    _copy_python(work, folder)
    (work / "wheels.txt").write_bytes(wheels)
    install(folder, "--requirement", work / "wheels.txt")
    compile_bytecode(work, folder)
    stamp.write_text(digest)
    return folder


def install(folder: Path, *what: object) -> None:
    """Unpack wheels. Their scripts are left out: they would name this machine's Python."""
    run(
        *UV, "pip", "install", *FOR_WINDOWS, "--no-deps", "--link-mode=copy", "--target", folder / SITE, *what
    )
    shutil.rmtree(folder / SITE / "bin", ignore_errors=True)
    for pattern in (".lock", "*.dist-info/direct_url.json", "*.dist-info/uv_*.json"):
        for path in (folder / SITE).glob(pattern):
            path.unlink()


def compile_bytecode(work: Path, folder: Path) -> None:
    """Spares the first start a minute of compiling. Bytecode is the same on every system, but not across versions."""
    python = work / f"linux-python-{VERSION}" / "bin" / "python"
    if not python.exists():
        _micromamba(work, python.parent.parent, f"python={VERSION}")
    # olefile brings a module for Python 2.
    options = ("-q", "-j", "0", "--invalidation-mode", "unchecked-hash", "-x", "olefile2", "-s", folder)
    run(python, "-W", "ignore", "-m", "compileall", *options, folder / "Lib")


def conda_packages(work: Path) -> list[dict[str, str]]:
    """What conda-forge says of each package: `name`, `version`, `license` and `extracted_package_dir`."""
    return [json.loads(path.read_bytes()) for path in sorted(work.glob("windows-python/conda-meta/*.json"))]


def _copy_python(work: Path, folder: Path) -> None:
    prefix = work / "windows-python"
    _micromamba(work, prefix, "--platform", "win-64", "--no-deps", "--file", PINS)
    for name in ("DLLs", "Lib"):
        shutil.copytree(prefix / name, folder / name, ignore=LEFT_OUT)
    # Beside python.exe, Windows finds a library before any other program's copy of it.
    for pattern in ("python*.exe", "*.dll", "Library/bin/*.dll"):
        for path in prefix.glob(pattern):
            shutil.copyfile(path, folder / path.name)
    # With this file Python ignores the registry, PYTHONPATH and PYTHONHOME, which another Python may have set.
    (folder / f"{PYTHON}._pth").write_text("Lib\nDLLs\nLib\\site-packages\n")


def _micromamba(work: Path, prefix: Path, *what: object) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    places = ("--root-prefix", work / "micromamba", "--prefix", prefix)
    run(
        "micromamba", "create", "--yes", "--quiet", *places, "--override-channels", "-c", "conda-forge", *what
    )
