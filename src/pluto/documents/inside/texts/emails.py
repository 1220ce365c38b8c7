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
from pluto.documents.inside.texts.charsets import decode_declared
from pluto.documents.inside.texts.web import decode_html, inert_html

HEADERS = ("Subject", "From", "To", "Cc", "Date")
SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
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
        return decode_declared(data, charset) if charset else decode_html(data)
    lines = escape(decode_declared(data, charset)).splitlines()
    return (
        "<p>" + "<br>".join(re.sub("(?:^|(?<= )) ", "&nbsp;", line.expandtabs()) for line in lines) + "</p>"
    )


def _header(raw: str) -> str:
    """A header's text. Python's own reading would lose ① and 髙, and bytes that are not encoded."""
    text = " ".join(decode_declared(raw.encode(errors="surrogateescape"), None).split())

    def word(found: re.Match[str]) -> str:
        with suppress(ValueError, email.errors.HeaderParseError):
            return decode_declared(decode_header(found[0].rstrip())[0][0], found[1])
        return found[0]

    return ENCODED_WORD.sub(word, text)
