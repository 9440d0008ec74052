"""Where its groups hardly repeat, the batched scan gives way to the ordinary plan at run time."""

import pytest
from plans import PARALLEL, Session

ROWS = 60_000
SERIAL = ["serial", "sorted"]
SETUPS = {
    "serial": "",
    "sorted": "SET enable_hashagg = off",
    "parallel": PARALLEL,
    "only workers": f"{PARALLEL}; SET parallel_leader_participation = off",
}


@pytest.fixture
def tables(db):
    db.run(f"""CREATE TABLE t AS SELECT generate_series(1, {ROWS}) AS i;
               CREATE TABLE parts (i int) PARTITION BY HASH (i);
               CREATE TABLE even PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 0);
               CREATE TABLE odd PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 1);
               INSERT INTO parts TABLE t; ANALYZE""")
    return db


def rows_batched(session):
    return sum(scan["Rows Aggregated"] * scan["Actual Loops"] for scan in session.ran("SketchScan"))


@pytest.mark.parametrize("setup", SETUPS)
@pytest.mark.parametrize("table", ["t", "parts"])
def test_it_gives_way_early_where_all_keys_differ(tables, table, setup):
    session = Session(tables, SETUPS[setup])
    query = f"SELECT i # 1, hll_count(i), sum(i) FROM {table} GROUP BY 1"
    assert session.outcome(query) == sorted(((i ^ 1, 1, i) for i in range(1, ROWS + 1)), key=repr)
    assert session.fell_back
    assert rows_batched(session) < ROWS / 20
    assert any(scan["Parallel Aware"] for scan in session.ran("SketchScan")) == (
        PARALLEL in SETUPS[setup]
    )


@pytest.mark.parametrize("key", ["i % 1000", "i / 20", f"greatest(i, {ROWS - 2000})"])
def test_it_goes_on_where_enough_keys_repeat(tables, key):
    session = Session(tables)
    session.compare(f"SELECT {key}, hll_count(i) FROM t GROUP BY 1")
    assert rows_batched(session) == ROWS


def test_keys_in_rotation_are_passed_on_once_if_they_fit(db):
    db.run("CREATE TABLE t AS SELECT generate_series(1, 2000000) AS i; ANALYZE t")
    session = Session(db, "SET work_mem = '256MB'")
    session.run("SELECT hll_count(i) FROM t GROUP BY i % 40000")
    assert [scan["Actual Rows"] for scan in session.scans] == [40000]


@pytest.mark.parametrize(("key", "share"), [("greatest(i, 1600000)", 0.83), ("i % 40000", 0.2)])
def test_it_gives_way_soon_after_groups_begin_to_come_too_fast(db, key, share):
    """The keys in rotation don't fit in memory, so each is begun again and again."""
    db.run("CREATE TABLE t AS SELECT generate_series(1, 2000000) AS i; ANALYZE t")
    session = Session(db)
    session.run(f"SELECT count(n) FROM (SELECT hll_count(i) AS n FROM t GROUP BY {key}) groups")
    assert session.fell_back
    assert rows_batched(session) < share * 2000000


@pytest.mark.parametrize("index", ["", "CREATE INDEX ON t (a, b, u);"])
def test_two_keys_that_together_hardly_repeat(db, index):
    db.run(f"""CREATE TABLE t AS SELECT i % 300 AS a, i / 7 % 307 AS b, i AS u
               FROM generate_series(1, {ROWS}) i; {index} ANALYZE t""")
    session = Session(db)
    session.compare("SELECT a, b, hll_count(u) FROM t GROUP BY a, b", must_run=False)
    assert rows_batched(session) < ROWS / 20


@pytest.mark.parametrize("setup", SERIAL)
def test_no_expression_sees_a_group_that_was_left_incomplete(tables, setup):
    """With so little memory, groups are passed on before the trial fails."""
    session = Session(tables, f"SET work_mem = '64kB'; {SETUPS[setup]}")
    query = f"""SELECT 1 / (count(*) - 1), hll_count(i) FROM t GROUP BY i % {ROWS // 2}
                HAVING 1 / (hll_count(i) - 1) = 1"""
    assert session.outcome(query) == [(1, 2)] * (ROWS // 2)
    assert session.fell_back
    assert session.ran("SketchScan")[0]["Actual Rows"] > 0


@pytest.mark.parametrize("setup", SERIAL)
def test_a_later_rescan_may_give_way(tables, setup):
    session = Session(tables, SETUPS[setup])
    query = f"""SELECT (SELECT (count(*), sum(rows))::text FROM (
                  SELECT hll_count(i), count(*) AS rows FROM t GROUP BY i % n) groups
                  WHERE hll_count > 0)
                FROM unnest('{{3,5,{ROWS},7,{ROWS // 2}}}'::int[]) n"""
    assert session.column(query) == [f"({n},{ROWS})" for n in (3, 5, ROWS, 7, ROWS // 2)]
    assert session.fell_back
    assert session.ran("SketchScan")[0]["Actual Loops"] == 3


@pytest.mark.parametrize("groups", [5, ROWS])
def test_a_parallel_plan_is_scanned_again(tables, groups):
    session = Session(tables, f"{PARALLEL}; SET enable_material = off; SET enable_hashagg = off")
    query = f"""SELECT n, count(users), sum(users) > 0 FROM (VALUES (1), (2), (3)) turns (n)
                LEFT JOIN (SELECT hll_count(i) AS users FROM parts GROUP BY i % {groups}) g ON true
                GROUP BY n"""
    assert session.outcome(query) == [(n, groups, True) for n in (1, 2, 3)]
    assert session.fell_back == (groups == ROWS)
    assert session.ran("SketchChoice")[0]["Actual Loops"] == 3
    assert session.ran("SketchScan")[0]["Parallel Aware"]


def test_having_tests_its_cheapest_condition_first(tables):
    tables.run("""CREATE FUNCTION costly(n bigint) RETURNS boolean IMMUTABLE COST 1000
                  LANGUAGE plpgsql AS 'BEGIN RETURN 1 / (n - 1) >= 0; END'""")
    query = """SELECT hll_count(i) FROM t GROUP BY least(i, 2)
               HAVING costly(count(*)) AND count(*) > 1"""
    assert len(Session(tables).compare(query)) == 1
