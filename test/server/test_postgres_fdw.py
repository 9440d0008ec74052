"""Partitions that are on other servers, behind postgres_fdw."""

import re
from contextlib import ExitStack
from dataclasses import replace

import manual
import pytest
from cluster import Cluster
from database import Database
from psycopg import errors
from scan_generator import SEEDS, ShardGenerator
from sharded import BUILDS, FdwSession, connect_to, with_foreign_partitions

COUNT = "SELECT hll_count(id), count(*), hll_redis_agg(id) FROM t"


@pytest.fixture
def servers(cluster):
    return [Database(cluster) for _ in range(3)]


@pytest.fixture
def session(cluster, servers):
    session = FdwSession(with_foreign_partitions(cluster, servers))
    with session.connection:
        yield session


def partitions_read(session):
    return sorted(re.search(r"FROM public\.(\w+)", each)[1] for each in session.sent)


def test_the_manuals_shards_send_one_row_each(sample):
    connect, query = manual.examples("docs/distributed.md", "postgres_fdw")
    first, for_each_shard = connect.code.split("\n\n")
    sample.run(first)
    with ExitStack() as stack:
        for number in range(3):
            shard = Database(stack.enter_context(Cluster()), "analytics")
            shard.load_sample()
            shard.run(f"DELETE FROM events WHERE user_id % 3 <> {number}")
            code = for_each_shard.replace("shard0.example", shard.cluster.host)
            code = code.replace("shard0", f"shard{number}").replace("IN (0)", f"IN ({number})")
            replace(connect, code=code).check(sample)
        query.check(sample)
        session = FdwSession(sample)
        assert session.rows(query.code) == sample.rows(query.code.replace("all_events", "events"))
        assert [node["Actual Rows"] for node in session.foreign_scans] == [1] * 3
        assert all(node["Async Capable"] for node in session.foreign_scans)


def test_the_manual_tells_when_rows_are_sent(session):
    cases = re.findall(
        r"^\| (.*) \| `(.*)` \| `(.*)` \|$", manual.read("docs/distributed.md"), re.MULTILINE
    )
    assert len(cases) >= 4
    for _, *clauses in cases:
        for clause, sends_sketches in zip(clauses, [False, True], strict=True):
            query = f"SELECT hll_count(id) FROM t {clause}"
            if "hll_count" in clause:
                query = f"SELECT {clause} FROM t"
            session.agree(query, sends_sketches=sends_sketches)


def test_local_partitions_are_batched_and_indexed(session):
    query = "SELECT kind, hll_count(id), sum(id) FROM t GROUP BY 1"
    session.agree(query)
    assert [scan["Relation Name"] for scan in session.scans] == ["t_here"]
    session.run("VACUUM t_here")
    session.run("CREATE INDEX kept ON t_here USING sketch (kind, id hll_ops, id sum_ops)")
    session.run("SET seq_page_cost = 1000")
    session.agree(query)
    assert session.ran("SketchIndexScan")


def test_a_shard_uses_its_index(session, servers):
    shard = servers[1]
    shard.run("VACUUM ANALYZE t_1")
    shard.run(f"""CREATE INDEX ON t_1 USING sketch (kind, id hll_ops, id sum_ops);
                  ALTER DATABASE {shard.name} SET seq_page_cost = 1000""")
    session.run("SELECT postgres_fdw_disconnect_all()")
    session.agree("SELECT kind, hll_count(id), avg(id) FROM t GROUP BY 1")
    (sent,) = (each for each in session.sent if "t_1" in each)
    shard.reconnect()
    assert "SketchIndexScan" in shard.plan(f"DECLARE c1 CURSOR FOR {sent}")


def test_a_function_of_a_sketch_may_give_many_rows(session):
    session.agree("SELECT kind, unnest(topk_list(topk_add_agg(url))) FROM t GROUP BY 1 ORDER BY 2")


def test_partitions_are_pruned_as_the_query_is_planned(session):
    session.agree(f"{COUNT} WHERE tenant IN (1, 7)")
    assert partitions_read(session) == ["t_0", "t_2"]
    assert not session.scans


def test_partitions_are_pruned_as_the_query_runs(session):
    session.agree(f"{COUNT} WHERE tenant = (SELECT 4)")
    assert partitions_read(session) == ["t_1"]
    session.agree(f"SELECT * FROM generate_series(2, 3) n, LATERAL ({COUNT} WHERE tenant = n) c")
    assert [node["Actual Loops"] for node in session.foreign_scans] == [1, 1]

    session.run("ALTER TABLE t DETACH PARTITION t_here; SET plan_cache_mode = force_generic_plan")
    session.run(f"PREPARE q (int) AS {COUNT} WHERE tenant = $1")
    for tenant, read in [(7, ["t_2"]), (99, [])]:
        rows = session.rows(f"EXECUTE q({tenant})")
        assert partitions_read(session) == read
        assert rows == session.on_one_server(f"{COUNT} WHERE tenant = {tenant}")


@pytest.mark.parametrize("condition", ["true", "id > (SELECT 5)"])
def test_shards_run_at_once_where_they_may(session, condition):
    for number in range(2):
        session.run(f"ALTER SERVER server{number} OPTIONS (async_capable 'true')")
    session.agree(f"SELECT kind, hll_count(id) FROM t WHERE {condition} GROUP BY 1")
    may = condition == "true" or session.connection.info.server_version >= 150000
    assert [node["Async Capable"] for node in session.foreign_scans] == [may, may, False]


def test_a_server_that_lacks_the_option_sends_its_rows(session):
    session.run("ALTER SERVER server1 OPTIONS (DROP extensions)")
    query = "SELECT kind, hll_count(id), sum(id) FROM t GROUP BY 1"
    expected = session.on_one_server(query)
    assert session.outcome(query) == expected
    senders = [each for each in session.sent if not BUILDS.search(each)]
    assert len(session.sent) == 3
    assert len(senders) == 1
    assert "t_1" in senders[0]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT hll_count(id), stddev(kind) FROM t",
        "SELECT hll_count(id), count(DISTINCT kind) FROM t",
        "SELECT hll_count(id) FROM t GROUP BY ROLLUP (kind)",
        "SELECT hll_count(id) FROM t JOIN (VALUES (1), (2)) v (kind) USING (kind)",
        "SELECT hll_count(id) FROM t WHERE random() < 2",
        "SELECT hll_count(id), max(tableoid::int) > 0 FROM t GROUP BY id, at",
        "SELECT hll_count((1, 2)), hll_count(id) FROM t",
        "SELECT hll_count((SELECT (1, 2))) FROM t",
        "SELECT ARRAY[(1, 2)], hll_count(id) FROM t GROUP BY 1",
        "SELECT count(*) FROM t",
    ],
)
def test_rows_are_fetched_for(session, query):
    session.agree(query, sends_sketches=False)


def test_rows_are_fetched_for_many_groups_that_are_known_to_be_tiny(session):
    session.agree("SELECT id, hll_count(url) FROM t GROUP BY 1", sends_sketches=False)
    session.agree("SELECT ms, hll_count(url) FROM t GROUP BY 1")


def test_a_union_of_foreign_tables_is_like_partitions(session):
    columns = "tenant, id, kind"
    shards = " UNION ALL ".join(f"SELECT {n} AS shard, {columns} FROM t_{n}" for n in range(3))
    session.run(f"""CREATE VIEW v AS {shards} UNION ALL SELECT 3, {columns} FROM t_here;
                    CREATE VIEW plain.v AS SELECT tenant / 3 AS shard, {columns} FROM plain.t""")
    session.agree("SELECT hll_count(id), sum(shard) FROM v")
    session.agree("SELECT shard, kind, hll_count(id) FROM v GROUP BY 1, 2")


def test_row_security_holds_on_the_shards(session):
    session.run("CREATE ROLE one_kind; GRANT USAGE ON SCHEMA plain TO one_kind")
    for table in ["t", "plain.t"]:
        session.run(f"""ALTER TABLE {table} ENABLE ROW LEVEL SECURITY;
                        CREATE POLICY only_one ON {table} USING (kind = 1);
                        GRANT SELECT ON {table} TO one_kind""")
    session.run("SET ROLE one_kind")
    assert session.agree("SELECT hll_count(kind) FROM t") == [(1,)]


def test_constants_mean_the_same_to_a_shard_whatever_the_session_prints(session):
    session.run("""ALTER SERVER server0 OPTIONS (use_remote_estimate 'true');
                   SET DateStyle = 'SQL, DMY'; SET TimeZone = 'Asia/Shanghai';
                   SET IntervalStyle = sql_standard; SET extra_float_digits = 0""")
    session.agree("""
        SELECT hll_count(id) FILTER (WHERE at < '2025-01-03'),
          count(*) FILTER (WHERE at < '2025-01-23'),
          count(*) FILTER (WHERE at - '2025-01-03' < '-1 day -2 hours'),
          count(*) FILTER (WHERE ms < 0.12500000000000003::float8) FROM t""")
    assert session.value("SHOW DateStyle") == "SQL, DMY"


def test_a_shard_may_estimate_its_own_costs(session):
    session.run("ALTER SERVER server0 OPTIONS (use_remote_estimate 'true')")
    session.agree("SELECT url, hll_count(id + (SELECT 1)), min(at) FROM t GROUP BY 1 ORDER BY 1")


def test_a_shard_with_an_older_extension_gives_the_answer_or_names_what_it_lacks(cluster):
    shards = [Database(cluster, extensions=["sketch VERSION '2.0'"]) for _ in range(2)]
    for shard in shards:
        # The stored table has a column of each type, and release 2.0 lacks one.
        shard.run("CREATE DOMAIN sample AS bytea")
    session = FdwSession(with_foreign_partitions(cluster, shards))
    session.agree("""SELECT hll_count(id), topk_add_agg(url, 3, 9), quantiles_add_agg(ms) FROM t""")
    session.agree("SELECT hll_count(hll, 5) FROM stored")
    with pytest.raises(errors.UndefinedFunction, match="sample_add_agg"):
        session.run("SELECT sample_add_agg(id) FROM t")
    shards[0].run("DROP EXTENSION sketch CASCADE; CREATE EXTENSION sketch VERSION '1.0'")
    session.agree("SELECT hll_count(id), topk_add_agg(url) FROM t")
    with pytest.raises(errors.UndefinedFunction, match="quantiles_add_agg"):
        session.run("SELECT quantiles_add_agg(ms) FROM t")


@pytest.mark.parametrize(
    ("on_shard", "declared", "value"),
    [
        ("timestamp", "date", "timestamp '2025-01-01' + i * interval '1 hour'"),
        ("text", "int", "i % 100 + 1"),
        ("numeric", "numeric(10, 0)", "i / 100.0"),
        ("mood", "text", "(ARRAY['sad', 'glad'])[1 + i % 2]::mood"),
    ],
)
def test_a_column_is_aggregated_as_its_declared_type(cluster, on_shard, declared, value):
    database = Database(cluster, extensions=["sketch", "postgres_fdw"])
    database.run(f"""{connect_to("here", database)}; CREATE TYPE mood AS ENUM ('sad', 'glad');
        CREATE TABLE shard (k int, x {on_shard});
        INSERT INTO shard SELECT 1, {value} FROM generate_series(1, 500) i;
        CREATE TABLE t (k int, x {declared}) PARTITION BY LIST (k);
        CREATE FOREIGN TABLE far PARTITION OF t DEFAULT SERVER here OPTIONS (table_name 'shard')""")
    database.run("CREATE SCHEMA plain; CREATE TABLE plain.t AS TABLE t")
    session = FdwSession(database)
    session.agree("SELECT hll_add_agg(x), count(*) FILTER (WHERE x = x) FROM t")
    session.agree("SELECT x, hll_count(k) FROM t GROUP BY 1")
    session.agree("SELECT hll_count(x), max(x) FROM t", sends_sketches=declared != "text")


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_queries_agree_with_one_server(cluster, seed):
    database = Database(cluster, extensions=["sketch", "postgres_fdw"])
    database.run(
        connect_to("here", database, f"extensions 'sketch', async_capable '{seed % 2 == 0}'")
    )
    generator = ShardGenerator(seed)
    for statement in generator.statements():
        database.run(statement)
    session = FdwSession(database)
    divided = 0
    for _ in range(60):
        query = generator.query()
        session.run(f"{generator.settings()}; SET search_path = public")
        expected = session.outcome(query)
        session.run("SET search_path = sharded, public")
        assert session.outcome(query) == expected, query
        divided += any(map(BUILDS.search, session.sent))
    assert divided >= 10
