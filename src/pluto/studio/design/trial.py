"""The people on whom a design is tried: the book's hardest rows first."""

from pluto.book import Entry
from pluto.studio.session import Session

_SAMPLE = {
    "postal_code": "154-0023",
    "line1": "東京都世田谷区若林1-2-3",
    "line2": "架空ハイツ203",
    "name": "架空 太郎",
}


class Trial:
    """`session.person` is the one in view. In a book without people, a made-up one stands in, with the id 0."""

    def __init__(self, session: Session) -> None:
        self._session, self._book = session, session.book
        self.hardest_only = True
        self.ids: list[int] = []
        self.reload()

    def reload(self) -> None:
        book, person = self._book, self._session.person
        ids = (book.search.hardest() if self.hardest_only else []) or book.people.ids()
        if person and book.people.get(person):
            ids = ids if person in ids else [person, *ids]
        else:
            self._session.person = next(iter(ids), None)
        self.ids = ids

    @property
    def position(self) -> int:
        return self.ids.index(self._session.person) if self._session.person in self.ids else 0

    def step(self, by: int) -> None:
        if self.ids:
            self._session.person = self.ids[(self.position + by) % len(self.ids)]

    def entry(self) -> Entry:
        entry = self._book.people.get(self._session.person or 0)
        if entry and any(entry.cells):
            return entry
        columns = self._book.settings.columns
        cells = columns.padded([])
        columns.put_code(cells, _SAMPLE["postal_code"])
        columns.put_address(cells, (), _SAMPLE["line1"], _SAMPLE["line2"])
        columns.put_name(cells, _SAMPLE["name"])
        return Entry(0, cells)
