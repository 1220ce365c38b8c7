"""Search over the text of finished results."""

from pluto.documents.search.index import SearchHit, SearchIndex

__all__ = ["SearchHit", "SearchIndex"]
