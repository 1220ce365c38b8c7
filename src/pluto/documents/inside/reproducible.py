"""Takes dates and serial numbers out of LibreOffice's PDFs, so that a document always gives the same bytes."""

import re
from pathlib import Path

import pikepdf

SERIAL = re.compile(rb"/UniqueID \d+ def")  # counts the fonts that the process has written
EEXEC_KEY, EEXEC_C1, EEXEC_C2 = 55665, 52845, 22719  # the cipher of a Type 1 font's private part


def remove_stamps(path: Path) -> None:
    draft = path.with_name("unstamped")
    with pikepdf.open(path) as pdf:
        stamps = {
            "/CreationDate": pdf.docinfo,
            "/Metadata": pdf.Root,
            "/DocChecksum": pdf.trailer,
            "/ID": pdf.trailer,
        }
        for key, holder in stamps.items():
            if key in holder:
                del holder[key]
        for font in pdf.objects:
            if isinstance(font, pikepdf.Stream) and "/Length2" in font:
                font.write(_without_serial(font.read_bytes(), int(font.Length1), int(font.Length2)))
        pdf.save(draft, deterministic_id=True)
    draft.replace(path)


def _without_serial(font: bytes, public_bytes: int, private_bytes: int) -> bytes:
    end = public_bytes + private_bytes
    private = _encrypt(_blanked(_decrypt(font[public_bytes:end])))
    return _blanked(font[:public_bytes]) + private + font[end:]


def _blanked(program: bytes) -> bytes:
    return SERIAL.sub(lambda serial: b" " * len(serial[0]), program)


def _decrypt(cipher: bytes) -> bytes:
    key, plain = EEXEC_KEY, bytearray()
    for byte in cipher:
        plain.append(byte ^ key >> 8)
        key = ((byte + key) * EEXEC_C1 + EEXEC_C2) & 0xFFFF
    return bytes(plain)


def _encrypt(plain: bytes) -> bytes:
    key, cipher = EEXEC_KEY, bytearray()
    for byte in plain:
        cipher.append(coded := byte ^ key >> 8)
        key = ((coded + key) * EEXEC_C1 + EEXEC_C2) & 0xFFFF
    return bytes(cipher)
