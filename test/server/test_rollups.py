"""The manual's rollups come out exact, whatever happens to their writers."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import manual
import psycopg
import pytest
from cluster import Cluster, Installation
from database import Database
from plans import Session

PAGE = "docs/rollups.md"
WRITERS, BATCHES = 4, 24
# Each batch has events of every day, so most are late, and any two batches meet in many rows.
BATCH = "id / 10 % 499 IN ({0}, {0} + 1) AND at < '2025-02-04'"
MONTHS = """SELECT date_trunc('month', {}), country, {}, topk_total({}), {}, {} FROM {}
    GROUP BY 1, 2 ORDER BY 1, 2"""
FROM_ROLLUPS = MONTHS.format(
    "period",
    "sum(views)",
    "topk_union_agg(pages)",
    "hll_union_agg(users)",
    "quantiles_union_agg(latencies)",
    "rollups WHERE grain <> 'hour'",
)
FROM_VIEWS = MONTHS.format(
    "at",
    "count(*)",
    "topk_add_agg(url)",
    "hll_add_agg(user_id, 10)",
    "quantiles_add_agg(ms)",
    "views",
)


def set_up(database):
    """Runs the page, and returns its statement for a batch, with a place for the condition."""
    examples = [each for each in manual.examples(PAGE) if each.section != "TimescaleDB"]
    for example in examples:
        example.check(database)
    (insert,) = (
        line
        for e in examples
        for line in e.code.splitlines()
        if line.startswith("INSERT INTO views")
    )
    database.run("CREATE TABLE chosen AS SELECT * FROM arriving WHERE id / 10 % 499 <= 30")
    return insert.replace("arriving", "chosen").replace("at >= '2025-01-29'", "{}")


def write_batches(database, insert, seed, after_each=lambda _: None):
    with database.connect() as connection:
        for done, batch in enumerate(random.Random(seed).sample(range(BATCHES), BATCHES)):
            connection.execute(insert.format(BATCH.format(batch)))
            after_each(done)


def test_writers_retries_housekeeping_and_a_crash():
    with Cluster(settings={"jit": "off", "max_parallel_workers_per_gather": 0}) as cluster:
        database = Database(cluster)
        database.load_sample()
        insert = set_up(database)

        def until_the_crash(seed):
            with suppress(psycopg.OperationalError):
                write_batches(
                    database, insert, seed, lambda done: (seed, done) == (0, 3) and cluster.kill()
                )

        def keep_house(done):
            if done % 8 == 1:
                database.run("CALL tidy('2025-02-01', '2025-01-20')")
            elif done == 4:
                database.run("CALL rebuild('2025-01-01')")

        with ThreadPoolExecutor(WRITERS) as pool:
            list(pool.map(until_the_crash, range(WRITERS)))
            cluster.start()
            database.reconnect()
            assert database.rows(FROM_ROLLUPS) == database.rows(FROM_VIEWS)
            # Every writer now sends every batch again.
            jobs = [
                pool.submit(write_batches, database, insert, seed) for seed in range(1, WRITERS)
            ]
            write_batches(database, insert, 0, keep_house)
            for job in jobs:
                job.result()

        assert "deadlock" not in cluster.log.read_text()
        assert database.rows(FROM_ROLLUPS) == database.rows(FROM_VIEWS)
        assert database.value(
            "SELECT count(*) FROM views WHERE at < '2025-01-29'"
        ) == database.value(
            f"SELECT count(*) FROM chosen WHERE at < '2025-01-29' AND id / 10 % 499 <= {BATCHES}"
        )


def test_the_readmes_upsert_does_not_deadlock(sample):
    (example,) = (each for each in manual.examples("README.md") if "ON CONFLICT" in each.code)
    create, upsert, *_ = example.code.split(";")
    sample.run(
        f"{create}; CREATE TABLE some_events AS SELECT * FROM events WHERE user_id % 200 = 0"
    )

    def send(writer):
        # Each batch meets its days in another order.
        source = f"(SELECT * FROM some_events ORDER BY md5(at || '{writer}') LIMIT 300) batch"
        with sample.connect() as connection:
            connection.execute("SET enable_sort = off")
            for _ in range(25):
                connection.execute(upsert.replace("FROM events", f"FROM {source}"))

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(send, range(WRITERS)))
    assert sample.value("SELECT sum(quantiles_total(sizes)) FROM daily") == WRITERS * 25 * 300


@pytest.mark.skipif(
    not Installation.current().has_extension("timescaledb"), reason="TimescaleDB is not installed"
)
def test_continuous_aggregates():
    settings = {"shared_preload_libraries": "timescaledb", "timescaledb.max_background_workers": 0}
    with Cluster(settings=settings) as cluster:
        database = Database(cluster, extensions=["timescaledb", "sketch"])
        database.load_sample()
        for example in manual.examples(PAGE, "TimescaleDB"):
            example.check(database)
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
