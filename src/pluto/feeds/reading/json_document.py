"""Finds the postings in a JSON document of any size: an array, JSON-LD's `@graph`, or an API's answer.

Objects are cut on bytes and checked by whoever parses them, so a malformed posting is rejected alone.
"""

import re
from collections.abc import Iterator
from functools import reduce

import msgspec

from pluto.feeds.reading.fields import FieldNames
from pluto.feeds.reading.schema_org import is_job_posting, short_name
from pluto.feeds.reading.window import HEAD_BYTES, HOPELESS_BYTES, FeedRecord, FeedWindow
from pluto.findings import Refusal

DEEPEST_LIST, DEEPEST_POSTING = 12, 16
TELLING_FIELDS = {"reference", "title", "description", "company", "pay"}  # a posting has two of them
_LISTS = (
    r"@graph|(?:schema:)?itemListElement|求人(?:一覧|情報)?"
    r"|(?i:jobs?|job_?(?:postings|list|offers)|postings|items|data|results|records)"
)
HOLDS_POSTINGS = re.compile(rf'"(?:{_LISTS})"\s*:\s*\[\s*[{{\]]'.encode())

_LIST_NAME = re.compile(_LISTS.encode())
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_INSIDE = reduce(
    lambda inner, _: rb'(?:[^"{}\[\]]++|%s|[{\[]%s[}\]])*+' % (_STRING, inner), range(DEEPEST_POSTING), b""
)
_OBJECT = re.compile(rb"\{%s\}" % _INSIDE, re.DOTALL)
_BETWEEN = re.compile(rb"(?:[\s,\0]|\xef\xbb\xbf)*+")
_NAME = re.compile(rb"(%s)\s*+:\s*+" % _STRING, re.DOTALL)
_BARE = re.compile(rb'[^\s,"{}\[\]]++')
_IN_STRING = re.compile(rb'(?:[^"\\]++|\\.)*+', re.DOTALL)
_NO_STRUCTURE = re.compile(rb'[^"{}\[\]]*+')
_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class DocumentWalk:
    """Goes once through a document, or through several in a row."""

    def __init__(self, window: FeedWindow, names: FieldNames) -> None:
        self._window, self._names = window, names
        self._rows, self._has_list = 0, False
        self._nodes: dict[str, bytes] = {}
        self._room = 0

    def postings(self) -> Iterator[FeedRecord]:
        while first := self._next():
            if first not in b"[{":
                raise self._broken()
            yield from self._value(listed=first == b"[", depth=0)
        if not self._rows and not self._has_list:
            raise Refusal("feed_no_jobs")

    def other_nodes(self, most_bytes: int) -> dict[str, bytes]:
        """JSON-LD's nodes that are no postings, by `@id`."""
        self._room = most_bytes
        for _ in self.postings():
            pass
        return self._nodes

    def _value(self, *, listed: bool, depth: int) -> Iterator[FeedRecord]:
        """`listed`: an array here is one of postings, whatever the names in its objects."""
        first = self._next()
        if first == b"{" and depth < DEEPEST_LIST:
            yield from self._object(listed=False, depth=depth)
        elif first == b"[" and depth < DEEPEST_LIST:
            self._window.take(self._window.at + 1)
            self._has_list |= listed and self._next() == b"]"
            while (first := self._next()) != b"]":
                if first == b"{":
                    yield from self._object(listed=listed, depth=depth + 1)
                else:
                    yield from self._value(listed=listed, depth=depth + 1)
            self._window.take(self._window.at + 1)
        else:
            self._skip_value()

    def _object(self, *, listed: bool, depth: int) -> Iterator[FeedRecord]:
        window = self._window
        whole = _OBJECT.match(window.data, window.at, window.at + 2 * window.limit)
        data = whole[0] if whole else window.data[window.at : window.at + HEAD_BYTES]
        if not self._is_posting(data, listed=listed):
            yield from self._members(depth)
            return
        self._rows += 1
        if whole:
            yield window.record(self._rows, whole.end())
        else:
            record = FeedRecord(self._rows, window.line, data, True)
            self._skip_value()
            yield record

    def _members(self, depth: int) -> Iterator[FeedRecord]:
        window = self._window
        window.take(window.at + 1)
        while self._next() != b"}":
            if not (name := _NAME.match(window.data, window.at)):
                raise self._broken()
            window.take(name.end())
            yield from self._value(listed=bool(_LIST_NAME.fullmatch(name[1][1:-1])), depth=depth + 1)
        window.take(window.at + 1)

    def _is_posting(self, data: bytes, *, listed: bool) -> bool:
        """`data` is the object, or the start of one that is too large."""
        try:
            members = _members(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return (
                listed or bool(re.match(rb'[^{]*\{[^{]*JobPosting"', data))
            ) and not HOLDS_POSTINGS.search(data)
        if kind := members.get("@type"):
            if is_job_posting(bytes(kind)[:200].decode(errors="replace")) or "hiringOrganization" in members:
                return True
            self._keep(members.get("@id"), data)
            return False
        fields = TELLING_FIELDS.intersection(self._names.field_of(short_name(name)) for name in members)
        if "reference" in fields and len(fields) > 2:
            return True
        if HOLDS_POSTINGS.search(data) or (
            listed and len(members) == 1 and bytes(*members.values())[:1] == b"{"
        ):
            return False  # a list of them, or {"job": {…}}
        return listed or (len(fields) > 1 and "reference" in fields)

    def _keep(self, name: msgspec.Raw | None, data: bytes) -> None:
        if name and len(data) <= self._room:
            key = str(msgspec.json.decode(name))
            if len(data) > len(self._nodes.get(key, b"")):  # a mere mention is shorter
                self._nodes[key] = data
                self._room -= len(data)

    def _next(self) -> bytes:
        """The next byte that is no space or comma; none at the end."""
        window = self._window
        while window.ahead():
            self._pass(_BETWEEN)
            if window.at < len(window.data):
                window.ahead()
                return window.data[window.at : window.at + 1]
        return b""

    def _skip_value(self) -> None:
        """Pass over a value of any size and depth."""
        window, line, depth, passed = self._window, self._window.line, 0, 0
        if self._next() not in b'"[{' and self._pass(_BARE):
            return
        in_string = False
        while window.ahead():
            passed += self._pass(_IN_STRING if in_string else _NO_STRUCTURE) + 1
            if passed > HOPELESS_BYTES:
                raise Refusal("feed_endless_record", line=line, limit=HOPELESS_BYTES >> 20)
            mark = window.data[window.at : window.at + 1]
            if mark in (b"", b"\\"):  # the window ends here
                if window.ended:
                    break
                continue
            window.take(window.at + 1)
            in_string ^= mark == b'"'
            depth += (mark in b"[{") - (mark in b"]}")
            if depth < 0:
                raise self._broken()
            if not depth and not in_string:
                return
        raise Refusal("feed_truncated", line=line)

    def _pass(self, pattern: re.Pattern[bytes]) -> int:
        found = pattern.match(self._window.data, self._window.at)
        return len(self._window.take(found.end())) if found else 0

    def _broken(self) -> Refusal:
        window = self._window
        is_cut = window.ended and not re.search(rb"[}\]]\s*\Z", window.data[window.at :][-HEAD_BYTES:])
        return Refusal("feed_truncated" if is_cut else "feed_json_broken", line=window.line)
