"""What every reader of users' files shares: encodings, file signatures, desktop litter and folds for matching."""

from pluto.text.decoding import ENCODINGS, decode, encoding_of
from pluto.text.folds import VERBATIM, fold, fold_prose, fold_prose_each, fold_tight, fold_width
from pluto.text.litter import is_litter
from pluto.text.patterns import SPREADSHEET_ERROR, compile_late
from pluto.text.signatures import HEAD_BYTES, file_type
from pluto.text.variants import VARIANTS, variant_kanji

__all__ = [
    "ENCODINGS",
    "HEAD_BYTES",
    "SPREADSHEET_ERROR",
    "VARIANTS",
    "VERBATIM",
    "compile_late",
    "decode",
    "encoding_of",
    "file_type",
    "fold",
    "fold_prose",
    "fold_prose_each",
    "fold_tight",
    "fold_width",
    "is_litter",
    "variant_kanji",
]
