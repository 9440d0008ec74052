"""The approximating settings change a client's own reads, and nothing else."""

from dataclasses import dataclass

import manual
import pytest
from cluster import Cluster
from database import Database

EXACT = 5000
# The median of i * i + 7.
MEDIAN = 2500**2 + 7
COUNT = "SELECT count(DISTINCT i) FROM t"
FILL = f"CREATE TABLE t AS SELECT generate_series(1, {EXACT}) AS i FROM generate_series(1, 2)"


def turn_on(database):
    """The database's settings stand in for a role's, and hold from a connection's first query."""
    for setting in [
        "session_preload_libraries = sketch",
        "sketch.approximate_count_distinct = on",
        "sketch.approximate_log2m = 8",
        "sketch.approximate_percentiles = on",
    ]:
        database.run(f"ALTER DATABASE {database.name} SET {setting}")
    database.reconnect()


@pytest.fixture
def estimate(db):
    """What hll_count gives. The extension is in a schema that is not on the search path."""
    db.run(FILL)
    count = db.value("SELECT hll_count(i, 8) FROM t")
    assert count != EXACT
    db.run("CREATE SCHEMA aside; ALTER EXTENSION sketch SET SCHEMA aside")
    db.run("CREATE FUNCTION hll_count(int, int) RETURNS int RETURN -1")
    turn_on(db)
    return count


@dataclass(frozen=True)
class Swapped:
    call: str
    exact: int
    estimate: int

    def within(self, statement):
        """The statement, with this call in the place of its count."""
        return statement.replace("count(DISTINCT i)", self.call)


@pytest.fixture(params=["count", "percentile"])
def swapped(request, db, estimate):
    if request.param == "count":
        return Swapped("count(DISTINCT i)", EXACT, estimate)
    near = db.value("SELECT aside.quantiles_at(aside.quantiles_add_agg(i * i + 7), 0.5) FROM t")
    assert near != MEDIAN
    return Swapped("percentile_disc(0.5) WITHIN GROUP (ORDER BY (i * i + 7)::bigint)", MEDIAN, near)


@pytest.mark.parametrize(
    "query",
    [
        COUNT,
        f"SELECT ({COUNT})",
        f"SELECT * FROM ({COUNT}) counted",
        f"WITH counted AS MATERIALIZED ({COUNT}) TABLE counted",
        f"CREATE VIEW counted AS {COUNT}; TABLE counted",
        "SELECT count(DISTINCT i) FILTER (WHERE i > 0) FROM t HAVING count(DISTINCT i) > 9",
        f"PREPARE q AS {COUNT}; EXECUTE q",
        f"BEGIN; DECLARE c CURSOR FOR {COUNT}; FETCH c",
    ],
)
def test_a_clients_read_is_approximate(db, swapped, query):
    *before, last = swapped.within(query).split(";")
    for statement in before:
        db.run(statement)
    assert db.value(last) == swapped.estimate


def test_an_order_within_a_count_is_dropped(db, estimate):
    assert db.value("SELECT count(DISTINCT i ORDER BY i) FROM t") == estimate


@pytest.mark.parametrize(
    "statement",
    [
        f"CREATE TABLE kept AS {COUNT}",
        "SELECT count(DISTINCT i) INTO kept FROM t",
        f"EXPLAIN ANALYZE CREATE TABLE kept AS {COUNT}",
        f"CREATE MATERIALIZED VIEW kept AS {COUNT} WITH NO DATA; REFRESH MATERIALIZED VIEW kept",
        f"CREATE TABLE kept (n bigint); INSERT INTO kept {COUNT}",
        f'CREATE TABLE kept AS SELECT 0; UPDATE kept SET "?column?" = ({COUNT})',
        f"CREATE TABLE kept (n bigint); WITH w AS (INSERT INTO kept {COUNT}) SELECT 1",
        f"""CREATE TABLE kept (n bigint);
            CREATE FUNCTION keep(bigint) RETURNS void LANGUAGE sql AS
            'INSERT INTO kept VALUES ($1)';
            SELECT keep(({COUNT}))""",
        f"""CREATE TABLE kept (n bigint); DO $$ DECLARE n int := ({COUNT});
            BEGIN INSERT INTO kept VALUES (n); END $$""",
    ],
)
def test_what_is_stored_is_exact(db, swapped, statement):
    db.run(swapped.within(statement))
    assert db.value("TABLE kept") == swapped.exact


@pytest.mark.parametrize(
    "definition",
    [
        f"bigint LANGUAGE sql STABLE AS '{COUNT}'",
        f"bigint LANGUAGE sql IMMUTABLE RETURN ({COUNT})",
        f"SETOF bigint LANGUAGE sql STABLE AS '{COUNT}'",
        f"bigint LANGUAGE plpgsql STABLE AS 'BEGIN RETURN ({COUNT}); END'",
    ],
)
def test_sql_within_a_function_is_exact(db, swapped, definition):
    db.run(swapped.within(f"CREATE FUNCTION counted() RETURNS {definition}"))
    both = db.row(swapped.within(f"SELECT *, ({COUNT}) FROM counted()"))
    assert both == (swapped.exact, swapped.estimate)


def test_a_policy_counts_exactly(db, estimate):
    db.run(f"""CREATE TABLE guarded AS SELECT 1 AS n; ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
               CREATE POLICY counted ON guarded USING (({COUNT}) = {EXACT});
               CREATE ROLE guest_{db.name}; GRANT SELECT ON t, guarded TO public;
               SET ROLE guest_{db.name}""")
    assert db.row(f"SELECT n, ({COUNT}) FROM guarded") == (1, estimate)


def test_a_security_barrier_counts_exactly(db, estimate):
    db.run(
        f"CREATE VIEW guarded WITH (security_barrier) AS {COUNT} HAVING count(DISTINCT i) = {EXACT}"
    )
    assert db.row(f"SELECT ({COUNT}), *, ({COUNT}) FROM guarded") == (estimate, EXACT, estimate)


def test_a_table_with_a_foreign_part_is_counted_exactly(db, estimate):
    db.run("""CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
              CREATE FOREIGN TABLE far () INHERITS (t) SERVER files OPTIONS (filename
              '/dev/null')""")
    assert db.row(COUNT) == (EXACT,)
    assert db.value("SELECT count(DISTINCT i) FROM ONLY t") == estimate


def test_a_prepared_statement_is_shown_and_stored_by_different_plans(db, swapped):
    db.run(f"SET sketch.approximate_count_distinct = {'count' in swapped.call}")
    db.run(swapped.within(f"PREPARE q AS {COUNT}"))
    assert db.value("EXECUTE q") == swapped.estimate
    db.run("CREATE TABLE kept AS EXECUTE q")
    assert (db.value("TABLE kept"), db.value("EXECUTE q")) == (swapped.exact, swapped.estimate)


def test_a_cached_plan_follows_the_settings(db, estimate):
    def counted():
        return db.connection.execute(COUNT, prepare=True).fetchone()[0]

    assert counted() == estimate
    db.run("SET sketch.approximate_log2m = 6")
    assert counted() == db.value("SELECT aside.hll_count(i, 6) FROM t") != estimate
    with db.connection.transaction():
        db.run("SET LOCAL sketch.approximate_count_distinct = off")
        assert counted() == EXACT
    assert counted() != EXACT


def test_only_types_that_can_be_items_are_swapped(db, estimate):
    others = ["i::bit(16)", "ARRAY[i::bit(16)]", "(i, i::bit(16))", "aside.hll_add(NULL, i)"]
    for item in others:
        assert "hll_count" not in db.plan(f"SELECT count(DISTINCT {item}) FROM t"), item
    for item in ["(i, i::text)", "t", "int4range(0, i)"]:
        assert "aside.hll_count(" in db.plan(f"SELECT count(DISTINCT {item}) FROM t"), item


def test_the_column_keeps_its_name_and_type(db, estimate):
    (column,) = db.run(COUNT).description
    assert (column.name, column.type_code) == ("count", db.value("SELECT 'bigint'::regtype::oid"))


def test_it_is_off_by_default(db):
    db.run(f"{FILL}; SELECT hll_empty()")
    assert db.value(COUNT) == EXACT
    assert db.value("SHOW sketch.approximate_log2m") == "14"
    assert db.value("SHOW sketch.approximate_percentiles") == "off"


@pytest.mark.parametrize("extensions", [[], ["sketch VERSION '1.0'"], ["sketch VERSION '2.0'"]])
def test_nothing_changes_without_the_functions(cluster, extensions):
    database = Database(cluster, extensions=extensions)
    database.run(FILL)
    turn_on(database)
    assert (
        database.value("SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY i * i + 7) FROM t")
        == MEDIAN
    )
    assert (database.value(COUNT) == EXACT) == (not extensions)


def test_a_cached_plan_follows_the_role(db, swapped):
    db.run(f"""CREATE ROLE plain_{db.name}; GRANT SELECT ON t TO public;
               PREPARE q AS {swapped.within(COUNT)};
               REVOKE ALL ON FUNCTION aside.hll_count(anycompatible, int), aside.quantiles_excess
               FROM public""")
    assert db.value("EXECUTE q") == swapped.estimate
    db.run(f"SET ROLE plain_{db.name}")
    assert db.value("EXECUTE q") == swapped.exact


@pytest.mark.parametrize("name", ["postgres_fdw", "reports", ""])
def test_postgres_fdw_is_given_exact_counts(db, estimate, name):
    db.run(f"CREATE VIEW counted AS {COUNT}")
    near = Database(db.cluster, extensions=["postgres_fdw"])
    near.run(f"""
        CREATE SERVER far FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '{db.cluster.host}',
          port '{db.cluster.port}', dbname '{db.name}', application_name '{name}');
        CREATE USER MAPPING FOR CURRENT_USER SERVER far;
        IMPORT FOREIGN SCHEMA public FROM SERVER far INTO public""")
    with near.connection:
        for query in [COUNT, "TABLE counted", f"{COUNT} WHERE i > (SELECT 0)"]:
            statement = f"CREATE TABLE kept AS {query}"
            remote = near.plan(statement).partition("Remote SQL:")[2]
            assert "count(DISTINCT" in remote or "counted" in remote
            near.run(statement)
            assert near.value("TABLE kept") == EXACT
            near.run("DROP TABLE kept")
    assert db.value(COUNT) == estimate


def test_citus_is_given_exact_counts(db, estimate):
    db.run("SET application_name = 'citus_internal gpid=10000012345'")
    assert db.value(COUNT) == EXACT
    db.run("SET application_name = 'citus_dashboard'")
    assert db.connection.execute(COUNT, prepare=False).fetchone() == (estimate,)


def test_the_manuals_role_connects_and_gets_approximate_counts():
    # A role belongs to a whole server, and the test of the manual's examples makes this one too.
    with Cluster() as cluster:
        database = Database(cluster)
        database.load_sample()
        setup, *_ = manual.examples("docs/speed.md", "Approximate count(DISTINCT)")
        setup.check(database)
        count = "SELECT count(DISTINCT user_id) FROM events"
        with cluster.connect(database.name, user="dashboard") as dashboard:
            (first,) = dashboard.execute(count).fetchone()
            assert dashboard.execute("SELECT session_user::text").fetchone() == ("dashboard",)
        assert first == database.value("SELECT hll_count(user_id, 14) FROM events")
        assert first != database.value(count)


def test_counts_within_the_argument_of_a_count_are_not_copied_over_and_over(db, estimate):
    query = COUNT
    for _ in range(30):
        query = f"SELECT count(DISTINCT (SELECT 1 FROM ({query}) q (n) WHERE n > 0))"
    assert db.plan(query).count("LEAST") == 1
    assert db.value(query) == 1
