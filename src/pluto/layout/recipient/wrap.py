"""Breaks an over-long line at a meaningful point, for those who allow it."""

from collections.abc import Callable

from pluto.text import compile_late

_MOST_PARTS = 3
_LONGEST = 300
_NUMERAL = "0-9０-９〇一二三四五六七八九十"
_KATAKANA, _KANJI = "ァ-ヶー", "一-鿿"
_LEGAL_FORM = "(?:(?<=会社)|(?<=法人)|(?=株式会社|有限会社|合同会社))"
# From the best to the worst. None falls inside a number, or parts a character from its marks.
_BREAKS = [
    compile_late(f"(?:{pattern})(?=[^\u0300-\u036f\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef])")
    for pattern in (
        f"(?<= )|{_LEGAL_FORM}|(?=[（(「])|(?<=[）)」、・])",  # 株式会社／架空
        "(?<=[都道府県])(?=.{1,6}[市区郡])|(?<=[市区郡町村])(?![市区郡町村])|(?=大字)|(?<=通)(?!り)|(?<=[上下入]る)|(?<=丁目)",
        "(?<=[部課室局所])(?![部課室局所長])|(?<=ビル)|(?<=タワー)|(?<=ハイツ)|(?<=マンション)|(?<=センター)",
        f"(?<=[{_KATAKANA}])(?=[{_KANJI}])|(?<=[{_KANJI}])(?<![{_NUMERAL}])(?=[ァ-ヶ])(?![ノヶケツ])",
    )
]


def wrap(text: str, fits: Callable[[str], bool], preferred: int = 0) -> list[str] | None:
    """Two or three parts that each fit. `preferred` is the best place of all, such as the start of the lot."""
    if len(text) > _LONGEST:
        return None
    ranks = {preferred: 0} if 0 < preferred < len(text) else {}
    for rank, pattern in enumerate(_BREAKS):
        for found in pattern.finditer(text, 1):
            ranks.setdefault(found.start(), rank)

    def parts(start: int, count: int) -> list[str] | None:
        if count == 1:
            return [text[start:].strip()] if fits(text[start:].strip()) else None
        even = start + (len(text) - start) / count
        # A better kind of break is worth a few characters of imbalance.
        for cut in sorted(
            (cut for cut in ranks if cut > start), key=lambda at: abs(at - even) + 4 * ranks[at]
        ):
            if fits(head := text[start:cut].strip()) and (rest := parts(cut, count - 1)):
                return [head, *rest]
        return None

    return next(filter(None, (parts(0, count) for count in range(2, _MOST_PARTS + 1))), None)
