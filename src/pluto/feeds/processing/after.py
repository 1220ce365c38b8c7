"""The operator's command and webhook, which are told that a feed has been published."""

import json
import os
import shlex
import subprocess
import sys
from typing import NamedTuple

from pluto.feeds.job import FeedSettings
from pluto.findings import UsageError
from pluto.pipeline.webhook import Webhook, post_event

STANDARD_ERROR = 2


class Publication(NamedTuple):
    """One published feed. Its changes are `first` to `last`; without any, `first` is the greater."""

    source: str
    job: str
    first: int
    last: int
    partial: bool


def command_words(command: str) -> list[str]:
    """Split as a shell would, except that on Windows a backslash is only a character."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if sys.platform == "win32" else "\\"
    try:
        return list(words)
    except ValueError as error:
        raise UsageError("option_invalid", key="after_command", value=command, cause=error) from None


def run_after_step(settings: FeedSettings, publication: Publication) -> str | None:
    """Run the command and call the webhook. The answer is the cause if either failed; it quotes neither."""
    causes = []
    if settings.after_command:
        causes.append(_run(settings.after_command, publication, settings.after_seconds))
    if settings.after_webhook:
        event = {"type": "feed.published", "data": {"format": 1, **publication._asdict()}}
        webhook = Webhook(settings.after_webhook, settings.after_webhook_secret)
        causes.append(post_event(webhook, f"feed-{publication.job}", event, settings.after_seconds))
    return ", ".join(filter(None, causes)) or None


def _run(command: str, publication: Publication, seconds: float) -> str | None:
    values = {name: str(getattr(publication, name)) for name in ("first", "last", "job", "source")}
    words = command_words(command)
    for name, value in values.items():
        words = [word.replace(f"{{{name}}}", value) for word in words]
    try:
        ended = subprocess.run(
            words,
            input=json.dumps({"format": 1, **publication._asdict()}).encode() + b"\n",
            stdout=STANDARD_ERROR,
            env=os.environ | {f"PLUTO_FEED_{name.upper()}": value for name, value in values.items()},
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "command_timed_out"
    except (OSError, ValueError):
        return "command_not_started"
    return f"command_exit_{ended.returncode}" if ended.returncode else None
