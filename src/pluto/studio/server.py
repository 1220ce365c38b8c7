"""The web server: NiceGUI's pages and the few other routes, behind the guard."""

import asyncio
import gc
import logging
import os
import secrets
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import FileResponse
from nicegui import app, ui
from starlette.requests import ClientDisconnect

from pluto.findings import Lang, Problem, Refusal, as_problem, catalogue
from pluto.studio.guard import Guard
from pluto.studio.shell import book_page, failure_page, start_page
from pluto.studio.studio import Studio
from pluto.studio.widgets.card import load_drawing_tools
from pluto.studio.wording import explain

LARGEST_UPLOAD = 500_000_000  # bytes
BACKUP_ROUND_SECONDS = 20
OBJECTS_BETWEEN_COLLECTIONS = 20_000  # more than a batch of people has alive at once
HERE = Path(__file__).parent
FONTS = {"gothic": "NotoSansJP-Regular.otf", "mincho": "NotoSerifJP-Regular.otf"}


def serve(
    listener: socket.socket,
    token: str,
    books: Path,
    private: Path,
    lang: Lang | None,
    ready: Callable[[], None],
) -> None:
    """Returns when the user quits."""
    studio, outer = Studio(books, private, lang), FastAPI(openapi_url=None)
    _add_pages(studio)
    _add_file_routes(studio)
    app.on_startup(ready)
    app.on_startup(_warm_up)
    app.timer(BACKUP_ROUND_SECONDS, lambda: asyncio.to_thread(_back_up, studio))
    logging.getLogger("nicegui").addFilter(_without_users_text)
    ui.run_with(
        outer,
        title="Pluto",
        favicon=HERE / "static" / "mark.svg",
        language="ja" if studio.lang == "ja" else "en-US",
        tailwind=False,
        reconnect_timeout=30,  # a long import may keep the server from answering pings
        binding_refresh_interval=None,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    host, port = listener.getsockname()
    guarded = Guard(outer, host, port, token)
    # Without a log configuration uvicorn needs no console, and never writes a URL with its token.
    server = uvicorn.Server(
        uvicorn.Config(guarded, log_config=None, access_log=False, timeout_graceful_shutdown=3)
    )
    studio.quit = lambda: setattr(server, "should_exit", True)
    try:
        server.run([listener])
    finally:
        studio.close()


def _warm_up() -> None:
    """While the browser starts. What is loaded by then stays, and is never searched for cycles."""
    load_drawing_tools()
    catalogue()
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def _add_pages(studio: Studio) -> None:
    @ui.page("/")
    async def start(wish: str = "") -> None:
        await start_page(studio, wish)

    @ui.page("/books/{key}/{screen}", response_timeout=60)
    async def book(key: str, screen: str) -> None:
        await book_page(studio, key, screen)

    app.on_page_exception(lambda error: failure_page(studio, error))
    app.add_static_files("/static", HERE / "static")
    app.add_static_files("/guide", HERE / "guide", max_cache_age=0)
    for name, file in FONTS.items():
        app.add_static_file(local_file=str(files("pylopdf_fonts_jp") / file), url_path=f"/fonts/{name}.otf")


def _add_file_routes(studio: Studio) -> None:
    @app.post("/uploads")
    async def upload(request: Request, name: str) -> dict[str, str]:
        """Takes the body as a file. `name` is only what to call it."""
        try:
            path = studio.scratch_file(name)
            await _receive(request, path)
        except (Problem, OSError) as error:
            return {"error": explain(as_problem(error), studio.lang)}
        except ClientDisconnect:
            return {}
        studio.uploads[token := secrets.token_hex(16)] = path
        return {"token": token}

    @app.get("/offers/{token:path}")
    def offer(token: str) -> FileResponse:
        """The token is only ever a key of `offers`."""
        if (offer := studio.offers.get(token)) is None or not offer.path.is_file():
            raise HTTPException(404)
        how = "inline" if offer.shown else "attachment"
        return FileResponse(
            offer.path,
            filename=offer.name,
            content_disposition_type=how,
            headers={"Cache-Control": "no-store"},
        )


async def _receive(request: Request, path: Path) -> None:
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > LARGEST_UPLOAD:
                    raise Refusal(
                        "book_file_too_large", name=path.name, limit=f"{LARGEST_UPLOAD // 1_000_000} MB"
                    )
                file.write(chunk)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _back_up(studio: Studio) -> None:
    """A backup that fails is tried again next round. The user hears of a full disk at their next change."""
    for book in studio.open_books():
        with suppress(Problem, OSError):
            if book.backups.is_due():
                book.backups.take()


def _without_users_text(record: logging.LogRecord) -> bool:
    """A problem has been shown on the screen. Any other exception's own text may quote a name or an address."""
    error = record.exc_info[1] if record.exc_info else None
    if error and not os.environ.get("PLUTO_DEBUG"):
        record.msg = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
        record.args, record.exc_info = None, None
    return not isinstance(error, Problem)
