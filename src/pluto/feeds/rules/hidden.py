"""Postings that the advertiser has marked as not to be shown."""

import re
from collections.abc import Iterator

from pluto.feeds.rules.batch import Batch
from pluto.text import fold

HIDDEN = "posting_hidden"
FLAG_FIELDS = ("hidden", "visible", "status")
_NO = {*"false no n 0 off none null - いいえ なし 無 無し しない × ✕".split()}
_SHOWN = {*"公開 公開中 表示 掲載 掲載中 public visible".split()}
_WITHDRAWN = re.compile(
    r"^(?:非公開|未公開|非表示|非掲載|未掲載|下書き|無効|削除|取り?[消下]|充足|締め?切|社内限|限定公開)"
    r"|^(?:(?:公開|掲載)(?:前|待ち)|保留|審査中|承認待ち)"
    r"|(?:終了|停止|休止|中止)(?:中|済み?)?$|(?:公開|掲載|表示)しない"
    r"|^(?:hidden|private|confidential|draft|closed|inactive|expired|filled|deleted|paused|archived|unpublished"
    r"|unlisted|internal|disabled|cancell?ed|pending|on[ _-]?hold)\b"
)


def hidden_postings(batch: Batch) -> Iterator[tuple[int, str]]:
    """The index of each, and its mark. In `hidden`, any reason code counts."""
    for field in FLAG_FIELDS:
        values = batch[field]
        marks = {value for value in set(values) if value and _hides(field, fold(value))}
        yield from ((index, value) for index, value in enumerate(values if marks else ()) if value in marks)


def _hides(field: str, value: str) -> bool:
    if field == "hidden":
        return any(line not in _NO and line not in _SHOWN for line in value.split("\n"))
    return bool(_WITHDRAWN.search(value)) or (field == "visible" and value in _NO)
