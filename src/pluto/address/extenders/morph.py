"""Extends a place name over the words that SudachiPy takes for part of one."""

from pluto.address.lot import LOT
from pluto.findings import UsageError

_WINDOW = 100


class MorphExtender:
    """Holds the dictionary, which takes a moment to open."""

    def __init__(self) -> None:
        try:
            import sudachipy

            self._tokenizer = sudachipy.Dictionary(dict="core").tokenizer(mode=sudachipy.SplitMode.C)
        except ImportError as error:
            raise UsageError("extender_not_installed", name="morph") from error

    def extend(self, text: str, start: int) -> int:
        """To the first number word that begins a lot; failing that, over the place names at `start`."""
        places_end = start
        window = text[: start + _WINDOW].encode(errors="replace").decode()
        for word in self._tokenizer.tokenize(window):
            begin, end = max(word.begin(), start), word.end()
            if end <= start:
                continue
            part, kind, detail = word.part_of_speech()[:3]
            if (kind == "数詞" or text[begin].isdecimal() or text[begin] == "第") and LOT.match(text, begin):
                return begin
            if detail == "地名" or part == "接尾辞" or word.surface() in ("字", "大字", "小字"):
                places_end = end if text[places_end:begin].isspace() or places_end == begin else places_end
            elif (
                len(word.surface()) > 1
                and not word.is_oov()
                and kind == "普通名詞"
                and _is_loanword(word.surface())
            ):
                break
        return places_end


def _is_loanword(word: str) -> bool:
    """Whether a word is like ハイツ or Tower, and so names a building far more often than a place."""
    return word.isascii() or all("ァ" <= character <= "ー" for character in word)
