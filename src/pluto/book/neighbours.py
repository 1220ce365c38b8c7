"""Finds the duplicates among the people of one lot, and carries an opt-out over to that person's other rows.

`stale_lots` lists where that has to be done again.
"""

from pluto.book.database import IN_LIST, Database, from_json, to_json
from pluto.book.people import People, seen_key
from pluto.findings import Finding
from pluto.mail.selection import Decision, Identity, Unit, select

EVERY_LOT = 0  # in `stale_lots`; no lot has this number


class Neighbours:
    def __init__(self, database: Database, people: People) -> None:
        self._database, self._people = database, people

    def are_stale(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM stale_lots LIMIT 1"))

    def note_everybody(self) -> None:
        self._database.run("INSERT OR IGNORE INTO stale_lots VALUES (?)", EVERY_LOT)

    def note(self, ids: list[int]) -> None:
        """Mark as stale the lots that these people, as last checked, have a bearing on."""
        if self._are_all_stale():
            return
        database, theirs, listed = self._database, f"FROM checks WHERE id {IN_LIST}", to_json(ids)
        database.run(f"INSERT OR IGNORE INTO stale_lots SELECT lot {theirs} AND lot NOT NULL", listed)
        if names := database.column(f"SELECT namesake {theirs} AND opts_out AND namesake != ''", listed):
            database.run(
                f"INSERT OR IGNORE INTO stale_lots SELECT lot FROM checks WHERE lot NOT NULL AND namesake {IN_LIST}",
                to_json(names),
            )

    def compare(self) -> None:
        """Judge anew the people on each stale lot."""
        database = self._database
        stale = "lot NOT NULL" if self._are_all_stale() else "lot IN stale_lots"
        database.run(
            f"DELETE FROM findings WHERE other NOT NULL AND person IN (SELECT id FROM checks WHERE {stale})"
        )
        database.run(f"UPDATE checks SET status = own_status WHERE {stale} AND status != own_status")
        concerned = (
            "SELECT id FROM checks WHERE lot IN"
            f" (SELECT lot FROM checks WHERE {stale} GROUP BY lot HAVING count(*) > 1)"
        )
        if database.value("SELECT 1 FROM checks WHERE opts_out LIMIT 1"):
            concerned += (
                f" UNION SELECT one.id FROM checks one WHERE {stale} AND EXISTS"
                " (SELECT 1 FROM checks WHERE opts_out AND namesake = one.namesake)"
                " UNION SELECT id FROM checks WHERE opts_out AND namesake IN"
                f" (SELECT namesake FROM checks WHERE {stale})"
            )
        rows = database.rows(
            f"SELECT id, identity, coalesce({stale}, 0) FROM checks WHERE id IN ({concerned}) ORDER BY id"
        )
        decisions = select([_identity(identity) for _, identity, _ in rows])
        self._store({one: decisions[one] for one, _, is_stale in rows if is_stale and one in decisions})
        database.run("DELETE FROM stale_lots")

    def decisions(self, ids: list[int], dedupe: Unit) -> dict[int, Decision]:
        """Which of these people a job would leave out as duplicates."""
        rows = self._database.column(
            f"SELECT identity FROM checks WHERE id {IN_LIST}"
            " AND lot IN (SELECT lot FROM checks GROUP BY lot HAVING count(*) > 1) ORDER BY id",
            to_json(ids),
        )
        return select(list(map(_identity, rows)), dedupe=dedupe)

    def _are_all_stale(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM stale_lots WHERE id = ?", EVERY_LOT))

    def _store(self, decisions: dict[int, Decision]) -> None:
        findings = [
            (entry.id, *one, one.level, seen_key(one) in entry.seen, _other(one))
            for entry in self._people.each(list(decisions))
            for one in decisions[entry.id].findings
        ]
        left_out = [(person,) for person, decision in decisions.items() if decision.left_out]
        self._database.run_many("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", findings)
        self._database.run_many("UPDATE checks SET status = 'opted_out' WHERE id = ?", left_out)


def _identity(text: str) -> Identity:
    identity = Identity(*from_json(text))
    return identity._replace(joint=tuple((name, honorific) for name, honorific in identity.joint))


def _other(finding: Finding) -> int:
    return int(finding.found) if finding.found.isdecimal() else 0
