"""Keeps the studio to the user who started it. Every request and websocket passes through here first."""

import secrets
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pluto.studio.wording import say

# Vue compiles its templates in the page, hence the two "unsafe". Nothing may come from, or go to, another host.
HEADERS = {
    "Content-Security-Policy": "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval';"
    " style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token in the printed URL becomes a cookie. Another `Host` or `Origin` is refused even with it."""

    def __init__(self, app: ASGIApp, host: str, port: int, token: str) -> None:
        self._app, self._token = app, token
        self._host = host if port == 80 else f"{host}:{port}"
        self._cookie = f"pluto-studio-{port}"  # cookies do not tell ports apart

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._answerer(HTTPConnection(scope))(scope, receive, send_with_headers)

    def _answerer(self, request: HTTPConnection) -> ASGIApp:
        is_page = request.scope["type"] == "http"
        refusal = PlainTextResponse(f"{say('shell.refused', 'ja')}\n\n{say('shell.refused', 'en')}", 403)
        if not self._is_own(request):
            return refusal if is_page else _close
        if is_page and self._is_token(request.query_params.get("token", "")):
            rest = urlencode([pair for pair in request.query_params.items() if pair[0] != "token"])
            welcome = RedirectResponse(f"/?{rest}" if rest else "/", 303)
            welcome.set_cookie(self._cookie, self._token, httponly=True, samesite="strict")
            return welcome
        if self._is_token(request.cookies.get(self._cookie, "")):
            return self._app
        return refusal if is_page else _close

    def _is_own(self, request: HTTPConnection) -> bool:
        """A page on another port of this computer is the same site, and would be sent the cookie."""
        headers = request.headers
        return (
            headers.getlist("host") == [self._host]
            and headers.getlist("origin") in ([], [f"http://{self._host}"])
            and headers.get("sec-fetch-site") != "same-site"
        )

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self._token.encode())


async def _close(scope: Scope, receive: Receive, send: Send) -> None:
    await send({"type": "websocket.close", "code": 1008})
