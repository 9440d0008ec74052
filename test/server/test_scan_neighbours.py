"""The batched scan beside other extensions' planners, whichever library loads first."""

from contextlib import contextmanager

import pytest
from cluster import Cluster, Installation
from database import Database
from indexed import BY_DAY, COLUMNS, EVERYTHING, WHOLE, IndexSession, insert, make_index
from plans import Session, outcome_of
from scan_generator import SEEDS, Generator

# TimescaleDB's planner loads at a session's first query. Citus refuses to load after any other.
LOADING = {
    "timescaledb, then sketch": {"shared_preload_libraries": "timescaledb"},
    "sketch, then timescaledb": {
        "shared_preload_libraries": "timescaledb",
        "session_preload_libraries": "sketch",
    },
    "citus, then sketch": {"shared_preload_libraries": "citus"},
    "citus and sketch at the start": {"shared_preload_libraries": "citus, sketch"},
}
QUIET = {
    "timescaledb": {"timescaledb.max_background_workers": 0, "autovacuum": "off"},
    "citus": {
        "citus.enable_statistics_collection": "off",
        "citus.shard_count": 3,
        "citus.propagate_set_commands": "local",
    },
}
HYPERTABLE = """SELECT create_hypertable('t', 'i', chunk_time_interval => 800, migrate_data => true,
                                         create_default_indexes => false)"""
COMPRESSED = f"""{HYPERTABLE}; ALTER TABLE t SET (timescaledb.compress);
                 SELECT compress_chunk(c) FROM (SELECT show_chunks('t') AS c LIMIT 2) oldest;
                 INSERT INTO t SELECT * FROM plain.t WHERE i < 99;
                 INSERT INTO plain.t SELECT * FROM plain.t WHERE i < 99"""
COLUMNAR = """CREATE EXTENSION IF NOT EXISTS citus_columnar; DROP TABLE t;
              CREATE TABLE t USING columnar AS TABLE plain.t"""
TABLES = {
    "timescaledb": [HYPERTABLE, COMPRESSED, HYPERTABLE],
    "citus": [
        "SELECT create_distributed_table('t', 'i')",
        "SELECT create_reference_table('t')",
        COLUMNAR,
    ],
}


@contextmanager
def cluster_with(order):
    neighbour = "citus" if "citus" in order else "timescaledb"
    if not Installation.current().has_extension(neighbour):
        pytest.skip(f"{neighbour} is not installed")
    cluster = Cluster(settings={"jit": "off"} | LOADING[order] | QUIET[neighbour])
    if neighbour == "citus":
        cluster.configure({"citus.local_hostname": cluster.host})
    with cluster:
        yield cluster, neighbour


@pytest.fixture(scope="module", params=LOADING)
def neighbourhood(request):
    with cluster_with(request.param) as found:
        yield found


@pytest.fixture(scope="module", params=[order for order in LOADING if "timescaledb" in order])
def timescale(request):
    with cluster_with(request.param) as (cluster, neighbour):
        database = Database(cluster, extensions=[neighbour, "sketch"])
        database.run("""
            CREATE TABLE plain AS
              SELECT timestamptz '2025-01-01' + i % 3 * interval '2 days' AS at, i % 200 AS u,
                'page ' || i % 2 AS url FROM generate_series(1, 9000) i;
            CREATE TABLE hyper (LIKE plain);
            SELECT create_hypertable('hyper', 'at', chunk_time_interval => interval '1 day');
            INSERT INTO hyper TABLE plain; ANALYZE""")
        session = Session(database)
        session.cluster = cluster
        yield session


def outcome(database, settings, query):
    """Citus hands a transaction's local settings on to its shards."""
    database.run(f"BEGIN; {settings}")
    try:
        return outcome_of(database, query)
    finally:
        database.run("ROLLBACK")


@pytest.mark.parametrize("seed", SEEDS)
def test_their_tables_answer_as_a_plain_one(neighbourhood, seed):
    cluster, neighbour = neighbourhood
    database = Database(cluster, extensions=[neighbour, "sketch"])
    generator = Generator(seed, may_partition=False)
    for statement in generator.statements():
        database.run(statement)
    database.run("CREATE SCHEMA plain; CREATE TABLE plain.t AS TABLE t")
    conversion = TABLES[neighbour][seed % 3]
    database.run(conversion)
    database.run("ANALYZE t")
    database.connection.prepare_threshold = None
    answered = batched = 0
    for _ in range(40):
        settings, query = generator.settings().replace("SET ", "SET LOCAL "), generator.query()
        off = f"{settings}; SET LOCAL sketch.enable_batch_scan = off"
        expected = outcome(database, f"{off}; SET LOCAL search_path = plain, public", query)
        found = outcome(database, settings, query)
        if isinstance(found, tuple):
            # The other extension may refuse a query, but not because of the node.
            assert found == outcome(database, off, query), query
        else:
            assert found == expected, query
            answered += 1
            batched += "SketchScan" in str(outcome(database, settings, f"EXPLAIN {query}"))
    assert answered >= 10
    assert batched > 0 or conversion in (COMPRESSED, COLUMNAR)


@pytest.mark.parametrize("table", ["plain", "hyper"])
def test_gaps_are_filled(timescale, table):
    rows = timescale.compare(
        f"""SELECT time_bucket_gapfill('1 day', at, start => '2025-01-01', finish => '2025-01-06'),
              locf(hll_count(u))
            FROM {table} GROUP BY 1""",
        must_run=False,
    )
    assert [users for _, users in rows] == [200] * 5


def test_no_chunk_is_aggregated_twice(timescale):
    query = "SELECT url, hll_count(url), count(*) FROM hyper GROUP BY 1"
    assert timescale.compare(query, must_run=False) == [("page 0", 1, 4500), ("page 1", 1, 4500)]
    assert timescale.compare("SELECT hll_count(u) FROM hyper", must_run=False) == [(200,)]


def test_chunks_have_a_sketch_index(timescale):
    db = Database(timescale.cluster, extensions=["timescaledb", "sketch"])
    db.run(f"""CREATE TABLE events ({COLUMNS});
               SELECT create_hypertable('events', 'at', chunk_time_interval => interval '1 day')""")
    db.run(insert(1, 15000))
    make_index(db)
    db.run(insert(15001, 40000))
    db.run("VACUUM ANALYZE events")
    db.run(f"DELETE FROM events WHERE id = 20000; {insert(1, 9)}")
    session = IndexSession(db)
    for query in [
        WHOLE,
        BY_DAY,
        f"SELECT time_bucket('6 hours', at), {EVERYTHING} FROM events GROUP BY 1 ORDER BY 1",
        f"SELECT {EVERYTHING} FROM events GROUP BY time_bucket('1 day', at, 'Europe/Berlin')",
        f"{WHOLE} WHERE at > now() - (now() - timestamptz '2025-10-25 05:43+00')",
    ]:
        session.agree(query, at_least=0.7)
    db.run("""ALTER TABLE events SET (timescaledb.compress);
              SELECT compress_chunk(c) FROM (SELECT show_chunks('events') AS c LIMIT 2) oldest""")
    db.run(insert(1, 3000))
    db.run("VACUUM ANALYZE events")
    session.agree(WHOLE, at_least=0)
    session.agree(f"{WHOLE} WHERE at >= '2025-10-27'", at_least=0.7)
