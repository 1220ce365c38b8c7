"""Reads a TOML file as an editor saved it, and forgives the slips that can mean only one thing."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pluto.findings import UsageError
from pluto.text import compile_late, decode

MAX_TICKET_BYTES = 1 << 20
BARE_WORD = compile_late(
    r"^([\w-]+)\s*=\s*(?!(?:true|false)\b)([^\W\d][\w.-]*)\s*(?:#.*)?$"
)  # paper = hagaki
KEY = compile_late(r"^([\w-]+)\s*[=＝]\s*")  # with the spaces of a Japanese keyboard, or of a web page
LONG_STRING = r'"""(?:[^\\]|\\.)*?(?:"{3,5}|\\?\Z)' + r"|'''.*?(?:'{3,5}|\Z)"
SHORT_STRING = r'"(?:[^"\\\n]|\\[^\n])*+"?' + r"|'[^'\n]*+'?"
# A line, together with the further lines of any string that it opens.
STATEMENT = compile_late(rf"(?:{LONG_STRING}|{SHORT_STRING}|#[^\n]*|[^\n])++", re.DOTALL)
# when = { 会員区分 = "ゴールド" }: TOML wants such a key in quotes. Strings and comments are matched to be passed over.
JAPANESE_KEY = compile_late(
    rf"{LONG_STRING}|{SHORT_STRING}|#[^\n]*|(?<![^{{,.])\s*+(?P<key>[^\s\"'#{{}}\[\],.=＝]++)\s*+[=＝]\s*+",
    re.DOTALL,
)


def read_toml(path: Path) -> dict[str, Any]:
    """Valid TOML is read exactly as it stands, and so is every string in a file that has slips."""
    try:
        if path.stat().st_size > MAX_TICKET_BYTES:
            raise UsageError("ticket_too_large", file=path.name)
        text = decode(path.read_bytes())
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(STATEMENT.sub(_mended, text))
    except OSError as error:
        raise UsageError("input_unreadable", file=path, cause=error.strerror) from None
    except (ValueError, RecursionError) as error:  # bad syntax, bad bytes, or a number of thousands of digits
        raise UsageError("ticket_syntax", file=path.name, cause=error) from None


def _mended(statement: re.Match[str]) -> str:
    text = BARE_WORD.sub(r'\1 = "\2"', KEY.sub(r"\1 = ", statement[0].strip()))
    return JAPANESE_KEY.sub(lambda found: f"'{found['key']}' = " if found["key"] else found[0], text)
