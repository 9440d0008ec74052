"""Memory stays bounded, and running out of it or of time is an ordinary error."""

import os

import pytest
from calls import scalar_calls
from cluster import Cluster
from database import Database
from memory import LOAD_LIBRARY, peak_growth
from psycopg import errors
from sketch_types import TYPES, aggregate, one_of_each

# A leak of the smallest chunk on every call still exceeds FLAT.
CALLS = int(os.environ.get("CALLS", "100000"))
MB = 2**20
FLAT = 1 * MB


def test_memory_is_flat_over_many_calls_of_each_function(db):
    def repeated(call, values, count):
        # Columns, so that the planner can't fold the call.
        names = [f"a{i}" for i in range(len(values))]
        source = ", ".join([*values, f"generate_series(1, {count})"])
        return f"""SELECT count(result) FROM (
            SELECT {call.format(*names)} AS result
            FROM (SELECT {source} OFFSET 0) source ({", ".join([*names, "i"])}) OFFSET 0) calls"""

    growth = {
        f"{call} {values}": peak_growth(
            db.connect(), repeated(call, values, CALLS), repeated(call, values, 9)
        )
        for call, values in scalar_calls(db)
    }
    assert len(growth) > 70
    assert {call: grown for call, grown in growth.items() if grown > FLAT} == {}


@pytest.mark.parametrize("kind", TYPES)
def test_a_million_small_groups_stay_near_work_mem(db, kind):
    settings = "SET work_mem = '16MB'; SET hash_mem_multiplier = 1; SET enable_sort = off"
    db.run("CREATE TABLE items AS SELECT i / 2 AS key, i FROM generate_series(0, 1999999) i")
    db.run(f"ANALYZE items; {settings}")
    query = f"SELECT count(s) FROM (SELECT {aggregate(kind, 'i', 1e7)} s FROM items GROUP BY key) g"
    assert "HashAggregate" in db.plan(query)
    assert peak_growth(db.connect(), query, f"{settings}; {LOAD_LIBRARY}") < 2 * 16 * MB


@pytest.fixture(scope="module")
def interleaved(cluster):
    """3,000 groups of 700 items. The planner takes `i % 3000` to have as many values as `i`."""
    database = Database(cluster)
    database.run("""CREATE TABLE items AS SELECT i % 3000 AS key, i
                    FROM generate_series(1, 2100000) i;
                    ANALYZE items""")
    return database


@pytest.mark.parametrize("key", ["key", "i % 3000", "GROUPING SETS (key, ())"])
@pytest.mark.parametrize(
    "call",
    [
        "hll_count(i)",
        "cms_add_agg(i)",
        "topk_add_agg(i)",
        "bloom_add_agg(i, 3e6)",
        "sample_add_agg(i)",
    ],
)
def test_groups_that_all_grow_stay_near_work_mem(interleaved, call, key):
    """Each query is the first of its connection, so the library is not loaded beforehand."""
    query = f"SELECT count(s) FROM (SELECT {call} AS s FROM items GROUP BY {key}) g"
    settings = "SET enable_sort = off; SET hash_mem_multiplier = 1"
    interleaved.run(settings)
    assert "Hash Key" in interleaved.plan(query) or "HashAggregate" in interleaved.plan(query)
    assert peak_growth(interleaved.connect(), query, settings) < 32 * MB


@pytest.mark.parametrize("aggregate", ["hll_count", "hll_union_agg"])
def test_groups_of_stored_sketches_stay_near_work_mem(db, aggregate):
    db.run("""CREATE TABLE parts AS
              SELECT i % 5000 AS key,
                hll_add_all(NULL, ARRAY(SELECT generate_series(60 * i, 60 * i + 59))) AS s
              FROM generate_series(1, 50000) i;
              ANALYZE parts""")
    query = f"SELECT count(s) FROM (SELECT {aggregate}(s) AS s FROM parts GROUP BY key) g"
    settings = "SET enable_sort = off; SET hash_mem_multiplier = 1"
    db.run(settings)
    assert "HashAggregate" in db.plan(query)
    assert peak_growth(db.connect(), query, settings) < 32 * MB


@pytest.mark.parametrize("frame", ["1000 PRECEDING", "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"])
@pytest.mark.parametrize("kind", TYPES)
def test_a_wide_frame_keeps_no_full_sketch_for_each_row(db, kind, frame):
    build = "hll_add_agg(i, 17)" if kind == "hll" else aggregate(kind, "i", 1e6)
    db.run(f"""CREATE TABLE parts AS
               SELECT i / 10 AS n, {build} AS s FROM generate_series(0, 12999) i GROUP BY 1""")
    union = f"{kind}_union_agg(s) OVER (ORDER BY n ROWS {frame})"
    query = f"SELECT count(s) FROM (SELECT {union} AS s FROM parts) frames"
    assert peak_growth(db.connect(), query) < 32 * MB


def pages_read(database, query):
    (result,) = database.value(f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {query}")
    return result["Plan"]["Shared Hit Blocks"] + result["Plan"]["Shared Read Blocks"]


@pytest.mark.parametrize("probe", ["cms_frequency(s, i)", "(cms_bounds(s, i)).estimate"])
def test_a_cycle_through_many_sketches_fetches_each_only_a_few_times(db, probe):
    db.run("""CREATE TABLE sketches AS SELECT n, cms_add_agg(i + n) AS s
              FROM generate_series(1, 450) n, generate_series(1, 1000) i GROUP BY n""")
    query = f"""SELECT sum(found) FROM generate_series(1, {{}}) i,
                  LATERAL (SELECT {probe} AS found FROM sketches OFFSET 0) probed"""
    assert pages_read(db, query.format(100)) < 2 * pages_read(db, query.format(5))


def test_a_full_cache_still_serves_a_sketch_that_is_probed_many_times_in_a_row(db):
    """The sketches take 100 MB together. Each item is in just one of them."""
    db.run("""CREATE TABLE sketches AS
              SELECT n, bloom_add_agg(100 * i + n, 90000, 1e-9) AS s
              FROM generate_series(0, 1) n, generate_series(1, 50000) i GROUP BY n;
              INSERT INTO sketches SELECT sketches.* FROM sketches, generate_series(2, 100)""")
    query = """SELECT bool_and(found) FROM sketches, LATERAL (
                 SELECT bloom_contains(s, i) = (i % 100 = n) AS found
                 FROM generate_series(100, {}) i OFFSET 0) probed"""
    assert db.value(query.format(2000))
    assert pages_read(db, query.format(2000)) < 2 * pages_read(db, query.format(200))


@pytest.mark.parametrize(
    ("sketch", "is_fixed"),
    [
        ("(SELECT bloom_add_agg(n) FROM numbers)", True),
        ("(SELECT bloom_add_agg(n) FROM numbers)::kept", True),
        ("(SELECT s FROM built)", True),
        ("(SELECT bloom_add_agg(n) FROM numbers WHERE n <= turn)", False),
        ("(SELECT s FROM built WHERE turn > 0)", False),
        ("(SELECT bloom_add_agg(n) FROM numbers WHERE n <= i)", False),
    ],
)
def test_only_a_subquery_that_runs_once_is_taken_as_fixed(db, sketch, is_fixed):
    """A filter in memory is copied into the cache's own context only if it is fixed."""
    db.run("CREATE TABLE numbers AS SELECT generate_series(1, 9) AS n; CREATE DOMAIN kept AS bloom")
    db.run("SET sketch.enable_batch_scan = off")
    probes = f"SELECT bool_and(bloom_contains({sketch}, i / i)) FROM generate_series(1, 9) i"
    query = f"""
        WITH built AS MATERIALIZED (SELECT bloom_add_agg(n) AS s FROM numbers)
        SELECT found,
          EXISTS (SELECT FROM pg_backend_memory_contexts WHERE name = 'sketch' AND found)
        FROM generate_series(1, 2) turn, LATERAL (SELECT ({probes}) AS found OFFSET 0) probed"""
    assert db.rows(query) == [(True, is_fixed)] * 2


@pytest.mark.parametrize("kind", TYPES)
def test_a_cancel_within_a_call_keeps_its_code(db, kind):
    """How soon it comes is in the benchmark."""
    db.run(f"CREATE TABLE kept AS SELECT {aggregate(kind, 0.5, 1e6)} AS s")
    db.run("CREATE TABLE many AS SELECT array_agg(i / 7.0) AS items FROM generate_series(1, 1e5) i")
    before = db.value("SELECT s::bytea FROM kept")
    with pytest.raises(errors.QueryCanceled), db.connection.transaction():
        db.run("SET LOCAL statement_timeout = 100")
        db.run(f"""DO $$ BEGIN LOOP
                     UPDATE kept SET s = {kind}_add_all(s, (TABLE many));
                   END LOOP; END $$""")
    assert db.value("SELECT s::bytea FROM kept") == before


@pytest.fixture(scope="module")
def capped():
    """A server whose processes may each allocate 100 MB."""
    with Cluster(settings={"jit": "off"}, wrapper=["prlimit", f"--data={100 * MB}"]) as cluster:
        yield Database(cluster)


@pytest.mark.parametrize(
    "call",
    [
        "bloom_add_agg(i, 2e8)",
        "cuckoo_add_agg(i, 1.9e8)",
        "cms_add_agg(i, 1e-6)",
        "topk_add_agg(i, 100000)",
    ],
)
def test_a_failed_allocation_is_an_ordinary_error(capped, call):
    with pytest.raises(errors.OutOfMemory, match="A sketch failed on a request"):
        capped.run(f"SELECT {call} FROM (SELECT generate_series(1, 20000000) AS i) series")
    assert capped.value(f"SELECT #hll FROM (SELECT {one_of_each(1)}) sketches") == 1


@pytest.mark.parametrize(
    ("kind", "empty", "body"),
    [
        ("hll", "hll_empty(21)", "00 ff ff 0f"),
        ("bloom", "bloom_empty(2e8)", "01"),
        ("bloom", "bloom_empty(2e8)", "00 ff ff ff 03"),
        ("cuckoo", "cuckoo_empty(1.9e8)", "01 ff ff ff 3f ff ff ff 3f 00 00"),
        ("cms", "cms_empty(1e-6)", "01 00 01"),
        ("topk", "topk_empty(100000)", "00 01 00 ff ff 3f"),
    ],
)
def test_a_small_value_that_claims_a_huge_size_is_refused(capped, kind, empty, body):
    header = bytearray(capped.value(f"SELECT {empty}::bytea"))
    header[2] = 1  # The family of numbers.
    with pytest.raises(errors.InvalidBinaryRepresentation):
        capped.run(f"SELECT %s::bytea::{kind}", [header + bytes.fromhex(body) + bytes(100)])
