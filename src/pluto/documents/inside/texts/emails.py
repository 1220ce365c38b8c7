"""Sets an e-mail, or a web page saved as MHTML, as HTML: its headers, its body and the names of its attachments."""

import email
import email.errors
import email.policy
import re
from contextlib import suppress
from email.header import decode_header
from email.message import MIMEPart
from html import escape

from pluto.documents.inside.omissions import Omissions
from pluto.documents.inside.texts.web import decode_declared, decode_html, inert_html

HEADERS = ("Subject", "From", "To", "Cc", "Date")
SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
# Two-byte runs of ISO-2022-JP. Windows puts ① and 髙 there, which Python's codec does not know.
JIS_RUN = re.compile(rb"\x1b\$[@B]((?:[!-~]{2})*)")
JIS_OTHER = re.compile(rb"\x1b\(I([!-_]*)|\x1b\([BJ]")
ENCODED_WORD = re.compile(r"=\?([\w-]+)\?([bq])\?([^?]*)\?=(?:\s+(?==\?))?", re.IGNORECASE)


def email_as_html(data: bytes, omissions: Omissions) -> str:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    body = message.get_body(("html", "plain"))
    html = _as_html(body) if body else ""
    carried: dict[str, bytes] = {}
    attached = []
    for part in _leaves(message):
        addresses = [
            f"cid:{str(part.get('Content-ID', '')).strip('<> ')}",
            str(part.get("Content-Location", "")),
        ]
        if part is body or part.get_content_type() in SIGNATURES:
            continue
        if part.get_content_maintype() == "image" and any(len(one) > 4 and one in html for one in addresses):
            carried |= dict.fromkeys(addresses, _payload(part))
        elif part.get_filename() or part.is_attachment() or part.get_content_maintype() != "text":
            attached.append(part.get_filename() or part.get_content_type())
        elif part.get_content_type() == "text/plain" and body and body.get_content_type() == "text/plain":
            html += _as_html(part)  # the text goes on after an attachment
    lines = [
        (name.title(), _header(raw))
        for key in HEADERS
        for name, raw in message.raw_items()
        if name.title() == key
    ]
    if attached:
        omissions["attachments_not_shown"] = ", ".join(attached)
        lines.append(("Attachments", ", ".join(attached)))
    heading = "<br>".join(f"<b>{name}:</b> {escape(value)}" for name, value in lines)
    return inert_html(html, omissions, carried, f"<p>{heading}</p><hr>" if heading else "")


def _leaves(part: MIMEPart) -> list[MIMEPart]:
    """The parts that hold content. A forwarded message counts as one."""
    if part.get_content_maintype() != "multipart":
        return [part]
    return [leaf for inner in part.iter_parts() for leaf in _leaves(inner)]


def _payload(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _as_html(part: MIMEPart) -> str:
    data, charset = _payload(part), part.get_content_charset()
    if part.get_content_type() == "text/html":
        return _decode(data, charset) if charset else decode_html(data)
    lines = escape(_decode(data, charset)).splitlines()
    return (
        "<p>" + "<br>".join(re.sub("(?:^|(?<= )) ", "&nbsp;", line.expandtabs()) for line in lines) + "</p>"
    )


def _header(raw: str) -> str:
    """A header's text. Python's own reading would lose ① and 髙, and bytes that are not encoded."""
    text = " ".join(_decode(raw.encode(errors="surrogateescape"), None).split())

    def word(found: re.Match[str]) -> str:
        with suppress(ValueError, email.errors.HeaderParseError):
            return _decode(decode_header(found[0].rstrip())[0][0], found[1])
        return found[0]

    return ENCODED_WORD.sub(word, text)


def _decode(data: bytes, charset: str | None) -> str:
    if b"\x1b$" in data and data.isascii():
        data = JIS_RUN.sub(lambda run: _as_shift_jis(run[1]), data)
        data = JIS_OTHER.sub(lambda run: bytes(byte | 0x80 for byte in run[1] or b""), data)
        return data.decode("cp932", "replace")
    return decode_declared(data, charset)


def _as_shift_jis(pairs: bytes) -> bytes:
    shifted = bytearray()
    for row, cell in zip(pairs[::2], pairs[1::2], strict=True):
        shifted.append((row + 1) // 2 + (0x70 if row < 0x5F else 0xB0))
        shifted.append(cell + (0x7E if row % 2 == 0 else 0x1F if cell < 0x60 else 0x20))
    return bytes(shifted)
