"""The size of a run, and its seeded tables of plain rows."""

from dataclasses import dataclass

from database import Database, Server

STANDARD_ROWS = 10_000_000
STANDARD_REPEATS = 7
URL = "'page/' || floor(exp(random() * ln(1e6::float8)))"
EVENTS = "events"
KEY_COLUMNS = {"id": "bigint", "digest": "text"}


def series(count: int) -> str:
    """A FROM item with i from 0 to count - 1. Called in FROM, the function would spool to disk."""
    return f"(SELECT generate_series(0::bigint, {count - 1}) AS i) series"


def events(database: Database, rows: int) -> str:
    key = f"floor(random() * {rows // 2})::bigint"
    columns = f"{key} AS id, md5({key}::text) AS digest, {URL} AS url"
    return database.table(EVENTS, f"SELECT {columns} FROM {series(rows)}")


def prepare(rows: int, *, with_peers: bool) -> Server:
    """Each database is a copy of one that has the main table: copying is quicker than drawing."""
    server = Server()
    template = server.database(f"bench_{rows}")
    with template.connection:
        events(template, rows)
    server.open_databases(template.name, with_peers=with_peers, template=template.name)
    return server


@dataclass(frozen=True)
class Workload:
    server: Server
    rows: int
    repeats: int

    @property
    def keys(self) -> int:
        """How many values id and digest are drawn from."""
        return self.rows // 2

    @property
    def peer_repeats(self) -> int:
        """For a peer's scans of the main table."""
        return 1 if self.rows > STANDARD_ROWS else max(1, self.repeats // 2)

    @property
    def slow_repeats(self) -> int:
        """For exact queries and topn's scan, which take many times as long as the rest."""
        return 1 if self.rows > STANDARD_ROWS else max(1, self.repeats // 3)

    def scaled(self, size: int, at_least: int = 1) -> int:
        """A size that the targets fix. It shrinks in a small run, and never grows."""
        return max(at_least, min(size, size * self.rows // STANDARD_ROWS))
