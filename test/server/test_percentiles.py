"""sketch.approximate_percentiles gives the server's own answers, or estimates that are near."""

import json
import re

import pytest
from database import Database
from percentiles import ON, check_near, sorted_nothing
from plans import PARALLEL, Session, outcome_of

# The first 900 rows have few enough values for an exact sketch.
TABLES = """
    CREATE DOMAIN even AS int NOT NULL CHECK (VALUE % 2 = 0);
    CREATE DOMAIN price AS numeric(9, 2); CREATE DOMAIN nanoseconds AS bigint;
    CREATE TABLE many AS SELECT i, i % 7 AS g, nullif(exp(4 + 6 * draw), 1) AS ms
    FROM generate_series(1, 30000) i, LATERAL (SELECT abs(hashint4(i)) / 2 ^ 31) draws (draw);
    CREATE TABLE few AS SELECT i, g, CASE WHEN i % 11 > 0 AND g < 6 THEN ms END AS ms FROM many
    WHERE i <= 900; ANALYZE"""
VALUES = [
    "ms",
    "-ms",
    "ms::real",
    "ms::smallint",
    "ms::int - 20",
    "ms::bigint",
    "ms::numeric(7, 2)",
    "(ms * 1e6)::numeric(15, 4)",
    "ms::price",
    "(2 * coalesce(ms, 0)::int)::even",
    "ms::bigint + 1700000000000000001",
    "(ms::bigint * 400000000000001)::nanoseconds",
    "-9007199254740000 - ms::bigint",
]
FRACTIONS = ["0", "0.07", "0.5", "0.95", "1", "ARRAY[0.99, 0, NULL, 1 / 3.0]", "g / 6.0"]
KINDS = ["cont", "disc"]


@pytest.fixture(scope="module")
def db(cluster):
    database = Database(cluster)
    database.run(TABLES)
    return database


@pytest.fixture
def session(db):
    session = Session(db, ON)
    with session.connection:
        yield session


def percentile(kind, fraction, order):
    return f"percentile_{kind}({fraction}) WITHIN GROUP (ORDER BY {order})"


def calls_of(value):
    return [
        percentile(kind, fraction, f"{value} {direction}")
        for kind in KINDS
        for fraction in FRACTIONS
        for direction in ["", "DESC"]
    ]


def as_sent(database, query):
    """The columns' descriptions and their text, as a client gets them."""
    result = database.run(query).pgresult
    columns = range(result.nfields)
    rows = [[result.get_value(row, each) for each in columns] for row in range(result.ntuples)]
    return [(result.fname(each), result.ftype(each), result.fmod(each)) for each in columns], rows


@pytest.mark.parametrize("value", VALUES)
def test_an_exact_sketch_sends_the_servers_own_answer(db, session, value):
    query = f"SELECT {', '.join(calls_of(value))} FROM few GROUP BY ROLLUP (g) ORDER BY g"
    assert as_sent(session, query) == as_sent(db, query)
    assert sorted_nothing(session)


@pytest.mark.parametrize("value", VALUES)
def test_a_dense_sketch_is_near_and_keeps_the_type(db, session, value):
    calls = ", ".join(calls_of(value))
    query = f"SELECT {calls} FROM many GROUP BY g ORDER BY g"
    assert as_sent(session, query)[0] == as_sent(db, query)[0]
    # A driver doesn't know an array of a domain.
    parts = [f"({call})[1]" if "ARRAY" in call else call for call in calls_of(value)]
    check_near(db, session, f"SELECT {', '.join(parts)} FROM many GROUP BY g ORDER BY g")
    assert session.scans


@pytest.mark.parametrize(
    ("values", "type_name"),
    [
        ("-inf,-1.7e308,-5e-324,0,5e-324,1.7e308,inf,inf,NaN,NULL", "float8"),
        ("-inf,-3.4e38,1e-45,0.1,3.4e38,NaN", "real"),
        ("-32768,0,32767", "smallint"),
        ("-999999999999.999,0.001,999999999999.999,NaN", "numeric(15, 3)"),
        (f"{-(2**63)},{1 - 2**63},{-(2**53) - 1},{-(2**53)},0,{2**53},{2**53 + 1}", "bigint"),
        (f"7,{2**62 + 1},{2**62 + 2},{2**62 + 2},{2**63 - 2},{2**63 - 1}", "bigint"),
        ("NULL", "int"),
        ("", "int"),
    ],
)
def test_the_limits_of_a_type_are_the_servers_own(db, session, values, type_name):
    fractions = [step / 20 for step in range(21)]
    calls = [
        percentile(kind, fraction, f"v::{type_name} {direction}")
        for kind in KINDS
        for fraction in [*fractions, f"ARRAY{fractions}"]
        for direction in ["NULLS FIRST", "USING >"]
    ]
    query = f"SELECT {', '.join(calls)} FROM unnest('{{{values}}}'::text[]) v"
    assert as_sent(session, query) == as_sent(db, query)
    assert sorted_nothing(session)


@pytest.mark.parametrize(
    "fraction",
    [
        "95",
        "-0.1",
        "'NaN'::float8",
        "'inf'::float8",
        "(SELECT NULL::float8)",
        "ARRAY[0.5, 2, -1]",
        "(SELECT NULL::float8[])",
        "'{}'::float8[]",
        "'{NULL}'::float8[]",
        "'[3:4][0:1]={{0.1,NULL},{1,0.5}}'::float8[]",
    ],
)
@pytest.mark.parametrize("kind", KINDS)
def test_odd_fractions_give_the_servers_own_nulls_and_errors(db, session, kind, fraction):
    for value in ["ms", "ms::int", "ms::bigint"]:
        for condition in ["true", "ms IS NULL", "i < 0"]:
            query = f"SELECT {percentile(kind, fraction, value)}::text FROM few WHERE {condition}"
            assert session.outcome(query) == outcome_of(db, query), query
            assert "quantiles_percentile_" in session.plan(query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT {} FILTER (WHERE i % 3 = 0) FROM many",
        "SELECT (SELECT {}) FROM many GROUP BY g ORDER BY g",
        "SELECT {} FROM many JOIN generate_series(0, 3) g USING (g) GROUP BY CUBE (g) ORDER BY g",
        "SELECT max({}) OVER (ORDER BY g) FROM many GROUP BY g ORDER BY g",
    ],
)
@pytest.mark.parametrize("value", ["ms", "ms::bigint"])
def test_it_is_near_in_any_kind_of_query(db, session, query, value):
    check_near(db, session, query.format(percentile("disc", "(SELECT 0.9)", value)))


def test_a_filter_keeps_a_value_from_being_computed(db, session):
    call = percentile("disc", 0.5, "1000::bigint / g")
    query = f"SELECT {call} FILTER (WHERE nullif(g, 0) > 0) FROM many"
    assert session.rows(query) == db.rows(query)
    assert sorted_nothing(session)


@pytest.mark.parametrize(
    "call",
    [
        percentile("disc", 0.5, "ms::numeric"),
        percentile("disc", 0.5, "ms::numeric(16, 2)"),
        percentile("disc", 0.5, "ms::text"),
        percentile("disc", 0.5, "ms::int::money"),
        percentile("cont", 0.5, "ms * interval '1 ms'"),
        "mode() WITHIN GROUP (ORDER BY ms)",
    ],
)
def test_what_a_double_cannot_hold_stays_exact(db, session, call):
    assert as_sent(session, f"SELECT {call} FROM many") == as_sent(db, f"SELECT {call} FROM many")
    assert "quantiles" not in json.dumps(session.nodes)


def test_an_order_of_the_users_own_stays_exact(db, session):
    db.run("""
        CREATE FUNCTION by_digit(a int, b int) RETURNS int IMMUTABLE RETURN a % 10 - b % 10;
        CREATE FUNCTION before(a int, b int) RETURNS boolean IMMUTABLE RETURN a % 10 < b % 10;
        CREATE FUNCTION level(a int, b int) RETURNS boolean IMMUTABLE RETURN a % 10 = b % 10;
        CREATE OPERATOR <<< (FUNCTION = before, LEFTARG = int, RIGHTARG = int);
        CREATE OPERATOR === (FUNCTION = level, LEFTARG = int, RIGHTARG = int);
        CREATE OPERATOR CLASS digits FOR TYPE int USING btree
          AS OPERATOR 1 <<<, OPERATOR 3 ===, FUNCTION 1 by_digit(int, int)""")
    assert session.value(f"SELECT {percentile('disc', 0.25, 'i USING <<<')} FROM few") % 10 == 2


def test_percentiles_of_one_value_share_a_sketch_in_a_parallel_scan(db, session):
    session.run(f"{PARALLEL}; SET sketch.approximate_count_distinct = on")
    calls = [percentile("cont", 0.5, "ms"), percentile("disc", 0.1, "ms DESC"), "count(DISTINCT i)"]
    check_near(db, session, f"SELECT {', '.join(calls)} FROM many GROUP BY g ORDER BY g")
    (scan,) = session.scans
    assert scan["Parallel Aware"]
    assert re.findall(r"PARTIAL (\w+)", str(scan["Output"])) == [
        "quantiles_add_agg",
        "hll_count",
        "count",
    ]


def test_each_setting_changes_only_its_own_aggregate(db, session):
    query = f"SELECT {percentile('cont', 0.5, 'ms')}, count(DISTINCT i / 2) FROM many"

    def are_exact():
        return [a == b for a, b in zip(session.row("EXECUTE q"), db.row(query), strict=True)]

    session.run(f"PREPARE q AS {query}")
    assert are_exact() == [False, True]
    session.run("SET sketch.approximate_count_distinct = on")
    assert are_exact() == [False, False]
    session.run("RESET sketch.approximate_percentiles")
    assert are_exact() == [True, False]


P95 = percentile("cont", 0.95, "ms")
THREE = percentile("cont", "ARRAY[0.5, 0.9, 0.99]", "ms")
BY_GROUP = f"(SELECT g, {P95} AS p, {THREE} AS ps FROM many GROUP BY g) groups"


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT round(p::numeric, 2), p::int, p::numeric(18, 2) FROM {BY_GROUP} ORDER BY g",
        f"SELECT p / 1000, round(p)::int, ceil(p) FROM {BY_GROUP} ORDER BY g",
        f"SELECT round(p / 10)::int, (p / 2.5)::int FROM {BY_GROUP} ORDER BY g",
        f"SELECT ps[3] / ps[1], 1 / NULLIF(p, 0), ps[1:2] FROM {BY_GROUP} ORDER BY g",
        f"SELECT unnest({THREE}) FROM many",
        f"SELECT each FROM {BY_GROUP}, unnest(ps) each ORDER BY g, each",
        f"SELECT ceil(p) FROM {BY_GROUP} WHERE ps[1] > 100 ORDER BY p DESC LIMIT 3",
        f"SELECT {THREE} FROM many WHERE g IN (SELECT g FROM {BY_GROUP} WHERE p > 100)",
    ],
)
def test_a_percentile_that_is_shown_or_ranked_is_near(db, session, query):
    check_near(db, session, query)


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT i FROM many WHERE ms = (SELECT {percentile('disc', 0.95, 'ms')} FROM many)",
        f"SELECT count(*) FROM many JOIN {BY_GROUP} USING (g) WHERE ms > p",
        f"SELECT {P95} - {percentile('cont', 0.25, 'ms')}, {THREE} FROM many",
        f"""SELECT {percentile("cont", 0.9, "ms::int")} - 1, {percentile("disc", 0.9, "ms::int")}
            FROM many""",
        f"SELECT p FROM {BY_GROUP} WHERE ps[1] = ps[2] OR g = 1",
        f"SELECT each FROM {BY_GROUP}, unnest(ps) each WHERE each <> p",
        f"SELECT each FROM (SELECT unnest({THREE}) each FROM many) s GROUP BY each",
        f"SELECT (ARRAY[1])[p::int] FROM {BY_GROUP}",
        f"SELECT generate_series(1, p::int, 5000) FROM {BY_GROUP}",
        f"SELECT 1 / ({percentile('cont', 0.5, 'ms / 2000')})::int FROM many",
        f"SELECT 1 / p::numeric(20, 0) FROM {BY_GROUP}",
        f"SELECT 1 / round(p)::int FROM {BY_GROUP}",
        f"SELECT (p / 0.00001)::int FROM {BY_GROUP}",
        f"SELECT (p / '1e-5'::float8)::int FROM {BY_GROUP}",
        f"""SELECT {percentile("cont", "(g + 2)", "1")}
            FROM {BY_GROUP} WHERE p > 1e6 GROUP BY g""",
    ],
)
def test_a_percentile_that_is_tested_or_could_fail_is_exact(db, session, query):
    assert session.outcome(query) == outcome_of(db, query)
    assert not re.search(r"quantiles_add_agg\(\W*(many\.)?ms", json.dumps(session.nodes))
