"""A Citus coordinator with two workers."""

import re

import manual
import pytest
from psycopg import errors
from sharded import BUILDS, ROWS, TENANTS, CitusSession, citus_nodes
from sketch_types import TYPES, one_of_each

IDS = 4999
APPROXIMATE = ["sketch.approximate_count_distinct", "sketch.approximate_percentiles"]
MEDIAN = "percentile_cont(0.5) WITHIN GROUP (ORDER BY id)"
EACH = one_of_each("id % 150")


@pytest.fixture(scope="module")
def nodes():
    with citus_nodes() as started:
        started[0].run("CREATE EXTENSION citext")
        yield started


@pytest.fixture
def session(nodes):
    session = CitusSession(nodes[0])
    with session.connection:
        yield session


def test_the_manuals_examples_send_only_sketches(nodes, session):
    nodes[0].load_sample()
    setup, query = manual.examples("docs/distributed.md", "Citus")
    expected = session.rows(query.code)
    setup.check(nodes[0])
    query.check(nodes[0])
    assert session.rows(query.code) == expected
    assert len(session.sent) == 32
    assert all("'hll_add_agg'::public.needs_sketch_3" in each for each in session.sent)


def test_a_colocated_rollup_is_filled_on_the_workers(session):
    select = f"SELECT tenant, kind, {EACH} FROM t GROUP BY 1, 2"
    session.run("""CREATE TABLE rollup (LIKE stored);
                   SELECT create_distributed_table('rollup', 'tenant', colocate_with => 't')""")
    session.run(f"INSERT INTO rollup {select}")
    assert len(session.sent) == 4
    assert all(each.startswith("INSERT INTO") for each in session.sent)
    assert session.outcome("TABLE rollup") == session.on_one_server("TABLE stored")


@pytest.mark.parametrize("key", ["kind", "hll_count(url)"])
def test_a_rollup_that_is_distributed_otherwise_is_filled_from_sketches(session, key):
    select = f"SELECT {key} AS key, {EACH} FROM t GROUP BY kind"
    session.run(f"""DROP TABLE IF EXISTS other; CREATE TABLE other AS {select} WITH NO DATA;
                    SELECT create_distributed_table('other', 'key', colocate_with => 'none')""")
    session.run(f"INSERT INTO other {select}")
    assert session.sent
    assert all(BUILDS.search(each) for each in session.sent)
    assert session.outcome("TABLE other") == session.on_one_server(select)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT hll_count((id, url)), hll_count(id::text), hll_count('a') FROM t WHERE at < now()",
        "SELECT at::date, hll_count(id), stddev(kind)::numeric(9, 6) FROM t GROUP BY 1",
        "SELECT hll_count(id), count(DISTINCT kind), count(DISTINCT tenant) FROM t",
        "SELECT hll_count(id), hll_count(s.hll) FROM t JOIN stored s USING (tenant, kind)",
        "SELECT hll_count(id) FROM t WHERE tenant = 3",
    ],
)
def test_workers_also_build_the_sketches_of(session, query):
    if "stddev" in query and session.value("SELECT current_setting('citus.version')") < "15":
        query = query.replace("stddev", "avg")
    assert session.agree(query)


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT {EACH}, hll_count(id), length(string_agg(url, '' ORDER BY at)) FROM t",
        "SELECT topk_weighted_agg(url, id), hll_redis_agg(id), mode() WITHIN GROUP (ORDER BY id)"
        " FROM t WHERE id < 0",
        "SELECT hll_count(id), max(ARRAY[id, kind]) FROM t",
        "SELECT hll_count(id), sum(ms ORDER BY at) FROM t",
        "SELECT hll_count(id), cardinality(array_agg((id, kind))) FROM t WHERE id < 5",
        "WITH w AS (SELECT kind + 1 AS k, id FROM t) SELECT hll_count(id) / k FROM w GROUP BY k",
        "SELECT hll_count(id), max(url::citext) FROM t",
        "SELECT sum(hll_count(id) + kind % 2) OVER () FROM t GROUP BY kind % 2",
        "SELECT kind, sum(hll_count(DISTINCT id)) OVER (), count(*) OVER () FROM t GROUP BY 1",
        "SELECT hll_count(id), count(DISTINCT url) FILTER (WHERE kind < (SELECT 2)) FROM t",
        "SELECT upper(url) || hll_count(id) FROM t GROUP BY upper(url)",
        "SELECT 1 FROM t GROUP BY kind + 1 HAVING hll_count(url) > 8 * (kind + 1)",
    ],
)
def test_rows_are_gathered_for(session, query):
    assert session.agree(query, sends_sketches=False)


def test_a_worker_batches_its_rows_and_uses_its_index(session):
    query = "EXPLAIN (ANALYZE, VERBOSE) SELECT hll_count(id), topk_add_agg(url), count(*) FROM t"
    assert "(SketchScan) on public.t_" in "".join(session.column(query))
    session.run("CREATE INDEX kept ON t USING sketch (kind, id hll_ops, url topk_ops)")
    session.run("""BEGIN; SET LOCAL citus.propagate_set_commands = local;
                   SET LOCAL seq_page_cost = 1000""")
    assert "(SketchIndexScan) on public.t_" in "".join(session.column(query))
    session.agree(query.partition(") ")[2])
    session.run("ROLLBACK")
    session.run("DROP INDEX kept")


def test_a_query_that_only_sorts_by_a_sketch_still_gives_one_row(session):
    rows = "t JOIN stored USING (tenant, kind)"
    for condition in ["tenant = 3", "true"]:
        assert session.rows(f"SELECT 1 FROM {rows} WHERE {condition} ORDER BY hll_count(id)") == [
            (1,)
        ]


def test_one_tenants_query_is_sent_as_it_was_written(session):
    session.agree("SELECT hll_count(id) FROM t WHERE kind > 1 AND tenant = 3")
    assert ["hll_count(id)" in each for each in session.sent] == [True]


def test_a_role_that_may_not_merge_disguises_is_given_the_rows(session):
    session.run("""CREATE ROLE unmerging LOGIN; GRANT SELECT ON t TO unmerging;
                   REVOKE ALL ON FUNCTION topn_union_agg(cms) FROM PUBLIC; SET ROLE unmerging""")
    assert session.value("SELECT cms_total(cms_add_agg(url)) FROM t") == ROWS
    assert not any(map(BUILDS.search, session.sent))


def test_a_worker_can_be_the_coordinator(nodes, session):
    query = f"SELECT kind, hll_count(id), {EACH} FROM t GROUP BY 1"
    on_worker = CitusSession(nodes[1])
    with on_worker.connection.transaction():
        assert on_worker.outcome(query) == session.on_one_server(query)
        assert on_worker.sent
        assert all(BUILDS.search(each) for each in on_worker.sent)


@pytest.fixture
def approximating(nodes, session):
    """The workers have the settings too, as they do once a role or a database has them."""
    for name in APPROXIMATE:
        session.run(f"ALTER DATABASE postgres SET {name} = on")
    session.run("ALTER DATABASE postgres SET sketch.approximate_log2m = 4")
    for node in nodes[1:]:
        node.reconnect()
        assert node.value("SHOW sketch.approximate_percentiles") == "on"
    fresh = CitusSession(nodes[0])
    with fresh.connection:
        yield fresh
    session.run("ALTER DATABASE postgres RESET ALL")


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT count(DISTINCT id), count(DISTINCT (id, kind)), {MEDIAN} FROM t",
        "SELECT count(DISTINCT id) AS count FROM t ORDER BY count DESC LIMIT 100",
        f"SELECT {MEDIAN} FROM t WHERE tenant IN (1, 2, 3, 4) OR kind = 1",
        "SELECT at::date, count(DISTINCT id) FILTER (WHERE kind = 1), count(*) FROM t GROUP BY 1",
        "SELECT url FROM t GROUP BY 1 HAVING count(DISTINCT id) > 200",
        """SELECT kind, percentile_disc(ARRAY[0.1, 0.9]) WITHIN GROUP (ORDER BY id DESC),
             percentile_disc(0.5) WITHIN GROUP (ORDER BY tenant) FROM t GROUP BY 1""",
        "SELECT avg(n) FROM (SELECT count(DISTINCT id) AS n FROM t GROUP BY kind) kinds",
    ],
)
def test_the_settings_give_one_servers_estimate_from_sketches(approximating, query):
    assert approximating.agree(query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT count(DISTINCT tenant) FROM t",
        "SELECT kind, count(DISTINCT who) FROM (SELECT kind, tenant AS who FROM t) s GROUP BY 1",
        f"SELECT tenant, count(DISTINCT id), {MEDIAN} FROM t GROUP BY 1",
        f"SELECT {MEDIAN} FROM t JOIN stored USING (tenant, kind) GROUP BY url, tenant",
        f"SELECT count(DISTINCT id), {MEDIAN} FROM t WHERE kind < 9 AND 3 = tenant",
        "SELECT count(DISTINCT id) FROM t WHERE tenant = (1 + 2)::smallint",
        "SELECT count(DISTINCT id) FROM t JOIN stored s ON s.tenant = t.tenant AND s.tenant = 3",
        "SELECT (SELECT count(DISTINCT id) FROM t WHERE t.tenant = s.tenant) FROM stored s",
        "WITH one AS (SELECT * FROM t WHERE tenant = 3) SELECT count(DISTINCT id) FROM one",
    ],
)
def test_the_settings_leave_what_the_workers_do_exactly(approximating, query):
    found = approximating.outcome(query)
    assert approximating.sent
    assert all(re.search(r"count\(DISTINCT|percentile_", each) for each in approximating.sent)
    assert not any(map(BUILDS.search, approximating.sent))
    with approximating.settings(dict.fromkeys(APPROXIMATE, "off")):
        assert found == approximating.on_one_server(query)


@pytest.mark.parametrize("table", ["t", "plain.t"])
def test_explain_shows_an_estimate_only_where_the_statement_gives_one(approximating, table):
    query = f"SELECT count(DISTINCT id) FROM {table}"
    assert "hll_" in approximating.plan(query)
    assert "hll_" not in approximating.plan(f"CREATE TABLE never AS {query}")


@pytest.mark.parametrize(
    "making",
    [
        "create_distributed_table('one', 'tenant', shard_count => 1)",
        "create_distributed_table('one', NULL)",
        "create_reference_table('one')",
    ],
)
def test_a_table_with_one_shard_is_counted_exactly(approximating, making):
    query = "SELECT count(DISTINCT id) FROM one"
    approximating.run("DROP TABLE IF EXISTS one; CREATE TABLE one AS TABLE plain.t")
    assert approximating.value(query) != IDS
    approximating.run(f"SELECT {making}")
    assert approximating.value(query) == IDS


@pytest.mark.parametrize(
    ("setup", "call"),
    [
        (
            "SET TimeZone = 'Asia/Kolkata'",
            "count(DISTINCT id) FILTER (WHERE at::date = '2025-01-01')",
        ),
        ("SET DateStyle = 'SQL, DMY'", "count(DISTINCT id) FILTER (WHERE at < '2025-01-03')"),
        ("SET app.k = 1", "count(DISTINCT id) FILTER (WHERE kind = current_setting('app.k')::int)"),
        (
            "CREATE FUNCTION pg_temp.f(n bigint) RETURNS bigint IMMUTABLE RETURN n % 700",
            "count(DISTINCT pg_temp.f(id))",
        ),
    ],
)
def test_a_count_that_the_workers_would_read_otherwise_stays_exact(approximating, setup, call):
    approximating.run(setup)
    query = f"SELECT {call}, count(DISTINCT url) FROM t"
    found = approximating.outcome(query)
    with approximating.settings(dict.fromkeys(APPROXIMATE, "off")):
        assert found == approximating.on_one_server(query)


def test_a_worker_does_not_estimate_what_the_coordinator_stores(approximating):
    query = "SELECT tenant, count(DISTINCT at) FROM t GROUP BY 1"
    approximating.run(f"CREATE TEMP TABLE counted AS {query}")
    assert approximating.outcome("TABLE counted") == sorted(
        ((tenant, ROWS // TENANTS) for tenant in range(TENANTS)), key=repr
    )


def test_a_role_needs_no_right_to_the_extensions_schema():
    with citus_nodes() as (coordinator, *_):
        coordinator.run("CREATE SCHEMA aside; ALTER EXTENSION sketch SET SCHEMA aside")
        coordinator.run("""CREATE VIEW tenants AS SELECT aside.hll_count(tenant) FROM t;
                           CREATE ROLE viewer LOGIN; GRANT SELECT ON t, tenants TO viewer""")
        session = CitusSession(coordinator)
        assert session.value("TABLE tenants") == TENANTS
        assert all("aside.topn_add_agg(" in each for each in session.sent)
        session.run("SET ROLE viewer; SET sketch.approximate_count_distinct = on")
        assert session.value("TABLE tenants") == TENANTS
        assert session.value("SELECT count(DISTINCT kind) FROM t") == 5


def test_a_worker_with_an_older_extension_says_what_it_needs():
    with citus_nodes() as (coordinator, worker, _):
        worker.run("""SET citus.enable_ddl_propagation = off;
                      SET citus.enable_manual_changes_to_shards = on;
                      DROP EXTENSION sketch CASCADE; CREATE EXTENSION sketch VERSION '2.0'""")
        with pytest.raises(errors.UndefinedObject, match='needs_sketch_3" does not exist'):
            coordinator.run("SELECT hll_count(id) FROM t")
        worker.run("ALTER EXTENSION sketch UPDATE")
        assert coordinator.value("SELECT hll_count(tenant) FROM t") == 12


def test_without_the_preload_every_query_is_right_and_later_ones_send_sketches():
    calls = ["hll_count(id)", *EACH.split(" AS ")[:1], *(f"{k}_union_agg({k})" for k in TYPES)]
    with citus_nodes("citus") as (coordinator, *_):
        for call in [*calls, "topk_add_agg(url)", "quantiles_add_agg(ms)"]:
            query = f"SELECT {call} FROM {'stored' if 'union' in call else 't'}"
            session = CitusSession(coordinator)
            assert session.outcome(query) == session.agree(query)
