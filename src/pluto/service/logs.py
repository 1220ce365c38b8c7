"""JSON log lines on standard error. They hold ids and codes, never text from a tenant."""

import logging
import sys
import traceback
from pathlib import Path

import structlog

from pluto.findings import Problem

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()
log_context = structlog.contextvars.bound_contextvars


def start_logging() -> None:
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", key="time"),
            structlog.processors.JSONRenderer(),
        ],
        logger_factory=lambda *_: _StderrLogger(),
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_LibraryLogHandler()], force=True)
    logging.captureWarnings(True)


def error_fields(error: BaseException) -> dict[str, object]:
    """An error as fields of a log line. Its own text is left out, because that can quote a row or a name."""
    if isinstance(error, Problem):
        return {"code": error.code}
    frames = traceback.extract_tb(error.__traceback__)[-8:]
    fields: dict[str, object] = {"error": type(error).__name__}
    if isinstance(error, OSError):
        fields["cause"] = error.strerror
    elif driver := getattr(error, "orig", None):  # the database's own code, such as SQLITE_FULL
        fields["cause"] = getattr(driver, "sqlite_errorname", None) or getattr(driver, "sqlstate", None)
    return fields | {"at": [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]}


class _StderrLogger:
    def info(self, line: str) -> None:
        try:
            sys.stderr.write(line + "\n")
            sys.stderr.flush()
        except OSError:
            pass  # a log on a full disk must not stop the work

    debug = warning = error = info


class _LibraryLogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        # Only DBOS's text is logged: it sees nothing but ids, whereas another library may quote a tenant.
        text = record.getMessage().partition("\n")[0] if record.name == "dbos" else None
        log.warning("library", logger=record.name, text=text, **(error_fields(error) if error else {}))
