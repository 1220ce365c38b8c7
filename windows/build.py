"""Builds dist/Pluto-VERSION-setup.exe."""

import argparse
import shutil
import sys
import tomllib
from pathlib import Path

from PIL import Image, ImageDraw

from windows.licences import write_licences
from windows.runtime import PYTHON, ROOT, compile_bytecode, install, run, runtime

WORK = ROOT / "build" / "windows"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
INSTALLER = ROOT / "dist" / f"Pluto-{VERSION}-setup.exe"
LARGEST = 200_000_000  # bytes


def build(*, fast: bool) -> None:
    python, app = runtime(WORK), WORK / "app"
    shutil.rmtree(app, ignore_errors=True)
    _add_pluto(app)
    _draw_icon(app / "pluto.ico")
    write_licences(app / "licences", WORK, python)

    INSTALLER.parent.mkdir(exist_ok=True)
    names = {
        "VERSION": VERSION,
        "OUT": INSTALLER,
        "RUNTIME": python,
        "APP": app,
        "PYTHON_DLL": f"{PYTHON}.dll",
    }
    defines = [*(f"-D{name}={value}" for name, value in names.items()), *(["-DFAST"] if fast else [])]
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, ROOT / "windows" / "installer.nsi")
    size = INSTALLER.stat().st_size
    print(f"{INSTALLER.relative_to(ROOT)}: {size / 1e6:.0f} MB")
    if size > LARGEST and not fast:
        sys.exit(f"The installer must stay under {LARGEST // 1_000_000} MB.")


def _add_pluto(app: Path) -> None:
    wheels = WORK / "wheel"
    shutil.rmtree(wheels, ignore_errors=True)
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", wheels)
    install(app, *wheels.iterdir())
    compile_bytecode(WORK, app)
    shutil.copyfile(ROOT / "windows" / "start_studio.py", app / "start_studio.py")


def _draw_icon(path: Path) -> None:
    """The studio's mark.svg, eight times as large."""
    icon = Image.new("RGBA", (256, 256))
    pen = ImageDraw.Draw(icon)
    pen.rounded_rectangle((0, 0, 255, 255), 48, "#bd3a2b")
    for stroke in ((64, 72, 192, 72), (64, 120, 192, 120), (128, 120, 128, 208)):
        pen.line(stroke, "white", 24)
    icon.save(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fast", action="store_true", help="do not compress: for trying a change")
    build(fast=parser.parse_args().fast)
