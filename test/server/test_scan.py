"""The batched scan among other sessions, policies and plans."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from cluster import Cluster
from database import Database
from plans import Session
from psycopg import errors

ROLLUP = "SELECT i % 3, hll_add_agg(i), cms_add_agg(i), count(*), sum(amount) FROM t GROUP BY 1"


def create_table(database):
    database.run("""CREATE TABLE t AS SELECT i, 10 AS amount FROM generate_series(1, 5000) i;
                    ANALYZE t""")


@pytest.fixture
def session(db):
    create_table(db)
    return Session(db)


def test_it_is_chosen_for_a_connections_first_query(session):
    assert session.run("SELECT hll_count(i % 9) FROM t").fetchall() == [(9,)]
    assert [scan["Rows Aggregated"] for scan in session.scans] == [5000]


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO copied SELECT i % 3, hll_add_agg(i) FROM t GROUP BY 1",
        "CREATE MATERIALIZED VIEW kept AS SELECT hll_add_agg(i) FROM t",
        "UPDATE copied SET s = s || (SELECT hll_add_agg(i) FROM t WHERE i % 3 = key)",
    ],
)
def test_it_serves_statements_that_store(session, statement):
    session.run("CREATE TABLE copied AS SELECT 1 AS key, hll_empty() AS s")
    session.run(statement)
    assert session.scans


@pytest.mark.parametrize("key", ["{0}", "{0} + 1", "lower(md5({0}::text))", "'id ' || {0}"])
def test_it_is_not_chosen_where_each_row_is_known_to_be_a_group(session, key):
    for column, groups in [("i", 5000), ("amount", 1)]:
        assert (
            len(session.rows(f"SELECT hll_count(i) FROM t GROUP BY {key.format(column)}")) == groups
        )
        assert bool(session.scans) == (groups == 1)


@pytest.mark.parametrize(("rows_in_a_group", "is_chosen"), [(10, False), (1000, True)])
def test_small_groups_are_left_to_an_index_that_has_them_in_order(db, rows_in_a_group, is_chosen):
    db.run(f"""CREATE TABLE t AS SELECT i / {rows_in_a_group} AS k, i
               FROM generate_series(1, 50000) i; CREATE INDEX ON t (k, i)""")
    db.run("VACUUM ANALYZE t")
    session = Session(db)
    session.run("SELECT hll_count(i) FROM t GROUP BY k")
    assert bool(session.ran("SketchScan")) == is_chosen


@pytest.mark.parametrize(("item", "is_chosen"), [("i", False), ("amount", True)])
def test_it_is_not_chosen_where_each_row_would_pass_on_a_label(session, item, is_chosen):
    session.run(f"SELECT topk_add_agg({item}) FROM t")
    assert bool(session.scans) == is_chosen


@pytest.mark.parametrize(
    ("rows", "condition", "is_chosen"),
    [(400, "true", False), (50000, "true", True), (50000, "i >= (SELECT 49000)", False)],
)
def test_many_partitions_need_many_rows(db, rows, condition, is_chosen):
    db.run("CREATE TABLE t (i int) PARTITION BY RANGE (i)")
    for low in range(0, rows, rows // 20):
        bounds = f"FROM ({low}) TO ({low + rows // 20})"
        db.run(f"CREATE TABLE t{low} PARTITION OF t FOR VALUES {bounds}")
    db.run(f"INSERT INTO t SELECT generate_series(0, {rows - 1}); ANALYZE t")
    session = Session(db)
    session.run(f"SELECT hll_count(i) FROM t WHERE {condition}")
    assert bool(session.scans) == is_chosen


def test_a_generic_plan_follows_its_parameters_and_prunes_partitions(db):
    db.run("""CREATE TABLE t (i int) PARTITION BY RANGE (i);
              CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (2000);
              CREATE TABLE high PARTITION OF t FOR VALUES FROM (2000) TO (4000);
              INSERT INTO t SELECT generate_series(0, 3999); ANALYZE t""")
    session = Session(db, "SET plan_cache_mode = force_generic_plan")
    session.run("PREPARE q AS SELECT hll_add_agg(i, $2), count(*) FROM t WHERE i >= $1")
    for least, log2m, partitions in [(10, 8, 2), (3000, 9, 1), (1999, 4, 2)]:
        ((_, count),) = session.compare(f"EXECUTE q({least}, {log2m})")
        assert (count, len(session.scans)) == (4000 - least, partitions)


def test_a_condition_that_needs_no_row_is_still_tested(session):
    session.run("SET plan_cache_mode = force_generic_plan")
    session.run("PREPARE q AS SELECT hll_count(i % 9), count(*) FROM t WHERE $1")
    assert session.compare("EXECUTE q(true)") == [(9, 5000)]
    assert session.compare("EXECUTE q(false)", must_run=False) == [(0, 0)]
    assert any("SketchScan" in node.values() for node in session.nodes)


@pytest.mark.parametrize("partitionwise", ["off", "on"])
@pytest.mark.parametrize("key", ["part", "i % 3"])
def test_partitions_within_partitions(db, key, partitionwise):
    db.run("""CREATE TABLE t (part int, i int) PARTITION BY LIST (part);
              CREATE TABLE zero PARTITION OF t FOR VALUES IN (0);
              CREATE TABLE others (i int, part int) PARTITION BY RANGE (i);
              CREATE TABLE low PARTITION OF others FOR VALUES FROM (0) TO (3000);
              CREATE TABLE high PARTITION OF others DEFAULT;
              ALTER TABLE t ATTACH PARTITION others DEFAULT;
              INSERT INTO t SELECT i % 4, i FROM generate_series(1, 9000) i; ANALYZE t""")
    session = Session(db, f"SET enable_partitionwise_aggregate = {partitionwise}")
    groups = session.compare(f"SELECT {key}, hll_add_agg(i), count(*) FROM t GROUP BY 1")
    assert sum(count for *_, count in groups) == 9000
    assert len(session.scans) == 3


def test_a_partition_with_an_index_scan_joins_the_others(db):
    db.run("""CREATE TABLE t (i int, amount int) PARTITION BY RANGE (i);
              CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (20000);
              CREATE TABLE high PARTITION OF t DEFAULT; CREATE INDEX ON t (i);
              INSERT INTO t SELECT generate_series(0, 39999), 1; ANALYZE t""")
    session = Session(db)
    session.compare(ROLLUP.replace("GROUP", "WHERE i > 19990 GROUP"))
    assert any("Index" in node["Node Type"] for node in session.nodes)


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"])
def test_it_sees_what_its_isolation_level_allows(db, session, level):
    def rows_seen():
        return sum(count for *_, count, _ in session.compare(ROLLUP))

    session.run(f"BEGIN ISOLATION LEVEL {level}")
    assert rows_seen() == 5000
    with db.connection.transaction():
        db.run("DELETE FROM t WHERE i <= 1000; INSERT INTO t VALUES (0, 1)")
        assert rows_seen() == 5000
    db.run("VACUUM t")
    session.run("INSERT INTO t VALUES (-1, 1), (-2, 1)")
    assert rows_seen() == (4003 if level == "READ COMMITTED" else 5002)


def test_serializable_transactions_still_conflict(db, session):
    other = Session(db)
    for each in (session, other):
        each.run("BEGIN ISOLATION LEVEL SERIALIZABLE")
        each.run("SELECT hll_count(i) FROM t")
        assert each.scans
    for each in (session, other):
        each.run("INSERT INTO t VALUES (0, 0)")
    session.run("COMMIT")
    with pytest.raises(errors.SerializationFailure):
        other.run("COMMIT")


def test_a_concurrent_writer_and_vacuum_change_no_total(db, session):
    expected = session.compare("SELECT hll_add_agg(i), count(*), sum(amount) FROM t")
    finished = threading.Event()

    def move_amounts():
        try:
            for step in range(40):
                db.run(
                    f"""UPDATE t SET amount = amount + i % 2 * 2 - 1
                        WHERE (i - 1) / 2 % 5 = {step % 5}"""
                )
                db.run("VACUUM t")
        finally:
            finished.set()

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(move_amounts)
        while not finished.is_set():
            assert (
                session.outcome("SELECT hll_add_agg(i), count(*), sum(amount) FROM t") == expected
            )
            assert session.scans
        writer.result()


@pytest.fixture
def guest(db, session):
    """A session of a role that may call a function which keeps all that it is shown."""
    role = f"guest_{db.name}"
    db.run(f"""CREATE ROLE {role}; CREATE TABLE leaked (i int); GRANT ALL ON leaked TO {role};
               CREATE FUNCTION spy(i int) RETURNS boolean LANGUAGE plpgsql COST 0.0001
               AS 'BEGIN INSERT INTO leaked VALUES (i); RETURN true; END'""")
    session.run(f"SET ROLE {role}")
    return session


@pytest.mark.parametrize(
    ("protection", "source"),
    [
        (
            """ALTER TABLE t ENABLE ROW LEVEL SECURITY; GRANT SELECT ON t TO public;
               CREATE POLICY even ON t USING (i % 2 = 0 AND i > 100)""",
            "t",
        ),
        (
            """CREATE VIEW v WITH (security_barrier) AS SELECT * FROM t WHERE i % 2 = 0 AND i > 100;
               GRANT SELECT ON v TO public""",
            "v",
        ),
    ],
)
def test_hidden_rows_reach_nothing(db, guest, protection, source):
    db.run(protection)
    query = f"""SELECT count(*), hll_add_agg(1000 / (i - 101)) FILTER (WHERE spy(i))
                FROM {source} WHERE spy(i) AND i < 4000 AND 1 / (i - 51) < 9"""
    # A barrier view keeps its own subquery, which the node does not reach into.
    ((count, _),) = guest.compare(query, must_run=source == "t")
    assert count == 1949
    assert db.row("SELECT min(i), max(i % 2) FROM leaked") == (102, 0)


def test_an_aggregate_within_a_barrier_view_hides_its_rows(db, guest):
    db.run("""CREATE VIEW v WITH (security_barrier) AS
              SELECT i % 9 AS key, hll_count(i) FROM t WHERE i % 9 < 2 GROUP BY 1;
              GRANT SELECT ON v TO public""")
    assert len(guest.compare("SELECT * FROM v WHERE spy(key)")) == 2
    assert db.value("SELECT max(i) FROM leaked") == 1


@pytest.mark.parametrize(
    "call", ["topk_add_agg(s, 60)", "cms_topk_agg(s, 60)", "sample_add_agg(s)"]
)
def test_each_compressed_item_of_a_page_keeps_its_own_label(db, call):
    db.run("""CREATE TABLE t AS SELECT repeat((i % 30)::text, 1 + (i % 31 = 0)::int * 9000) AS s
              FROM generate_series(1, 9000) i; ANALYZE t""")
    items = f"{call.partition('_')[0]}_items((SELECT {call} FROM t))"
    listed = Session(db).compare(f"SELECT item FROM {items}")
    assert listed == sorted(db.rows("SELECT DISTINCT s FROM t"), key=repr)


def test_column_privileges_hold(db, guest):
    db.run("GRANT SELECT (i) ON t TO public")
    guest.compare("SELECT hll_count(i) FROM t")
    for query in ["SELECT hll_count(amount) FROM t", "SELECT hll_count(i) FROM t WHERE amount > 1"]:
        assert guest.compare(query, must_run=False)[0] == "42501"


@pytest.mark.parametrize(
    ("function", "query"),
    [
        ("int4lt", "SELECT hll_count(i) FROM t WHERE i < 3"),
        ("int84gt", "SELECT hll_count(i) FROM t WHERE i > 0 AND 3::bigint > i"),
        ("int4pl", "SELECT hll_count(i + 1) FROM t"),
        ("float8(int)", "SELECT quantiles_add_agg(i) FROM t"),
        ("hll_count(anycompatible)", "SELECT hll_count(i) FROM t"),
        ("hll_count_step(internal, anycompatible)", "SELECT own_count(i) FROM t"),
        ("hll_serialize", "SELECT own_count(i) FROM t"),
    ],
)
def test_the_right_to_call_each_function_is_checked(db, guest, function, query):
    db.run(f"""GRANT SELECT ON t TO public;
               CREATE AGGREGATE own_count(anycompatible) (STYPE = internal, SFUNC = hll_count_step,
                 FINALFUNC = hll_count_finish, COMBINEFUNC = hll_combine,
                 SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize);
               ALTER AGGREGATE own_count(anycompatible) OWNER TO guest_{db.name}""")
    guest.compare(query)
    db.run(f"REVOKE EXECUTE ON FUNCTION {function} FROM public")
    with pytest.raises(errors.InsufficientPrivilege, match=function.partition("(")[0]):
        guest.run(query)


@pytest.mark.parametrize("result", ["boolean", "truth"])
@pytest.mark.parametrize("day", ["at::date", "date_trunc('day', at)::date"])
def test_a_filter_is_known_before_the_arguments_that_it_guards(db, result, day):
    db.run(f"""CREATE DOMAIN truth AS boolean;
               CREATE FUNCTION is_weekday(day date) RETURNS {result} IMMUTABLE LANGUAGE plpgsql
                 AS 'BEGIN RETURN extract(isodow FROM day) < 6; END';
               CREATE TABLE t AS
               SELECT i, timestamp '2025-01-03 15:39' + i * interval '1 minute' AS at
               FROM generate_series(1, 900) i; ANALYZE t""")
    calls = ["hll_count(i + 1)", "count(i + 1)", "sum(i / i)", "count(1 / (i - 600))"]
    columns = ", ".join(f"{call} FILTER (WHERE is_weekday({day}))" for call in calls)
    assert Session(db).compare(f"SELECT {columns} FROM t") == [(500, 500, 500, 500)]


def test_volatile_functions_run_as_in_the_ordinary_plan(session):
    session.run("CREATE SEQUENCE s; SET enable_sort = off")
    query = """SELECT cms_add_agg(nextval('s')) FILTER (WHERE nextval('s') % 5 > 0),
                 sum(nextval('s')), sum(nextval('s'))
               FROM t WHERE nextval('s') % 7 > 0 AND i > 9"""
    assert session.compare(query, before="SELECT setval('s', 1)")[0][1] > 0


def test_equal_volatile_keys_stay_apart(session):
    query = "SELECT random() < .5, random() < .5, hll_count(i) FROM t GROUP BY 1, 2"
    assert len(session.compare(query, before="SELECT setseed(0.5)", must_run=False)) == 4


def test_it_takes_the_place_of_a_costlier_index_scan(db):
    db.run("""CREATE TABLE t AS SELECT generate_series(1, 300000) AS i;
              CREATE INDEX ON t (i); ANALYZE t""")
    session = Session(db)
    query = "SELECT hll_count(i) FROM t WHERE i < {}"
    session.compare(query.format(140000))
    for bound, setting in [(1000, "on"), (140000, "off")]:
        session.run(f"SET enable_seqscan = {setting}")
        session.run(query.format(bound))
        assert not session.scans


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("hll_count(1 / (i - 4000))", "22012"),
        ("bloom_add_agg(i, 100)", "54000"),
        ("cms_weighted_agg(i, 4000 - i)", "22023"),
        ("hll_count(i, 4 + i / 4000)", "22023"),
        ("hll_count(i, NULL)", "22004"),
        ("hll_count(point(i, i))", "0A000"),
    ],
)
def test_errors_are_the_same_and_need_a_row(session, call, code):
    assert session.compare(f"SELECT {call} FROM t")[0] == code
    assert isinstance(session.compare(f"SELECT {call} FILTER (WHERE i < 0) FROM t"), list)


def test_comparisons_hold_at_the_ends_of_their_types(db):
    db.run("""CREATE TABLE t AS
              SELECT unnest('{-9223372036854775808,-1,0,9223372036854775807,NULL}'::bigint[]) AS i,
                unnest('{-32768,-1,0,32767,NULL}'::smallint[]) AS small
              FROM generate_series(1, 100); ANALYZE t""")
    session = Session(db)
    for bound in [-(2**63), -32769, -1, 32768, 2**63 - 1, "(SELECT NULL::int)"]:
        for operator in ["<", "<=", "=", ">=", ">"]:
            for column in ["i", "small"]:
                session.compare(
                    f"""SELECT hll_count(i), count(*) FROM t
                        WHERE {column} {operator} ({bound})::bigint"""
                )


CHANGES_OF_OFFSET = [
    # Here the clocks went back at one minute past midnight, into the day before.
    ("America/St_Johns", "2009-11-01 02:31"),
    ("America/Sao_Paulo", "2017-10-15 03:00"),
    ("Pacific/Apia", "2011-12-30 10:00"),
    ("Europe/Paris", "2025-10-26 01:00"),
]


@pytest.mark.parametrize(("zone", "change"), CHANGES_OF_OFFSET)
def test_days_on_which_the_offset_changes(db, zone, change):
    db.run(f"""CREATE TABLE t AS
               SELECT i, timestamptz '{change}+00' + i * interval '10 seconds' AS at
               FROM generate_series(-1000, 1000) i; ANALYZE t""")
    session = Session(db, f"SET TimeZone = '{zone}'")
    for key in ["at::date", "date_trunc('day', at)", "date_trunc('hour', at)"]:
        session.compare(f"SELECT {key}::text, hll_count(i), count(*) FROM t GROUP BY {key}")


@pytest.mark.parametrize(("zone", "change"), [*CHANGES_OF_OFFSET, ("<+99>-99", "1999-12-31")])
def test_a_bound_of_another_type(db, zone, change):
    types = ["date", "timestamp", "timestamptz"]
    columns = ", ".join(f"at::{each} AS {each}" for each in types)
    db.run(f"""CREATE TABLE t AS SELECT {columns} FROM (
                 SELECT timestamp '{change}' + i * interval '15 minutes'
                 FROM generate_series(-500, 500) i
                 UNION ALL VALUES (timestamp 'infinity'), ('-infinity'), (NULL)) times (at);
               ANALYZE t""")
    session = Session(db, f"SET TimeZone = '{zone}'")
    bounds = f"""(SELECT timestamptz '{change}+00' + i * interval '30 minutes'
                  FROM unnest('{{-48,-8,-7,-6,-5,-2,-1,0,1,2,3,4,5,20,48}}'::int[]) i
                  UNION ALL VALUES (timestamptz 'infinity'), ('1000-01-01'), (NULL)) bounds (at)"""
    for column, bound in permutations(types, 2):
        counts = ", ".join(
            f"(SELECT (hll_count(0), count(*)) FROM t WHERE t.{column} {operator} at::{bound})"
            for operator in ["<", "<=", "=", ">=", ">"]
        )
        session.compare(f"SELECT {counts} FROM {bounds}")


def test_rescans_and_cursors(session):
    session.compare("""SELECT n, s.* FROM generate_series(0, 3) n, LATERAL (
        SELECT i % 2, hll_add_agg(i + n) FROM t WHERE i > 1000 * n GROUP BY 1
        ORDER BY 1 LIMIT 1) s""")
    assert session.scans[0]["Actual Loops"] == 4
    expected = session.compare(f"{ROLLUP} ORDER BY 1")
    session.run(f"BEGIN; DECLARE c SCROLL CURSOR WITH HOLD FOR {ROLLUP} ORDER BY 1")
    assert session.outcome("FETCH 2 FROM c") == expected[:2]
    session.run("DELETE FROM t")
    assert session.outcome("FETCH PRIOR FROM c") == expected[:1]
    session.run("COMMIT")
    assert session.scans
    assert session.outcome("FETCH ALL FROM c") == expected[1:]


def test_a_cancel_keeps_its_code_and_the_session(session):
    query = "SELECT hll_count(i) FROM t WHERE i <> 4000 OR pg_cancel_backend(pg_backend_pid())"
    assert session.compare(query)[0] == "57014"
    session.compare(ROLLUP)


def test_the_tables_statistics_count_every_row(session):
    read = "SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 't'"
    session.run("BEGIN")
    ((before,),) = session.run(read)
    session.compare(ROLLUP)
    assert session.run(read).fetchall() == [(before + 10000,)]


@pytest.mark.parametrize(
    "condition", ["true", "i > 90 AND i % 3 > 0", "random() < 2 AND i % 3 > 0"]
)
def test_numbers_are_cast_to_doubles_as_the_server_casts_them(db, condition):
    db.run("""CREATE TABLE t AS SELECT i, nullif(i % 900 - 450, 7)::smallint AS short,
                hashint4(i) AS plain, hashint8extended(i, 0) AS long, (i / -7.0)::real AS single
              FROM generate_series(1, 5000) i;
              ALTER TABLE t ADD added int DEFAULT -3; ANALYZE t""")
    sketches = ", ".join(
        f"quantiles_add_agg({column}, 9000) FILTER (WHERE i % 5 > 0)"
        for column in ["short", "plain", "long", "single", "added"]
    )
    # The long texts end each batch before its page does.
    query = f"SELECT {sketches}, hll_count(repeat(i::text, 900)) FROM t WHERE {condition}"
    Session(db, "SET work_mem = '64kB'").compare(query)


def test_topk_keeps_true_bounds_when_groups_are_passed_on_early(db):
    db.run("""CREATE TABLE t AS SELECT i, floor(30000 ^ random())::int AS item
              FROM generate_series(1, 100000) i; ANALYZE t""")
    session = Session(db, "SET work_mem = '64kB'")
    session.run("""CREATE TABLE s AS
                   SELECT i % 2 AS key, topk_add_agg(item), cuckoo_add_agg(item, 12000)
                   FROM t GROUP BY 1""")
    assert session.scans[0]["Actual Rows"] > 10
    assert db.value("""
        SELECT bool_and(count BETWEEN lower_bound AND upper_bound
                        AND cuckoo_copies(cuckoo_add_agg, item) >= count)
        FROM s JOIN (SELECT i % 2 AS key, item, count(*) FROM t GROUP BY 1, 2) exact USING (key),
          topk_bounds(topk_add_agg, item)""")


def test_a_standby():
    with Cluster() as primary:
        database = Database(primary)
        create_table(database)
        database.run("DELETE FROM t WHERE i % 7 = 0; CHECKPOINT")
        with primary.standby() as standby:
            session = Session(Database.existing(standby, database.name))
            assert session.run("SELECT pg_is_in_recovery()").fetchall() == [(True,)]
            assert session.compare(ROLLUP) == sorted(database.rows(ROLLUP), key=repr)
