"""A database for each extension, with tables that outlast a run."""

import sys

import psycopg
from queries import Queries

SKETCH = "sketch"
POSTGRESQL_HLL = "hll"
TOPN = "topn"
DATASKETCHES = "datasketches"
TDIGEST = "tdigest"
PEERS = {
    TDIGEST: "t-digest",
    POSTGRESQL_HLL: "postgresql-hll",
    TOPN: "topn",
    DATASKETCHES: "DataSketches",
}

SESSION_SETTINGS = {
    "jit": "off",
    "max_parallel_workers_per_gather": "0",
    # A scan that began in mid-table would change what order-dependent sketches hold.
    "synchronize_seqscans": "off",
    "sketch.enable_batch_scan": "off",
    "search_path": "public,built",
    "client_min_messages": "warning",
}

BUILD_DIGEST = """
    SELECT md5(pg_read_binary_file(format('%%s/%%s.so', lib.setting, name))) || (
        SELECT md5(string_agg(pg_read_file(folder || script), '' ORDER BY script))
        FROM pg_ls_dir(folder) script WHERE starts_with(script, name || '--'))
    FROM (SELECT %s::text) e (name), pg_config() lib (key), pg_config() share (key),
        concat(share.setting, '/extension/') folder
    WHERE lib.key = 'PKGLIBDIR' AND share.key = 'SHAREDIR'
"""


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Session(Queries):
    """A connection to the server that the environment names."""

    def __init__(self, dbname: str) -> None:
        options = " ".join(f"-c {name}={value}" for name, value in SESSION_SETTINGS.items())
        # Never prepared, so that every repetition does the same work.
        self.connection = psycopg.connect(
            dbname=dbname, options=options, autocommit=True, prepare_threshold=None
        )


class Database(Session):
    """Plain rows are in schema public. The extension and its values are in schema built."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name

    def install(self, extension: str) -> None:
        """Starts afresh if the extension's files have changed, so no stale sketch is measured."""
        digest = self.value(BUILD_DIGEST, [extension])
        if digest != self.value("SELECT obj_description(to_regnamespace('built'), 'pg_namespace')"):
            self.run(f"""
                DROP SCHEMA IF EXISTS built CASCADE;
                CREATE SCHEMA built;
                CREATE EXTENSION {extension} SCHEMA built;
                COMMENT ON SCHEMA built IS '{digest}'
            """)

    def table(self, name: str, query: str, key: str | None = None) -> str:
        """Makes the table, unless the same query has made it already, and returns its name."""
        recipe = self.value("SELECT md5(%s)", [f"{query} {key}"])
        if recipe != self.value("SELECT obj_description(to_regclass(%s), 'pg_class')", [name]):
            progress(f"  making {name} in {self.name}")
            self.run(f"DROP TABLE IF EXISTS {name}")
            self.run("SELECT setseed(0.5)")
            self.run(f"CREATE UNLOGGED TABLE {name} WITH (autovacuum_enabled = off) AS {query}")
            if key:
                self.run(f"ALTER TABLE {name} ADD PRIMARY KEY ({key})")
            # Hint bits are set, and dirty pages written, before anything is timed.
            self.run(f"VACUUM (FREEZE, ANALYZE) {name}")
            self.run("CHECKPOINT")
            self.run(f"COMMENT ON TABLE {name} IS '{recipe}'")
        return name

    def buffered(self, table: str) -> str:
        """Reads the table into shared buffers, and returns its name."""
        self.run(f"CREATE EXTENSION IF NOT EXISTS pg_prewarm; SELECT pg_prewarm('{table}')")
        return table


class Server(Session):
    def __init__(self) -> None:
        super().__init__("postgres")
        available = self.rows("SELECT name::text, default_version FROM pg_available_extensions")
        self.versions: dict[str, str] = {row[0]: row[1] for row in available}
        self.databases: dict[str, Database] = {}

    @property
    def ours(self) -> Database:
        return self.databases[SKETCH]

    def database(self, name: str, template: str = "template0") -> Database:
        if not self.rows("SELECT 1 FROM pg_database WHERE datname = %s", [name]):
            self.run(f"CREATE DATABASE {name} TEMPLATE {template}")
        return Database(name)

    def open_databases(self, prefix: str, *, with_peers: bool, template: str = "template0") -> None:
        """Fills `databases`: one for sketch, then one for each peer that takes part."""
        peers = [peer for peer in PEERS if with_peers and peer in self.versions]
        for extension in [SKETCH, *peers]:
            self.databases[extension] = self.database(f"{prefix}_{extension}", template)
            self.databases[extension].install(extension)
        self.run("CHECKPOINT")

    def absences(self) -> list[str]:
        """A sentence for each peer that takes no part."""
        return [
            f"{title} is left out" + ("." if peer in self.versions else ": it is not installed.")
            for peer, title in PEERS.items()
            if peer not in self.databases
        ]
