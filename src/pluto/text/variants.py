"""The old and variant forms of kanji that are taken for one another, such as 髙 and 高."""

from pathlib import Path

VARIANTS = Path(__file__).with_name("variants.txt")


def variant_kanji(file: Path = VARIANTS) -> dict[str, str]:
    """Each usual form → its other forms."""
    lines = [line for line in file.read_text("utf-8").splitlines() if not line.startswith("#")]
    return {group[0]: group[1:] for group in " ".join(lines).split()}
