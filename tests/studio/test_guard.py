import http.client
from urllib.parse import urlsplit

import pytest

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture
def ask(studio):
    """A request to the test's own studio, with the cookie unless it is given."""

    def request(path, headers):
        connection = http.client.HTTPConnection(urlsplit(studio.url).netloc)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        connection.close()
        return response

    cookie = request(f"/?{urlsplit(studio.url).query}", {}).headers["Set-Cookie"]

    def ask(path, **headers):
        return request(
            path, {"Cookie": cookie.partition(";")[0]} | (UPGRADE if path == SOCKET else {}) | headers
        )

    ask.cookie = cookie.lower()
    return ask


def test_the_token_becomes_a_cookie_that_no_script_or_other_site_gets(ask, studio):
    assert "httponly" in ask.cookie
    assert "samesite=strict" in ask.cookie
    assert "frame-ancestors 'none'" in ask("/guide/index.html").headers["Content-Security-Policy"]
    assert ask(SOCKET, Origin=studio.origin).status == 101


@pytest.mark.parametrize("path", ["/", "/?token=wrong", "/static/theme.css", SOCKET])
@pytest.mark.parametrize(
    "headers",
    [
        {"Cookie": ""},
        {"Host": "elsewhere.test"},
        {"Origin": "http://elsewhere.test"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_anyone_else_is_refused(ask, path, headers):
    assert ask(path, **headers).status == 403


def test_an_unknown_offer_is_not_found(ask):
    assert ask("/offers/0").status == 404
