"""The manual's rollups come out exact, whatever happens to their writers."""

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import manual
import psycopg
import pytest
from cluster import Cluster, Installation
from database import Database
from indexed import IndexSession, coverage
from plans import Session
from psycopg import errors

PAGE = "docs/rollups.md"
WRITERS, BATCHES = 4, 24
ZONES = ["UTC", "Asia/Kathmandu", "America/St_Johns", "Pacific/Chatham"]
# These hours have the zones' midnights. Each batch has events of every day, so most are late, and
# any two batches meet in many rows.
CHOSEN = f"""CREATE TABLE chosen AS SELECT *, user_id / 12 % {BATCHES} AS batch FROM arriving
    WHERE extract(hour FROM at AT TIME ZONE 'UTC') IN (3, 10, 18) AND user_id % 3 = 0"""
BATCH = "(SELECT at, country, user_id, url, ms FROM chosen WHERE batch = {}) arriving"
EXACT = """SELECT (at AT TIME ZONE '{}')::date, country, count(*), hll_add_agg(user_id),
    count(url), quantiles_add_agg(ms) FROM {} GROUP BY 1, 2 ORDER BY 1, 2"""
BY_DAY = """SELECT day, country, hits, users, topk_total(pages), latencies
    FROM by_day('2024-12-01', '2025-04-01', '{}') ORDER BY 1, 2"""
TOTALS = """SELECT (period AT TIME ZONE '{}')::date, country, sum(hits), hll_union_agg(users),
    topk_total(topk_union_agg(pages)), quantiles_union_agg(latencies)
    FROM totals GROUP BY 1, 2 ORDER BY 1, 2"""
LATE = "'2025-01-05 12:00Z', NULL, -1, 'late', 1"


def statement(pattern):
    (found,) = re.findall(pattern, manual.read(PAGE), re.DOTALL)
    return found


def sender_to(table):
    """The page's statement for a batch, with places for its number."""
    sql = statement(rf"WITH is_new [^\n]*\nINSERT INTO {table} .*?;")
    named = re.sub(r"VALUES \('\w+'\)", f"VALUES ('{table} {{0}}')", sql)
    return named.replace("FROM arriving", f"FROM {BATCH.format('{0}')}")


def set_up(database):
    """Makes the page's objects, with no rows in them and nothing sealed."""
    database.load_sample()
    database.run("ALTER TABLE events RENAME TO all_events; CREATE TABLE events (LIKE all_events)")
    for example in manual.examples(PAGE):
        if "WITH moved" not in example.code:
            database.script(example.code.replace("CALL seal('views_2025_01');", ""))
    database.run(f"INSERT INTO events TABLE all_events; {CHOSEN}")


@pytest.fixture
def loaded(db):
    set_up(db)
    db.run("INSERT INTO views SELECT at, country, user_id, url, ms FROM chosen")
    return db


def assert_is_exact(database, rollup, rows="chosen"):
    for zone in ZONES:
        exact = database.rows(EXACT.format(zone, rows))
        assert database.rows(rollup.format(zone)) == exact != []


def wait_for_a_lock(database):
    deadline = time.monotonic() + 30
    while not database.value("SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)"):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def write_batches(database, seed, after_each=lambda _: None):
    senders = [sender_to("views"), sender_to("totals")]
    with database.connect() as connection:
        connection.execute(f"SET TimeZone = '{ZONES[seed]}'")
        for done, batch in enumerate(random.Random(seed).sample(range(BATCHES), BATCHES)):
            for sender in senders:
                connection.execute(sender.format(batch))
            after_each(done)


def test_writers_retries_seals_and_a_crash():
    with Cluster(settings={"jit": "off"}) as cluster:
        database = Database(cluster)
        set_up(database)
        seal_late_rows = statement(r"WITH moved .*?;")

        def crash_within_a_seal(done):
            if done == 2:
                database.run("BEGIN; CALL seal('views_2025_01')")
                cluster.kill()

        def until_the_crash(seed):
            with suppress(psycopg.OperationalError):
                write_batches(database, seed, crash_within_a_seal if seed == 0 else lambda _: None)

        def seal_as_they_write(done):
            if done == 0:
                database.run("VACUUM views")
                database.run("CALL seal('views_2025_01')")
            elif done % 4 == 0:
                database.run(seal_late_rows)

        def stored(table):
            return f"(SELECT * FROM chosen WHERE '{table} ' || batch IN (TABLE batches)) stored"

        with ThreadPoolExecutor(WRITERS) as pool:
            list(pool.map(until_the_crash, range(WRITERS)))
            cluster.start()
            database.reconnect()
            assert_is_exact(database, BY_DAY, stored("views"))
            assert_is_exact(database, TOTALS, stored("totals"))
            # Every writer now sends every batch again.
            jobs = [pool.submit(write_batches, database, seed) for seed in range(1, WRITERS)]
            write_batches(database, 0, seal_as_they_write)
            for job in jobs:
                job.result()

        assert "deadlock" not in cluster.log.read_text()
        assert_is_exact(database, BY_DAY)
        assert_is_exact(database, TOTALS)
        rows, periods = database.row(
            "SELECT count(*), count(DISTINCT (period, country)) FROM totals"
        )
        assert rows == periods


def test_only_a_partition_is_sealed_and_only_once(loaded):
    with loaded.connect() as other, ThreadPoolExecutor(1) as pool:
        with other.transaction():
            other.execute("CALL seal('views_2025_01')")
            second = pool.submit(loaded.connect().execute, "CALL seal('views_2025_01')")
            wait_for_a_lock(loaded)
        with pytest.raises(errors.RaiseException, match="is not a partition of views"):
            second.result()
    with pytest.raises(errors.UndefinedTable):
        loaded.run("CALL seal('views_2025_01')")
    with pytest.raises(errors.RaiseException, match="views is not a partition"):
        loaded.run("CALL seal('views')")
    assert_is_exact(loaded, BY_DAY)


@pytest.mark.parametrize("table", ["views", "views_2025_01"])
def test_a_seal_has_the_rows_that_it_waited_for(loaded, table):
    with loaded.connect() as writer, ThreadPoolExecutor(1) as pool:
        # Only a session's first row for a partition takes a lock on its parent.
        writer.execute(f"BEGIN; INSERT INTO {table} VALUES ({LATE}); ROLLBACK")
        with writer.transaction():
            writer.execute(
                f"INSERT INTO {table} VALUES ({LATE}); INSERT INTO chosen VALUES ({LATE})"
            )
            seal = pool.submit(loaded.connect().execute, "CALL seal('views_2025_01')")
            wait_for_a_lock(loaded)
        seal.result()
    assert_is_exact(loaded, BY_DAY)


def test_a_reader_that_waited_for_a_seal_has_its_sketches(loaded):
    with loaded.connect() as sealer, ThreadPoolExecutor(1) as pool:
        with sealer.transaction():
            sealer.execute("CALL seal('views_2025_01')")
            reading = pool.submit(Session(loaded).rows, BY_DAY.format("UTC"))
            wait_for_a_lock(loaded)
        assert reading.result() == loaded.rows(EXACT.format("UTC", "chosen"))


def test_an_old_snapshot_neither_seals_nor_reads_a_gap(loaded):
    with loaded.connect() as old:
        old.execute("SET default_transaction_isolation = 'repeatable read'")
        with pytest.raises(errors.RaiseException, match="READ COMMITTED"):
            old.execute("CALL seal('views_2025_01')")
        old.execute("BEGIN; SELECT 1")
        loaded.run("CALL seal('views_2025_01')")
        with pytest.raises(errors.SerializationFailure):
            old.execute(BY_DAY.format("UTC"))
        old.execute("ROLLBACK")
        exact = loaded.rows(EXACT.format("UTC", "chosen"))
        assert old.execute(BY_DAY.format("UTC")).fetchall() == exact


def test_a_seal_refuses_to_drop_rows_that_a_policy_hides(loaded):
    role = f"{loaded.name}_sealer"
    loaded.run(f"""CREATE ROLE {role}; GRANT ALL ON history TO {role};
        ALTER TABLE views OWNER TO {role}; ALTER TABLE views_2025_01 OWNER TO {role},
          ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; SET ROLE {role}""")
    with pytest.raises(errors.InsufficientPrivilege, match="row-level security"):
        loaded.run("CALL seal('views_2025_01')")


@pytest.mark.parametrize("is_sealed", [False, True])
def test_a_midnight_that_comes_twice(loaded, is_sealed):
    loaded.run("""INSERT INTO views (at)
        SELECT generate_series(timestamptz '2025-10-24 00:00Z', '2025-10-28 00:00Z', '1 minute')""")
    if is_sealed:
        loaded.run(statement(r"WITH moved .*?;"))
    for day, hours in [(25, 24), (26, 25)]:
        days = f"by_day('2025-10-{day}', '2025-10-{day + 1}', 'Atlantic/Azores')"
        assert loaded.column(f"SELECT hits FROM {days}") == [60 * hours]


def test_a_dump_that_meets_a_seal_is_whole_or_fails(loaded):
    loaded.run(f"INSERT INTO chosen VALUES ({LATE})")
    with loaded.connect() as sealer, ThreadPoolExecutor(1) as pool:
        with sealer.transaction():
            sealer.execute("CALL seal('views_2025_01')")
            dumping = pool.submit(loaded.program, "pg_dump")
            wait_for_a_lock(loaded)
        with pytest.raises(AssertionError, match=r"views_2025_01.* does not exist"):
            dumping.result()
        loaded.run(f"INSERT INTO views VALUES ({LATE})")
        with sealer.transaction():
            sealer.execute(f"LOCK views; {statement(r'WITH moved .*?;')}")
            dumping = pool.submit(loaded.program, "pg_dump")
            wait_for_a_lock(loaded)
        restored = Database(loaded.cluster, extensions=())
        restored.script(dumping.result())
    assert_is_exact(restored, BY_DAY)


def test_an_erasure_leaves_the_index_at_once_and_keeps_history(loaded):
    loaded.run("VACUUM ANALYZE views")
    loaded.run("CALL seal('views_2025_01')")
    assert coverage(loaded, "views_2025_02_at_country_user_id_url_ms_idx") > 0.9
    erased = "user_id = 0 AND at >= '2025-02-01 00:00Z'"
    assert loaded.rows(f"DELETE FROM chosen WHERE {erased} RETURNING 1")
    loaded.run("DELETE FROM views WHERE user_id = 0")
    assert_is_exact(loaded, BY_DAY)


def test_the_index_serves_the_function_and_the_seal(loaded):
    loaded.run("INSERT INTO views SELECT arriving.* FROM arriving, generate_series(1, 2)")
    loaded.run("VACUUM ANALYZE views")
    session = IndexSession(loaded, "SET auto_explain.log_nested_statements = on")
    plans = []
    session.connection.add_notice_handler(lambda _: plans.append(session.share_summarized))
    for sql in [BY_DAY.format("Asia/Kathmandu"), "CALL seal('views_2025_01')"]:
        plans.clear()
        session.run(sql)
        assert max(plans) > 0.95, sql


CONTINUOUS_AGGREGATES = """
    CREATE TABLE hits (LIKE events);
    SELECT FROM create_hypertable('hits', 'at');
    INSERT INTO hits TABLE events;
    CREATE MATERIALIZED VIEW hourly WITH (timescaledb.continuous) AS
    SELECT time_bucket('1 hour', at) AS hour, hll_add_agg(user_id) AS users,
      topk_add_agg(url) AS pages, quantiles_add_agg(bytes) AS sizes
    FROM hits GROUP BY 1;
    CREATE MATERIALIZED VIEW daily WITH (timescaledb.continuous) AS
    SELECT time_bucket('1 day', hour) AS day, hll_union_agg(users) AS users,
      topk_union_agg(pages) AS pages, quantiles_union_agg(sizes) AS sizes
    FROM hourly GROUP BY 1;
    ALTER MATERIALIZED VIEW hourly SET (timescaledb.compress);
    SELECT compress_chunk(chunk) FROM show_chunks('hourly') chunk"""


@pytest.mark.skipif(
    not Installation.current().has_extension("timescaledb"), reason="TimescaleDB is not installed"
)
def test_continuous_aggregates():
    settings = {"shared_preload_libraries": "timescaledb", "timescaledb.max_background_workers": 0}
    with Cluster(settings=settings) as cluster:
        database = Database(cluster, extensions=["timescaledb", "sketch"])
        database.load_sample()
        database.script(CONTINUOUS_AGGREGATES)
        database.run("INSERT INTO hits VALUES ('2025-01-02 03:04', -1, 'late', NULL, 1)")
        database.run("DELETE FROM hits WHERE user_id = 7")
        for view in ("hourly", "daily"):
            database.run(f"CALL refresh_continuous_aggregate('{view}', NULL, NULL)")
        exact = """SELECT time_bucket('1 day', at),
                     hll_add_agg(user_id), quantiles_add_agg(bytes), count(*)
                   FROM hits GROUP BY 1"""
        kept = "SELECT day, users, sizes, topk_total(pages) FROM daily"
        session = Session(database)
        assert session.outcome(kept) == session.compare(exact, must_run=False)
        # Rows in compressed chunks are not in the chunk's own heap.
        database.run("ALTER TABLE hits SET (timescaledb.compress)")
        database.run(
            "SELECT compress_chunk(c) FROM (SELECT show_chunks('hits') AS c LIMIT 3) oldest"
        )
        assert session.outcome(kept) == session.compare(exact, must_run=False)
