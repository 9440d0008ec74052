"""Sketches that are built on shards, against fetching the shards' rows."""

import socket
import socketserver
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from citus import citus_clusters
from cluster import Cluster
from database import Session, progress
from report import Row, Section, at_most, gain_row, size
from rows_quantiles import LATENCY
from timing import Query, Ratio, race
from workload import URL, Workload, series

SERVER = {"shared_buffers": "512MB", "jit": "off", "max_wal_size": "8GB"}
COLUMNS = "(i bigint, id bigint, url text, ms float8)"
FETCH_ROWS = {"sketch.enable_pushdown": "off"}
WITH_TARGETS = ["hll_count(id)", "topk_add_agg(url)", "quantiles_add_agg(ms)"]


class Coordinator(Session):
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.connection = cluster.connect(prepare_threshold=None)


class Meter(socketserver.ThreadingUnixStreamServer):
    """Takes the place of a server's socket, and counts what the server sends through it."""

    daemon_threads = True

    def __init__(self, cluster: Cluster) -> None:
        self.public = cluster.directory / f".s.PGSQL.{cluster.port}"
        self.real = self.public.rename(cluster.directory / "socket")
        self.chunks: list[int] = []
        super().__init__(str(self.public), socketserver.BaseRequestHandler)
        self.public.chmod(0o777)
        threading.Thread(target=self.serve_forever).start()

    def finish_request(self, request: object, _address: object) -> None:
        assert isinstance(request, socket.socket)
        with socket.socket(socket.AF_UNIX) as server:
            server.connect(str(self.real))
            threading.Thread(target=self.copy, args=(request, server, []), daemon=True).start()
            self.copy(server, request, self.chunks)

    @staticmethod
    def copy(source: socket.socket, target: socket.socket, chunks: list[int]) -> None:
        with suppress(OSError):
            while chunk := source.recv(1 << 16):
                chunks.append(len(chunk))
                target.sendall(chunk)

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()
        self.real.replace(self.public)


def bytes_sent(query: Query, coordinator: Cluster, shards: Sequence[Cluster]) -> int:
    """A new session makes new connections to the shards, which go through the meters."""
    with ExitStack() as stack:
        meters = [stack.enter_context(Meter(shard)) for shard in shards]
        session = Coordinator(coordinator)
        with session.connection:
            Query(session, query.sql, query.settings).seconds()
    return sum(sum(meter.chunks) for meter in meters)


def drawn(rows: int, of_all: int) -> str:
    return f"SELECT i, floor(random() * {of_all // 2}), {URL}, {LATENCY} FROM {series(rows)}"


@contextmanager
def behind_postgres_fdw(rows: int) -> Iterator[list[Cluster]]:
    with ExitStack() as stack:
        clusters = [stack.enter_context(Cluster(settings=SERVER)) for _ in range(3)]
        coordinator, *shards = map(Coordinator, clusters)
        coordinator.run(f"""CREATE EXTENSION sketch; CREATE EXTENSION postgres_fdw;
                            CREATE TABLE t {COLUMNS} PARTITION BY LIST ((i % 2))""")
        for number, shard in enumerate(shards):
            shard.run(f"""CREATE EXTENSION sketch; SELECT setseed(0.{number + 1});
                CREATE UNLOGGED TABLE t {COLUMNS};
                INSERT INTO t SELECT 2 * i + {number}, id, url, ms
                FROM ({drawn(rows // 2, rows)}) drawn (i, id, url, ms)""")
            shard.run("VACUUM (FREEZE, ANALYZE) t")
            shard.run("CHECKPOINT")
            coordinator.run(f"""
                CREATE SERVER s{number} FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
                  host '{shard.cluster.host}', dbname 'postgres', extensions 'sketch',
                  async_capable 'true', fetch_size '10000');
                CREATE USER MAPPING FOR CURRENT_USER SERVER s{number};
                CREATE FOREIGN TABLE t{number} PARTITION OF t FOR VALUES IN ({number})
                  SERVER s{number} OPTIONS (table_name 't')""")
        yield clusters


@contextmanager
def on_citus(rows: int) -> Iterator[list[Cluster]]:
    with citus_clusters(SERVER) as clusters:
        coordinator = Coordinator(clusters[0])
        coordinator.run(f"""CREATE UNLOGGED TABLE t {COLUMNS}; SELECT setseed(0.5);
            SELECT create_distributed_table('t', 'i'); INSERT INTO t {drawn(rows, rows)}""")
        coordinator.run("VACUUM (FREEZE, ANALYZE) t")
        for worker in clusters[1:]:
            Coordinator(worker).run("CHECKPOINT")
        yield clusters


def compared(workload: Workload, system: str, clusters: Sequence[Cluster]) -> list[Row]:
    coordinator, *shards = clusters
    session = Coordinator(coordinator)
    session.run("LOAD 'sketch'")

    def gain(work: str, select: str, grouping: str = "", *, has_target: bool = False) -> list[Row]:
        progress(f"  {system}: {work}")
        sql = f"SELECT sum(pg_column_size(s)) FROM (SELECT {select} FROM t {grouping}) s"
        both = [Query(session, sql), Query(session, sql, FETCH_ROWS)]
        ratio = Ratio(*race(both, workload.slow_repeats + 1))
        row = gain_row(f"{system}: {work}", ratio, 5 if has_target else None)
        sketches, rows = (bytes_sent(each, coordinator, shards) for each in both)
        share = 100 * sketches / rows
        sent = f"{share:.2g}% of the bytes ({size(sketches)} / {size(rows)})"
        return [
            row,
            Row("what its shards send", sent, at_most(share, 1, "%") if has_target else None),
        ]

    rows = [row for call in WITH_TARGETS for row in gain(f"`{call}`", call, has_target=True)]
    rows += gain(f"`bloom_add_agg(id, {workload.keys})`", f"bloom_add_agg(id, {workload.keys})")
    for each in [1000, 16]:
        grouping = f"GROUP BY i / {each}"
        rows += gain(f"`hll_count(id)` in groups of {each:,} rows", "hll_count(id)", grouping)
    return rows


def against_fetching(workload: Workload) -> Section:
    with behind_postgres_fdw(workload.rows) as clusters:
        rows = compared(workload, "postgres_fdw", clusters)
    if version := workload.server.versions.get("citus"):
        with on_citus(workload.rows) as clusters:
            rows += compared(workload, f"Citus {version}", clusters)
    return Section(
        "Shards",
        f"""The same query with `sketch.enable_pushdown` on and off. Two servers on this machine
        share {workload.rows:,} rows, and a third coordinates. Each row has a bigint of
        {workload.keys:,} values, a URL as in the main table, and a log-normal latency.
        postgres_fdw has a partition on each server, with `async_capable` and a `fetch_size` of
        10,000. Citus has its default of 32 shards. The bytes are all that the two servers write to
        their sockets.""",
        rows,
    )
