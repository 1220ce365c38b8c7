"""Extends a place name with a character CRF, and holds what training and tagging share."""

import zlib
from pathlib import Path
from types import ModuleType

from pluto.address.characters import NUMERALS
from pluto.address.folders import own_folder
from pluto.findings import UsageError
from pluto.text import fold_width

PLACE, LOT, BUILDING = "P", "L", "B"
_HEADER = b"pluto extender 1\n"  # Raise the number whenever `features` changes.
_WINDOW = 100


class LearnedExtender:
    """A model from `pluto train`."""

    def __init__(self, path: Path | None) -> None:
        self._tagger = crfsuite().Tagger()
        if path is None and not default_model().exists():
            raise UsageError("extender_model_missing")
        self._model = _unwrap(path or default_model())  # The tagger reads these bytes in place.
        self._tagger.open_inmemory(self._model)

    def extend(self, text: str, start: int) -> int:
        labels = self._tagger.tag(features(text[: start + _WINDOW]))
        return next((at for at in range(start, len(labels)) if labels[at] != PLACE), len(labels))


def crfsuite() -> ModuleType:
    try:
        import pycrfsuite
    except ImportError as error:
        raise UsageError("extender_not_installed", name="learned") from error
    module: ModuleType = pycrfsuite
    return module


def default_model() -> Path:
    return own_folder(lasting=True) / "extender.crf"


def wrap(model: bytes) -> bytes:
    """The model with a checksum in front, as CRFsuite crashes on a damaged file."""
    return _HEADER + zlib.crc32(model).to_bytes(4) + model


def features(text: str) -> list[list[str]]:
    """For each character: itself, its neighbours, and the scripts that they are in."""
    plain = "^^" + "".join(map(_plain, text)) + "$$$"
    scripts = "".join(map(_script, plain))
    spans = ((0, 1), (-1, 0), (1, 2), (-2, 0), (-1, 1), (0, 2), (1, 3), (2, 4))
    return [
        [f"{low}{high}{plain[at + low : at + high]}" for low, high in spans]
        + [f"s{scripts[at - 1 : at + 2]}", f"t{scripts[at : at + 4]}", f"u{scripts[at]}"]
        for at in range(2, len(text) + 2)
    ]


def _plain(character: str) -> str:
    if character.isdecimal():
        return "0"
    return fold_width(character)[0] if character.isprintable() else " "


def _script(character: str) -> str:
    if character in NUMERALS:
        return "n"
    if character.isascii():
        return "a" if character.isalpha() else character
    return "h" if "ぁ" <= character <= "ゖ" else "k" if "ァ" <= character <= "ー" else "c"


def _unwrap(path: Path) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError("extender_model_unreadable", path=path.name) from error
    model = content[len(_HEADER) + 4 :]
    if not model or wrap(model) != content:
        raise UsageError("extender_model_unreadable", path=path.name)
    return model
