"""An approximated count(DISTINCT) makes sense beside the rest of its query."""

import json

import pytest
from database import Database
from plans import PARALLEL, Session, outcome_of

ON = "LOAD 'sketch'; SET sketch.approximate_count_distinct = on; SET sketch.approximate_log2m = 6"
# No group has a repeat of x, but nothing tells the planner so.
TABLES = """
    CREATE TABLE t AS SELECT i AS x, i % 20 AS g, nullif(i, i / 3 * 3) AS gaps, i % 900 AS y
    FROM generate_series(1, 20000) i;
    CREATE VIEW v AS SELECT g, count(*) AS total, count(DISTINCT x) AS n FROM t GROUP BY g;
    CREATE VIEW twice AS SELECT g, n::numeric AS n FROM v;
    CREATE DOMAIN thousand AS bigint CHECK (VALUE = 1000);
    CREATE FUNCTION is_full(n bigint) RETURNS boolean IMMUTABLE RETURN n = 1000;
    CREATE FUNCTION checked(word text) RETURNS int STABLE LANGUAGE plpgsql
      AS 'BEGIN RETURN word::int; END';
    CREATE TABLE awkward AS SELECT g, 'a' COLLATE "C" AS c, 'b' COLLATE "POSIX" AS posix,
      ARRAY[to_json(g)] AS documents, 'NaN'::float8 AS nan, now() AS at FROM v;
    CREATE TABLE keyed (id int PRIMARY KEY, code text UNIQUE, mail text, a int, b int, y int,
      UNIQUE (a, b));
    CREATE UNIQUE INDEX ON keyed (lower(mail)); CREATE INDEX ON keyed (y);
    INSERT INTO keyed SELECT x, 'c' || x, 'm' || x, x % 4, x / 4, y FROM t;
    CREATE VIEW renamed AS SELECT y AS other, id::bigint AS number FROM keyed;
    CREATE TABLE parted (y int, id int PRIMARY KEY) PARTITION BY HASH (id);
    CREATE TABLE even PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
    CREATE TABLE odd PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
    INSERT INTO parted SELECT y, x FROM t; ANALYZE"""
N = "count(DISTINCT x)"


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


def was_approximated(session, query):
    return "hll_count(" in session.plan(query)


def check_exact(db, session, query):
    assert sorted(session.rows(query), key=repr) == sorted(db.rows(query), key=repr)
    assert not was_approximated(session, query)


@pytest.mark.parametrize("setup", ["", PARALLEL])
@pytest.mark.parametrize(
    ("item", "tail"),
    [
        ("x", ""),
        ("gaps", ""),
        ("gaps::text", " FILTER (WHERE x > 5000)"),
        ("gaps / 4.0", ""),
        ("(x, gaps)", " FILTER (WHERE y <> 7)"),
    ],
)
@pytest.mark.parametrize("key", ["g", "x / 1000"])
def test_it_is_never_above_the_count_of_values(db, session, setup, item, tail, key):
    source = f"FROM t GROUP BY {key}"
    both = db.rows(f"SELECT {key}, hll_count({item}, 6){tail}, count({item}){tail} {source}")
    assert {estimate > values for _, estimate, values in both} == {True, False}
    found = session.compare(f"SELECT {key}, count(DISTINCT {item}){tail} {source}", setup)
    assert sorted(found) == sorted((group, min(counts)) for group, *counts in both)
    assert ("Gather" in json.dumps(session.nodes)) == bool(setup)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT (SELECT {}) FROM t GROUP BY g",
        "SELECT {} FROM t GROUP BY ROLLUP (g)",
        "SELECT {} FROM t JOIN generate_series(0, 19) g USING (g) GROUP BY g",
        "SELECT {} FROM t WHERE x < 0",
    ],
)
def test_it_is_capped_in_any_kind_of_query(db, session, query):
    expected = db.column(query.format("least(hll_count(gaps, 6), count(gaps))"))
    query = query.format("count(DISTINCT gaps)")
    assert sorted(session.column(query)) == sorted(expected)
    assert was_approximated(session, query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT count(*), count(DISTINCT id) FROM keyed",
        "SELECT count(DISTINCT code), count(DISTINCT mail) FROM keyed",
        "SELECT count(DISTINCT lower(mail)) FROM keyed",
        'SELECT count(DISTINCT id::text COLLATE "C"), count(DISTINCT id::numeric) FROM keyed',
        "SELECT count(DISTINCT CASE WHEN y > 5 THEN id END) FROM keyed",
        "SELECT count(DISTINCT (b, a)), count(DISTINCT (y, id)), count(DISTINCT keyed) FROM keyed",
        "SELECT count(DISTINCT a || '-' || b), count(DISTINCT concat(a, '-', b)) FROM keyed",
        "SELECT count(DISTINCT b) FROM keyed GROUP BY a",
        "SELECT count(DISTINCT b) FROM (SELECT * FROM keyed WHERE y >= 0 AND a = 2) s",
        "SELECT count(DISTINCT number) FROM renamed",
        "SELECT count(DISTINCT n) FROM (SELECT other, number FROM renamed OFFSET 0) s (y, n)",
        "WITH c AS MATERIALIZED (TABLE keyed) SELECT (SELECT count(DISTINCT id) FROM c)",
        "SELECT count(DISTINCT id) FROM keyed JOIN t ON x = id",
        "SELECT count(DISTINCT id) FROM keyed FULL JOIN parted USING (id)",
        "SELECT count(DISTINCT n) FROM keyed, LATERAL (SELECT id AS n) s",
        "SELECT (SELECT count(DISTINCT id)) FROM keyed",
        "SELECT count(DISTINCT id) FROM parted",
        "SELECT count(DISTINCT id) FROM (TABLE even UNION ALL TABLE odd) s",
        "SELECT count(DISTINCT y) FROM (SELECT DISTINCT y FROM t) s",
        "SELECT count(DISTINCT y) FROM (SELECT y, sum(x) FROM t GROUP BY y) s",
        "SELECT count(DISTINCT y) FROM (SELECT y FROM t UNION SELECT 0) s",
    ],
)
def test_a_unique_column_is_exact(db, session, query):
    check_exact(db, session, query)


TESTS = [
    f"count(*) <> {N}",
    f"{N} = 1000",
    f"{N} IN (1000, 7)",
    f"{N} IN (SELECT 1000)",
    f"1000 = ALL (ARRAY[{N}])",
    f"{N} IS DISTINCT FROM count(x)",
    f"NULLIF({N}, 1000) IS NULL",
    f"CASE {N} WHEN 1000 THEN true END",
    f"CASE count(*) WHEN {N} THEN true END",
    f"CASE WHEN {N}::float8 / count(*) = 1 THEN true END",
    f"({N}, 1) = (1000, 1)",
    f"coalesce({N} + 1, 0)::text = '1001'",
    f"(SELECT {N}) = 1000",
    f"is_full({N})",
    f"count(*) > {N}",
    f"{N} < count(x)",
    f"count(*) - {N} > 0",
    f"{N} * 1.0 / count(*) < 1",
    f"{N} >= (SELECT 1000)",
    f"{N} BETWEEN 1000 AND 1000",
    f"{N} NOT BETWEEN 1000 AND 1000",
]


@pytest.mark.parametrize("test", TESTS)
def test_a_tested_count_is_exact(db, session, test):
    check_exact(db, session, f"SELECT g, {N} FROM t GROUP BY g HAVING {test}")
    check_exact(db, session, f"SELECT g, {test} FROM t GROUP BY g")
    above = test.replace(N, "n").replace("count(*)", "total").replace("count(x)", "total")
    check_exact(db, session, f"SELECT g, n FROM v WHERE {above}")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT g FROM twice WHERE n = 1000",
        "SELECT v.g FROM v JOIN (VALUES (1000)) w (n) USING (n)",
        "SELECT g FROM (v FULL JOIN (VALUES (1)) w (g) USING (g)) j WHERE j.n = 1000",
        "SELECT g FROM v WHERE v = (g, 1000::bigint, 1000::bigint)",
        "SELECT g FROM v WHERE EXISTS (SELECT FROM t WHERE x = n AND y = 100)",
        "SELECT g FROM v, LATERAL (SELECT n + 0 AS m) s WHERE m = 1000",
        "SELECT 1000 IN (SELECT n FROM v)",
        "SELECT max(n) = min(n) FROM v",
        "SELECT n = lag(n) OVER (ORDER BY g) FROM v",
        "SELECT count(*) FILTER (WHERE n = total) FROM v",
        "SELECT g FROM (SELECT g, n::float8 / total AS share FROM v) s WHERE share < 1",
        "SELECT n FROM (SELECT 0 AS n UNION ALL SELECT n FROM v) s WHERE n = 1000",
        "SELECT g, total FROM v EXCEPT SELECT g, n FROM v",
        "SELECT count(*) FROM (SELECT n FROM v UNION SELECT 1000) s",
        "WITH c AS MATERIALIZED (TABLE v) SELECT (SELECT count(*) FROM c WHERE n = 1000)",
        """WITH RECURSIVE r (n, turn) AS (SELECT n, 0 FROM v UNION ALL
             SELECT n, turn + 1 FROM r WHERE turn < 2) SELECT * FROM r WHERE n = 1000""",
        f"SELECT n = 20000 FROM (VALUES ((SELECT {N} FROM t)), (0)) s (n)",
        "SELECT n = 1000 FROM v GROUP BY n",
        "SELECT count(*) FROM v GROUP BY n",
        "SELECT DISTINCT n FROM v",
        "SELECT count(*) OVER (PARTITION BY n) FROM v",
        "SELECT n / total FROM v",
        "SELECT floor(n::float8 / total) FROM v",
        "SELECT total + -1 * n FROM v",
        "SELECT n + -total FROM v",
        """WITH RECURSIVE r (n) AS (SELECT n FROM v UNION ALL SELECT n FROM r)
           CYCLE n SET has_looped USING path SELECT n, has_looped FROM r""",
    ],
)
def test_a_count_that_is_tested_further_up_is_exact(db, session, query):
    check_exact(db, session, query)


@pytest.mark.parametrize(
    "use",
    [
        "7 / (count(*) - count(DISTINCT greatest(x, 40)))",
        "7 / (count(DISTINCT x) / 1000)",
        "count(*) - count(DISTINCT x)",
        "sqrt(count(DISTINCT x) + -1000)",
        "count(DISTINCT x)::thousand",
        "count(DISTINCT y)::numeric(2)",
        "(count(DISTINCT y) * 728)::smallint",
        "count(DISTINCT y)::int * 47721858",
        "count(DISTINCT y) * 204963823041217240",
        "(SELECT 1 LIMIT count(DISTINCT x) + -1000)",
        "count(DISTINCT y) + 9223372036854775762",
        "(SELECT g FROM v WHERE n < 1000)",
        "(SELECT n FROM v UNION SELECT 1000)",
        "CASE WHEN count(DISTINCT x) >= 1000 THEN 1 ELSE 1 / (count(*) - 1000) END",
        "CASE WHEN count(DISTINCT x) >= 1000 THEN 1 ELSE sqrt(999 - count(*)) END",
    ],
)
def test_a_count_that_could_make_its_query_fail_is_exact(db, session, use):
    check_exact(db, session, f"SELECT {use} FROM t GROUP BY g")


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT g, {N}::int FROM t WHERE g = 3 GROUP BY g HAVING count(*) = 1000 AND {N} > 9",
        f"SELECT round(100.0 * {N} / count(*), 1), 100 * {N} / count(*), sum(y) / {N} FROM t",
        f"SELECT to_char({N}, '99G999') || ' users', CASE WHEN {N} > 5 THEN {N} END FROM t",
        "SELECT g, coalesce(n, 0) FROM v WHERE g = 3 AND total = 1000 AND n >= 5 ORDER BY n DESC",
        "SELECT json_agg(v), avg(n) FROM v",
        "SELECT n, n / sum(total) OVER () FROM twice JOIN (SELECT g, total FROM v) s USING (g)",
        "SELECT n FROM v UNION ALL SELECT 0",
        "SELECT 100.0 * n / sum(n) OVER (), n::float8 / lag(n) OVER (ORDER BY g) FROM v",
        "SELECT total / NULLIF(n, 0), total / greatest(n, 1), format('%s users', n) FROM v",
        "SELECT n::numeric(18, 2), n::varchar(20), (avg(n) OVER ())::int FROM v",
        f"SELECT sum(y) / count(*), sum(y) / NULLIF({N}, 0) FROM t GROUP BY g HAVING {N} > 9",
        f"SELECT {N} FROM t WHERE g IN (SELECT g FROM t GROUP BY g ORDER BY {N} DESC LIMIT 3)",
        "SELECT count(DISTINCT y), count(DISTINCT id) FROM keyed HAVING count(DISTINCT a) = 4",
        "SELECT count(DISTINCT b) FROM keyed",
        "SELECT count(DISTINCT b) FROM keyed GROUP BY a / 2",
        "SELECT count(DISTINCT id % 900) FROM keyed",
        "SELECT count(DISTINCT CASE WHEN id > 5 THEN y END) FROM keyed",
        "SELECT count(DISTINCT other) FROM renamed",
        "SELECT count(DISTINCT y) FROM (SELECT y, x FROM t GROUP BY y, x) s",
    ],
)
def test_other_uses_are_still_approximated(session, query):
    assert was_approximated(session, query)
    assert session.rows(query)


def test_no_estimate_decides_how_many_rows_a_divisor_counts(db, session):
    for group in range(4):
        query = f"SELECT 100 / count(*) FROM v WHERE n >= 1000 AND g = {group}"
        check_exact(db, session, query)


@pytest.mark.parametrize(
    "use",
    [
        "('x' || g)::int",
        "('x' || g)::date",
        "('x' || g)::jsonb",
        "to_jsonb('x' || g)::numeric",
        "(g + 40000)::smallint",
        "(g + 2) * 2000000000",
        "count(*) * 9000000000000000000",
        "to_date('x' || g, 'YYYY')",
        "chr(-1 - g)",
        "acos(g + 2)",
        "exp(g + 1000::float8)",
        "ntile(0) OVER ()",
        "(SELECT u.x FROM t u WHERE u.g = t.g)",
        "checked('x')",
    ],
)
def test_no_estimate_lets_through_a_row_that_fails(db, session, use):
    passing = f"FROM t GROUP BY g HAVING {N} < 1000"
    assert session.rows(f"SELECT g {passing}")
    check_exact(db, session, f"SELECT {use} {passing}")
    check_exact(db, session, f"SELECT {use} FROM t WHERE g IN (SELECT g {passing}) GROUP BY g")


@pytest.mark.parametrize(
    "use",
    [
        "c < posix",
        "greatest(c, posix)",
        "c IS DISTINCT FROM posix",
        "documents = documents",
        "interval '1 s' / NULLIF(nan, 0)",
        "to_char(nan::numeric, 'RN')",
    ],
)
def test_no_estimate_lets_through_a_value_that_fails(db, session, use):
    check_exact(db, session, f"SELECT {use} FROM v JOIN awkward USING (g) WHERE n < 1000")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT json_build_object((array_agg(nullif(g, 19) ORDER BY n, g))[1], 1) FROM v",
        "SELECT (SELECT unnest(array_agg(g ORDER BY n, g)) FROM v LIMIT 1)",
        f"SELECT ('x' || g)::int FROM t GROUP BY g HAVING NULLIF({N} / 1000, 0) IS NULL",
        "SELECT coalesce(NULLIF(floor(n / 1000.0), 0), 1 / (total - 1000)) FROM v",
    ],
)
def test_no_estimate_picks_through_an_array_or_a_guard(db, session, query):
    check_exact(db, session, query)


def test_an_exact_count_does_not_bind_its_like_in_another_query(db, session):
    query = f"SELECT {N} FROM t WHERE g IN (SELECT g FROM t GROUP BY g HAVING {N} = 1000)"
    assert session.column(query) == db.column("SELECT least(hll_count(x, 6), 20000) FROM t")
    assert was_approximated(session, query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT {word}::int FROM (SELECT g FROM v ORDER BY n, g LIMIT 1) s",
        "SELECT {word}::int FROM (SELECT DISTINCT ON (total) g FROM v ORDER BY total, n, g) s",
        "SELECT {word}::int FROM (SELECT g, rank() OVER (ORDER BY n, g) FROM v) s WHERE rank < 2",
        "SELECT checked({word}) FROM v ORDER BY n, g LIMIT 1",
        "SELECT c FROM (SELECT checked({word}) AS c, g, n FROM v) s ORDER BY n, g LIMIT 1",
    ],
)
def test_no_estimate_picks_a_first_row_that_fails(db, session, query):
    assert session.column("SELECT g FROM v ORDER BY n, g LIMIT 1") != [0]
    check_exact(db, session, query.format(word="CASE g WHEN 0 THEN '7' ELSE 'x' END"))


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT g::text::int, sum(y / x) FROM t WHERE sqrt(x) > 2 GROUP BY 1 HAVING {N} > 9",
        f"SELECT k, {N} FROM (SELECT x, chr(g + 65) k FROM t) s GROUP BY k ORDER BY 2 LIMIT 3",
        f"WITH c AS (SELECT x, g / x AS k FROM t) SELECT k FROM c GROUP BY k HAVING {N} > 9",
        f"SELECT sqrt(g), {N} FROM t GROUP BY g ORDER BY 2",
        f"""SELECT lower(g::text), 100 * {N} / count(*), {N}::float8 / count(*) * 100,
                   round(100.0 * {N} / NULLIF(sum(y), 0), 1) FROM t GROUP BY g HAVING {N} > 9""",
        """SELECT g, (SELECT max(y) FROM t), now() - interval '1 day' FROM v
           WHERE n > 9 AND g IN (1, 2) AND g IS DISTINCT FROM 5""",
        f"""SELECT date_trunc('day', at), at::date::timestamp, extract(epoch FROM at), left(c, 3)
            FROM awkward WHERE g IN (SELECT g FROM t GROUP BY g ORDER BY {N} DESC LIMIT 5)""",
        f"SELECT count(*) - count(gaps), ntile(4) OVER (ORDER BY {N}) FROM t GROUP BY g",
    ],
)
def test_an_estimate_picks_rows_where_nothing_after_it_can_fail(session, query):
    assert was_approximated(session, query)
    assert session.rows(query)


def test_a_cached_plan_sees_a_new_key(cluster):
    database = Database(cluster)
    database.run(f"""CREATE TABLE t AS SELECT generate_series(1, 1000) * 7 AS x; {ON};
                     PREPARE q AS SELECT {N} FROM t""")
    assert database.value("EXECUTE q") < 1000
    database.run("ALTER TABLE t ADD UNIQUE (x)")
    assert database.value("EXECUTE q") == 1000


@pytest.mark.parametrize(
    ("encoding", "letter", "takes_text"),
    [
        ("WIN1252", r"\x81", False),
        ("EUC_JP", r"\xa9a1", False),
        ("MULE_INTERNAL", r"\x81e9", False),
        ("LATIN1", r"\x81", True),
        ("SQL_ASCII", r"\xff", True),
    ],
)
def test_any_text_of_any_encoding_is_counted(cluster, encoding, letter, takes_text):
    options = f"TEMPLATE template0 LOCALE 'C' ENCODING {encoding}"
    with cluster.connect() as connection:
        connection.execute(f"CREATE DATABASE in_{encoding} {options}")
    with cluster.connect(f"in_{encoding.lower()}", client_encoding="SQL_ASCII") as connection:
        connection.execute(f"""CREATE EXTENSION sketch; {ON}; CREATE TABLE t AS
            SELECT i, convert_from('{letter}', '{encoding}') || i AS s
            FROM generate_series(1, 5) i""")
        texts = ["s", "s::name", "s::char(9)", "ARRAY[s]", "(i, s)", "t", "to_jsonb(s)"]
        for item in [*texts, "i", "(i, i::numeric)"]:
            query = f"SELECT count(DISTINCT {item}) FROM t"
            assert connection.execute(query).fetchone() == (5,), item
            plan = repr(connection.execute(f"EXPLAIN VERBOSE {query}").fetchall())
            assert ("hll_count" in plan) == (takes_text or item not in texts), item


def test_every_type_that_sql_can_count_is_counted(cluster):
    database = Database(cluster)
    database.run("""CREATE TYPE pair AS (a int, b bit(3)); CREATE TYPE nothing AS ();
                    CREATE TYPE mood AS ENUM ('1')""")
    spellings = ["1", "{1}", "(1,101)", "()", "[1,2)", "{[1,2)}", "empty", "{}", "infinity", "NaN"]
    spellings += ["2025-01-01", "10:00", "10.0.0.1", "08:00:2b:01:02:03", "0" * 32, "0/1", "(0,1)"]
    types = database.column("""SELECT oid::regtype::text FROM pg_type
                               WHERE typtype <> 'p' AND typname !~ '^_?pg_(?!lsn)'""")
    session = Session(database, ON)
    counted = 0
    for name in types:
        for spelling in spellings:
            query = f"""SELECT count(DISTINCT x), count(DISTINCT (x, 1))
                        FROM (VALUES ('{spelling}'::{name}), (NULL)) v (x)"""
            if isinstance(exact := outcome_of(database, query), list):
                assert session.outcome(query) == exact, query
                counted += 1
    assert counted > 400
