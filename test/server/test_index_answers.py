"""What a sketch index answers, and that it answers as the table would."""

import pytest
from database import Database
from indexed import (
    BY_DAY,
    COLUMNS,
    EVERYTHING,
    KEPT,
    ROWS,
    START,
    WHOLE,
    IndexSession,
    coverage,
    insert,
    make_events,
    make_index,
)
from plans import PARALLEL

SAMPLES = "user_id sample_ops, url sample_ops(k = 20)"


@pytest.fixture(scope="module")
def indexed(cluster):
    """No test changes this table."""
    database = Database(cluster)
    make_events(database)
    make_index(database, f"{KEPT}, url cms_ops, user_id sum_ops, {SAMPLES}")
    return database


@pytest.fixture
def session(indexed):
    session = IndexSession(indexed)
    with session.connection:
        yield session


@pytest.mark.parametrize(
    "aggregate",
    [
        "count(*)",
        "count(1), count(country), count(at), count(price), count(ms), count(url)",
        "hll_count(user_id), hll_count(user_id, 14), hll_add_agg(user_id, 4)",
        "hll_add_agg(user_id), hll_add_agg(user_id, 14), hll_add_agg(user_id, 11, 5)",
        "quantiles_add_agg(ms), quantiles_add_agg(ms::float8, 100), quantiles_add_agg(ms, 7)",
        "cms_add_agg(url), cms_add_agg(url, 0.1), cms_add_agg(url, 0.02, 0.3)",
        "topk_add_agg(url), topk_add_agg(url, 2), topk_add_agg(url, 5, 150)",
        "sample_add_agg(user_id), sample_add_agg(user_id, 3), sample_add_agg(url, 20)",
        "sum(ms), avg(ms)::text, min(ms), max(ms)",
        "sum(user_id)::text, avg(user_id)::text, min(user_id), max(user_id)",
        "sum(price)::text, avg(price)::text, min(price), max(price)",
        "min(at), max(at) FILTER (WHERE country = 'fr')",
        "hll_add_agg(user_id) FILTER (WHERE country = 'es'), avg(ms) FILTER (WHERE at IS NULL)",
    ],
)
def test_each_aggregate_has_the_same_bytes(session, aggregate):
    session.agree(f"SELECT {aggregate} FROM events", at_least=1)
    session.agree(f"SELECT {aggregate} FROM events GROUP BY at::date, country", at_least=1)
    session.agree(f"SELECT {aggregate} FROM events GROUP BY date_trunc('hour', at)", at_least=1)
    session.agree(f"SELECT {aggregate} FROM events WHERE country = 'none'", at_least=1)


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/Los_Angeles"])
@pytest.mark.parametrize(
    "key",
    [
        "at::date",
        "date_trunc('day', at)",
        "date_trunc('week', at, 'Asia/Tokyo')",
        "(at AT TIME ZONE 'Europe/London')::date",
        "date_trunc('day', at + interval '3 hours') - interval '3 hours'",
        "date_bin('6 hours', at, '2000-01-01 00:00+00')",
        "floor(extract(epoch FROM at) / 7200) * 7200",
        "to_timestamp(floor(date_part('epoch', at) / 3600) * 3600)",
        "div(extract(epoch FROM at::timestamptz(3) - '2025-01-01 00:00+00'), 86400)",
        "extract(hour FROM at)",
        "date_part('dow', at)",
        "to_char(at, 'YYYY-MM-DD HH24')",
        "at::time >= '09:00' AND at::time < '17:00'",
        "CASE WHEN at >= '2025-10-26' THEN upper(country) ELSE 'old' END",
        "coalesce(country, at::date::text)",
    ],
)
def test_whole_hours_need_hardly_a_page(session, zone, key):
    session.run(f"SET TimeZone = '{zone}'")
    session.agree(f"SELECT ({key})::text, {EVERYTHING} FROM events GROUP BY {key}", at_least=0.9)


@pytest.mark.parametrize(
    "condition",
    [
        "at >= '2025-10-25 13:37:11+00'",
        "at BETWEEN '2025-10-25 13:37+00' AND '2025-10-27 01:02+00' AND country = 'de'",
        "at > now() - (now() - timestamptz '2025-10-26 05:43+00')",
        "now() - at < now() - timestamptz '2025-10-26 05:43+00'",
        "at <@ tstzrange('2025-10-25 13:37+00', '2025-10-27 01:02+00')",
        "at = '2025-10-25 13:37:10+00' OR country IS NULL",
        "at <> '2025-10-25 13:37:10+00'",
        "at >= date '2025-10-26' AND at < timestamp '2025-10-27 02:30'",
        "at::date IN ('2025-10-25', '2025-10-27')",
        "at > (SELECT timestamptz '2025-10-26 05:43+00')",
    ],
)
def test_a_ragged_edge_is_read_from_the_table(session, condition):
    session.run("SET TimeZone = 'Asia/Kathmandu'")
    session.agree(f"{WHOLE} WHERE {condition}", at_least=0.8)
    assert session.pages("Read") > 0
    session.agree(f"SELECT count(*) FILTER (WHERE {condition}), sum(ms) FROM events", at_least=0.8)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT hll_count(url) FROM events",
        "SELECT hll_count(user_id, 15) FROM events",
        "SELECT hll_count(user_id::int) FROM events",
        "SELECT #hll_redis_agg(user_id) FROM events",
        "SELECT topk_add_agg(url, 11) FROM events",
        "SELECT topk_add_agg(url::bpchar) FROM events",
        "SELECT cms_topk_agg(url, 3) FROM events",
        "SELECT sample_add_agg(url) FROM events",
        "SELECT sample_weighted_agg(user_id, 2) FROM events",
        "SELECT cms_add_agg(url, 0.0001) FROM events",
        "SELECT quantiles_add_agg(ms, 2000) FROM events",
        "SELECT quantiles_weighted_agg(ms, 2) FROM events",
        "SELECT count(DISTINCT user_id) FROM events",
        "SELECT stddev(ms) FROM events",
        "SELECT count(*) FROM events WHERE ms > 5",
        "SELECT count(*) FILTER (WHERE ms > 5) FROM events",
        "SELECT count(*) FROM events WHERE random() < 2",
        "SELECT count(*) FROM events GROUP BY pg_column_size(country)",
        "SELECT count(*) FROM events GROUP BY url",
        "SELECT count(*) FROM events GROUP BY date_trunc('minute', at)",
        "SELECT count(*) FROM events GROUP BY ROLLUP (country)",
        "SELECT count(*) FROM events TABLESAMPLE SYSTEM (100)",
    ],
)
def test_what_it_does_not_hold_is_left_to_the_table(session, query):
    session.agree_without_index(query)
    assert not session.ran("SketchIndexScan")


def test_the_planner_takes_it_unasked_on_a_first_query(indexed):
    first_use = Database.existing(indexed.cluster, indexed.name)
    explain = "EXPLAIN (ANALYZE, COSTS OFF, FORMAT JSON) SELECT count(*) FROM events"
    (scan,) = first_use.value(explain)[0]["Plan"]["Plans"]
    pages = first_use.value("SELECT relpages FROM pg_class WHERE relname = 'events'")
    assert (scan["Custom Plan Provider"], scan["Index Name"]) == ("SketchIndexScan", "rollup")
    assert (scan["Pages Summarized"], scan["Pages Read"]) == (pages, 0)
    IndexSession(indexed, "").agree(BY_DAY, at_least=1)


def test_it_needs_no_workers_where_a_scan_would_take_them(indexed):
    session = IndexSession(indexed, f"{PARALLEL}; SET parallel_setup_cost = 150")
    session.agree("SELECT count(*) FROM events WHERE lower(country) = 'fr'", at_least=1)
    assert "Gather" not in {node["Node Type"] for node in session.nodes}


def test_workers_share_the_ranges(db):
    make_events(db)
    make_index(db, options="pages_per_range = 2")
    db.run("UPDATE events SET ms = 0 WHERE id % 3000 = 0")
    session = IndexSession(db)
    session.run(PARALLEL)
    session.agree(f"{WHOLE} WHERE at > '2025-10-25 13:37+00'", at_least=0.7)
    assert session.ran("SketchIndexScan")[0]["Parallel Aware"]
    pages = db.value("SELECT pg_relation_size('events') / 8192")
    assert session.pages("Summarized") + session.pages("Read") == pages


def test_a_worker_that_runs_the_whole_scan_reports_its_pages(session):
    is_old = session.connection.info.server_version < 160000
    session.run(f"SET {'force_parallel_mode' if is_old else 'debug_parallel_query'} = on")
    session.run("SET max_parallel_workers_per_gather = 1")
    session.agree("SELECT count(*) FROM events", at_least=1)
    assert session.nodes[0]["Single Copy"]


@pytest.mark.parametrize(
    "rest",
    [
        "GROUP BY 1",
        "WHERE country = 'fr' GROUP BY 1",
        "WHERE at::date = '2025-10-25' GROUP BY 1 HAVING random() < 2 ORDER BY 1",
    ],
)
def test_grouping_with_no_aggregate(session, rest):
    assert ("fr",) in session.agree(f"SELECT country FROM events {rest}", at_least=1)


def test_grouping_with_no_aggregate_can_give_way_to_the_ordinary_plan(db):
    """The planner can't see how many groups the rows without a summary have."""
    make_events(db)
    make_index(db, "id", "pages_per_range = 200", "WHERE ms >= 0")
    db.run("UPDATE events SET id = 0 WHERE id <= 25000")
    db.run("VACUUM FULL events")
    db.run("VACUUM events")
    session = IndexSession(db)
    query = "SELECT id # 1 FROM events WHERE ms >= 0 GROUP BY 1 HAVING random() < 2 ORDER BY 1"
    assert len(session.agree(query, at_least=0, before="SET enable_hashagg = off")) == 15001
    assert session.fell_back
    assert "Group" in {node["Node Type"] for node in session.nodes}


def test_the_planner_expects_no_more_groups_than_entries(session):
    session.agree("SELECT at::date, count(*) FROM events GROUP BY 1 ORDER BY 2", at_least=1)
    expected = session.nodes[0]["Plan Rows"]
    assert expected <= session.value("SELECT entries FROM sketch_index_info('rollup')") < ROWS / 10


def test_an_approximate_count_is_served(session):
    session.run("LOAD 'sketch'; SET sketch.approximate_count_distinct = on")
    session.agree("SELECT country, count(DISTINCT user_id) FROM events GROUP BY 1", at_least=1)


def test_a_generic_plan(session):
    session.run("""SET plan_cache_mode = force_generic_plan;
        PREPARE q(timestamptz, text, text, int) AS
        SELECT (at AT TIME ZONE $2)::date, hll_add_agg(user_id, $4) FROM events
        WHERE at >= $1 AND ($3 = '' OR at < $3::timestamptz) GROUP BY 1""")
    session.agree("EXECUTE q('2025-10-25 13:37+00', 'Asia/Tokyo', '', 10)", at_least=0.9)
    session.agree("EXECUTE q('2025-10-24 03:01+00', 'Asia/Kolkata', '2025-10-27', 14)")
    session.agree("EXECUTE q('2025-10-25', NULL, '', 12)")
    assert session.agree("EXECUTE q(NULL, NULL, NULL, 12)") == []
    session.agree_without_index("EXECUTE q('2025-10-25', 'UTC', '', 16)")
    assert session.pages("Read") > 0
    assert session.agree_without_index("EXECUTE q('2025-10-25', 'UTC', '', 99)")[0] == "22023"


def test_a_scan_that_starts_again(session):
    session.agree(
        f"""SELECT day, users.* FROM generate_series(timestamptz '2025-10-24 00:20+00',
              '2025-10-28', '1 day') day,
            LATERAL (SELECT country, {EVERYTHING} FROM events WHERE at >= day GROUP BY 1) users""",
        at_least=0.8,
    )


def test_a_bad_constant_is_an_error_only_if_a_row_reaches_it(session):
    query = "SELECT count(*) FROM events WHERE country = '{}' GROUP BY date_trunc('eon', at)"
    assert session.agree(query.format("none"), at_least=0) == []
    assert session.agree(query.format("de"), at_least=0)[0] in {"22023", "0A000"}


def test_groups_that_outgrow_memory_are_passed_on(session):
    session.run("SET work_mem = '64kB'")
    session.agree(f"SELECT {EVERYTHING} FROM events GROUP BY extract(hour FROM at)", at_least=1)


def test_extreme_numbers(db):
    db.run("""CREATE TABLE events AS
              SELECT i / 1000 AS k, (CASE WHEN i < 2500 THEN 1 ELSE -1 END
                       * (9223372036854775807 - i % 7))::bigint AS big,
                (i % 65536 - 32768)::smallint AS small,
                CASE i WHEN 10 THEN 'NaN' WHEN 1010 THEN 'Infinity' WHEN 2010 THEN 'Infinity'
                  WHEN 2020 THEN '-Infinity' WHEN 3010 THEN 1e-300 ELSE i / 8.0 END AS n
              FROM generate_series(0, 4999) i""")
    db.run("VACUUM ANALYZE events")
    make_index(
        db, "k, big sum_ops, small sum_ops, n sum_ops, n quantiles_ops", "pages_per_range = 4"
    )
    calls = [f"{f}({c})::text" for f in ("sum", "avg", "min", "max") for c in ("big", "small", "n")]
    session = IndexSession(db)
    session.agree(f"SELECT {', '.join(calls)} FROM events GROUP BY k", at_least=1)
    session.agree(f"SELECT {', '.join(calls)} FROM events WHERE k > 2", at_least=1)


def test_months_and_days_that_lead_through_a_change_of_the_clocks(db):
    session = IndexSession(db)
    session.run("""SET TimeZone = 'America/New_York'; CREATE TABLE events AS
        SELECT timestamptz '2025-02-09 01:30' + i * interval '1 second' AS at
        FROM generate_series(0, 6000) i""")
    db.run("VACUUM ANALYZE events")
    make_index(db, "at", "grain = day")
    later = "at + (SELECT interval '1 month 1 day')"
    session.agree(f"SELECT count(*) FROM events WHERE {later} < '2025-03-10 03:20'", at_least=0)
    assert session.ran("SketchIndexScan")


def test_flat_items_keep_their_top_ten_with_true_bounds(db):
    db.run(f"""SELECT setseed(0.5); CREATE TABLE events AS
               SELECT timestamptz '2025-01-01' + i * interval '2 seconds' AS at,
                 floor(random() ^ 1.3 * 4000) AS url FROM generate_series(1, {5 * ROWS}) i""")
    db.run("VACUUM ANALYZE events")
    make_index(db, "at, url topk_ops")
    session = IndexSession(db)
    items = "topk_items((SELECT topk_add_agg(url) FROM events))"
    session.agree(f"SELECT item FROM {items}", at_least=0.95)
    assert session.rows(f"""
        SELECT bool_and(count BETWEEN lower_bound AND upper_bound) FROM {items},
          LATERAL (SELECT count(*) FROM events WHERE url = item::float8) exact""") == [(True,)]


def test_keys_that_are_expressions_and_a_partial_index(db):
    make_events(db)
    make_index(
        db,
        "(at AT TIME ZONE 'UTC'), upper(country), (user_id % 1000) hll_ops, (100 / ms) sum_ops",
        predicate="WHERE ms > 0 AND price IS NOT NULL",
    )
    session = IndexSession(db)
    query = """SELECT lower(upper(country)), hll_add_agg(user_id % 1000), sum(100 / ms) FROM events
               WHERE at AT TIME ZONE 'UTC' > '2025-10-25 13:37' AND {} GROUP BY upper(country)"""
    session.agree(query.format("ms > 0 AND price IS NOT NULL"), at_least=0.6)
    session.agree_without_index(query.format("ms > 0"))
    session.agree_without_index(query.format("ms > 9 AND price IS NOT NULL"))
    db.run(insert(1, 500))
    db.run("UPDATE events SET price = NULL WHERE id BETWEEN 30000 AND 30100")
    db.run("VACUUM events")
    session.agree(query.format("ms > 0 AND price IS NOT NULL"), at_least=0.6)


def test_row_security_and_privileges(db):
    make_events(db)
    make_index(db)
    role = f"reader_of_{db.name}"
    db.run(f"""CREATE ROLE {role}; GRANT SELECT (at, country, user_id) ON events TO {role};
        ALTER TABLE events ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON events USING (country = current_setting('app.country'));
        CREATE FUNCTION sees_only_fr(country text) RETURNS boolean STABLE COST 0.001
          LANGUAGE plpgsql AS 'BEGIN RETURN 1 / (country = ''fr'')::int = 1; END'""")
    session = IndexSession(db)
    session.run(f"SET app.country = fr; SET ROLE {role}")
    query = "SELECT count(*), hll_add_agg(user_id) FROM events WHERE sees_only_fr(country)"
    ((count, _),) = session.agree(query, at_least=1)
    assert count == ROWS / 4
    assert session.agree_without_index("SELECT sum(ms) FROM events")[0] == "42501"
    assert session.outcome("SELECT sketch_index_info('rollup')")[0] == "42501"
    db.run("ALTER POLICY own ON events USING (id < 100)")
    assert session.agree_without_index("SELECT count(*) FROM events") == [(99,)]
    db.run("""ALTER TABLE events DISABLE ROW LEVEL SECURITY;
              REVOKE EXECUTE ON FUNCTION hll_count(anycompatible), upper(text) FROM PUBLIC""")
    for refused in ["hll_count(user_id)", "count(*) FILTER (WHERE upper(country) = 'FR')"]:
        assert session.agree_without_index(f"SELECT {refused} FROM events")[0] == "42501"


def test_partitions_come_and_go(db):
    db.run(f"""CREATE TABLE events ({COLUMNS}) PARTITION BY RANGE (at);
        CREATE TABLE early PARTITION OF events FOR VALUES FROM (MINVALUE) TO ('2025-10-26');
        CREATE TABLE late PARTITION OF events FOR VALUES FROM ('2025-10-26') TO ('2025-10-28');
        CREATE TABLE other (gone int, {", ".join(reversed(COLUMNS.split(", ")))});
        ALTER TABLE other DROP gone""")
    make_index(db)
    db.run(insert(1, 34000))
    db.run(insert(34561, ROWS, "other"))
    db.run("DELETE FROM other WHERE at < '2025-10-28'")
    db.run("VACUUM (ANALYZE, INDEX_CLEANUP ON) events, other")
    session = IndexSession(db)
    session.agree(BY_DAY, at_least=1)
    db.run("ALTER TABLE events ATTACH PARTITION other DEFAULT")
    session.agree(BY_DAY, at_least=1)
    assert len(session.ran("SketchIndexScan")) == 3
    assert db.row("SELECT coverage, table_pages FROM sketch_index_info('rollup')") == (
        1,
        session.pages("Summarized"),
    )
    db.run(f"{insert(20001, 20099, 'late')}; DELETE FROM early WHERE id = 5")
    db.run("UPDATE events SET at = at + interval '3 days' WHERE id = 9001")
    for setting in ["SET enable_partitionwise_aggregate = on", "", PARALLEL]:
        session.agree(BY_DAY, at_least=0.7, before=setting)
    session.agree(f"{WHOLE} WHERE at >= (SELECT timestamptz '2025-10-26 00:30+00')", at_least=0.7)
    assert len(session.ran("SketchIndexScan")) == 2
    db.run("ALTER TABLE events DETACH PARTITION early")
    session.agree(BY_DAY, at_least=0.7)
    session.agree(BY_DAY.replace("events", "early"), at_least=0.7)


def test_a_partitioned_index_is_built_without_blocking_writers(db):
    db.run(f"""CREATE TABLE events ({COLUMNS}) PARTITION BY HASH (id);
        CREATE TABLE part0 PARTITION OF events FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE part1 PARTITION OF events FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        {insert(1, ROWS)}; CREATE INDEX rollup ON ONLY events USING sketch ({KEPT})""")
    db.run("VACUUM ANALYZE events")
    assert coverage(db) == 0
    for number, share in enumerate([0.5, 1]):
        db.run(f"CREATE INDEX CONCURRENTLY rollup{number} ON part{number} USING sketch ({KEPT})")
        db.run(f"ALTER INDEX rollup ATTACH PARTITION rollup{number}")
        assert coverage(db) == pytest.approx(share, abs=0.01)
    IndexSession(db).agree(WHOLE, at_least=1)


def test_hundreds_of_tenants_need_no_more_work_mem(db):
    db.run("""CREATE TABLE events AS SELECT floor(501 ^ (abs(hashint4(i)) / 2 ^ 31))::int AS tenant,
                abs(hashint4(-i)) % 3000 AS user_id FROM generate_series(1, 300000) i""")
    db.run("VACUUM ANALYZE events")
    make_index(db, "tenant, user_id hll_ops", "pages_per_range = 512")
    # The planner expects these groups to take many times the memory that they may.
    session = IndexSession(db, "SET work_mem = '256kB'")
    session.agree("SELECT tenant, hll_count(user_id, 14) FROM events GROUP BY 1", at_least=0.9)


def test_the_setting_reaches_a_cached_plan(session):
    session.run("PREPARE q AS SELECT count(*) FROM events")
    assert session.agree("EXECUTE q", at_least=1) == [(ROWS,)]


def test_keys_that_hardly_repeat_are_left_alone(db):
    make_events(db)
    make_index(db, "at, url, ms, user_id hll_ops")
    assert db.value("SELECT bytes FROM sketch_index_info('rollup')") == 2 * 8192
    IndexSession(db).agree_without_index("SELECT hll_count(user_id) FROM events")


def test_a_btree_keeps_the_rows_that_it_finds_more_cheaply(db):
    make_events(db)
    make_index(db)
    db.run("CREATE INDEX ON events (at)")
    session = IndexSession(db, "")
    session.agree_without_index(f"{WHOLE} WHERE at BETWEEN '2025-10-25' AND '2025-10-25 00:03'")
    session.agree(f"{WHOLE} WHERE at > '2025-10-25'", at_least=0.9)
    session.agree_without_index(f"""
        SELECT (SELECT count(*) FROM events WHERE at < day)
        FROM generate_series({START}, {START} + interval '1 hour', '10 minutes') day""")
