"""A server on loopback that gives whatever answer a test sets, and notes each request."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def mock_server(answer):
    """`answer(path)` gives a status and a body, or None to hang up. Yields the URL, and each request's headers."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            requests.append(self.headers)
            if given := answer(self.path):
                self.send_response(given[0])
                self.send_header("content-length", len(body := given[1].encode()))
                self.send_header("etag", '"1"')
                self.send_header("last-modified", "Fri, 25 Dec 2026 09:00:00 GMT")
                self.end_headers()
                self.wfile.write(body)

        do_PUT = do_POST = do_DELETE = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()
