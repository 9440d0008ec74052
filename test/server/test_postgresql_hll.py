"""Against postgresql-hll itself, in a database of its own."""

import itertools

import manual
import pytest
from cluster import Installation
from database import Database
from psycopg import errors

pytestmark = pytest.mark.skipif(
    not Installation.current().has_extension("hll"), reason="postgresql-hll is not installed"
)

HASHED = {
    "boolean": "i % 2 = 0",
    "smallint": "(i * 300)::smallint",
    "integer": "i * 20000000",
    "bigint": "i * 90000000000000000",
    "text": "left(repeat('aé' || i, 99), i + 99)",
    "bytea": "substr(sha512(i::text::bytea) || sha512('x'), 1, i + 99)",
}
HASHED_BY_ANY = [
    *HASHED.values(),
    *("i / 7.0", "i / 7::real", "i / 7::float8", "abs(i)::oid", "i::money", 'i::"char"'),
    *("md5(i::text)::uuid", "i::text::name", "i::char(9)", "i::varchar", "i::bit(12)"),
    *("date '2020-01-01' + i", "to_timestamp(i)", "to_timestamp(i)::timestamp"),
    *("to_timestamp(i)::time", "to_timestamp(i)::timetz", "i * interval '25 hours'"),
    *("inet '10.0.1.0' + i", "left(md5(i::text), 12)::macaddr", "point(i, 1)", "ARRAY[i, 1]"),
    *("to_jsonb(ARRAY[i])", "to_json(i)", "int4range(i, 200)", "repeat(i::text, 9000)"),
]
# At its default parameters these are empty, explicit, sparse and full.
USERS_BY_DAY = [0, 50, 400, 30000]


@pytest.fixture(scope="module")
def ours(cluster):
    return Database(cluster)


@pytest.fixture(scope="module")
def theirs(cluster):
    return Database(cluster, extensions=["hll"])


@pytest.mark.parametrize(
    ("function", "value"), [*HASHED.items(), *(("any", value) for value in HASHED_BY_ANY)]
)
def test_hashes_are_equal(ours, theirs, function, value):
    seeds = ["", ", 1", ", 2147483647", ", -5"]
    calls = ", ".join(f"hll_hash_{function}({value}{seed})" for seed in seeds)
    query = f"SELECT {calls} FROM generate_series(-99, 99) i"
    assert ours.rows(query) == theirs.rows(query)


@pytest.mark.parametrize(("log2m", "regwidth"), itertools.product(range(4, 18), range(1, 8)))
def test_registers_are_equal_both_ways(ours, theirs, log2m, regwidth):
    def build(first, last, sparse):
        hashes = f"SELECT hll_hash_integer(i) FROM generate_series({first}, {last}) i"
        return f"(SELECT hll_add_agg(h, {log2m}, {regwidth}, 0, {sparse}) FROM ({hashes}) _ (h))"

    def full_form(value):
        """With the sparse form off, equal registers are equal bytes."""
        return theirs.value("SELECT %s::bytea::hll::text", [value[:2] + b"\0" + value[3:]])

    for count, sparse in itertools.product([1, 2**log2m // 8, min(20 * 2**log2m, 50000)], [0, 1]):
        if sparse and log2m + regwidth < 8:
            continue  # It can't read all of its own sparse values at this width.
        export = f"hll_export({{}}, {regwidth}, 0, {sparse})"
        built_there = theirs.value(f"SELECT hll_send({build(1, count, sparse)})")
        built_here = ours.value(f"SELECT {export.format(build(1, count, sparse))}")
        assert full_form(built_here) == full_form(built_there)

        registers = "SELECT array_agg(least(r, %s)) FROM unnest(hll_registers({})) r"
        assert ours.value(registers.format("%s::bytea::hll"), [255, built_there]) == ours.value(
            registers.format(build(1, count, sparse)), [2**regwidth - 1]
        )

        more = build(count + 1, count + 30, sparse)
        assert theirs.value(
            f"SELECT %s::bytea::hll || {more} = {build(1, count + 30, sparse)}", [built_here]
        )


def test_an_export_merges_at_its_default_parameters(ours, theirs):
    build = "(SELECT hll_add_agg(hll_hash_integer(i)) FROM generate_series({}, {}) i)"
    for count in USERS_BY_DAY:
        exported = ours.value(f"SELECT hll_export({build.format(1, count)})")
        union = f"%s::bytea::hll || {build.format(count + 1, 40000)}"
        assert theirs.value(f"SELECT {union} = {build.format(1, 40000)}", [exported])


FURNISHINGS = r"""
    CREATE DOMAIN audience AS hll(12) DEFAULT hll_empty(12) CHECK (#VALUE < 1e6) NOT NULL;
    CREATE DOMAIN crowds AS audience[] CHECK (cardinality(VALUE) < 9);
    CREATE TABLE furnished (
      day int,
      "Sized" hll(14) DEFAULT hll_empty(14) CONSTRAINT small CHECK (hll_cardinality("Sized") < 1e6),
      list hll(10)[], named audience, nested crowds, hash hll_hashval DEFAULT hll_hash_text('x'),
      note text DEFAULT 'CREATE EXTENSION IF NOT EXISTS hll WITH'
    ) PARTITION BY RANGE (day);
    CREATE TABLE furnished_early PARTITION OF furnished FOR VALUES FROM (0) TO (9);
    CREATE TABLE furnished_late PARTITION OF furnished DEFAULT;
    CREATE INDEX by_size ON furnished (hll_cardinality("Sized")) WHERE #named > 0;
    COMMENT ON INDEX by_size IS 'kept'; COMMENT ON CONSTRAINT small ON furnished IS 'kept too';
    INSERT INTO furnished (day, "Sized", list, named, nested)
    SELECT day, hll_empty(14) || h, ARRAY[hll_empty(10) || h, NULL], hll_empty(12) || h,
      ARRAY[hll_empty(12)::audience]
    FROM unnest('{1,20}'::int[]) day, hll_hash_integer(day) h;
    CREATE TABLE parent (h hll CONSTRAINT few CHECK (#h < 9));
    CREATE TABLE child (LIKE parent INCLUDING ALL); ALTER TABLE child INHERIT parent;
    CREATE INDEX by_count ON child ((#h)); ALTER TABLE child CLUSTER ON by_count;
    CREATE TABLE notes AS SELECT 'CREATE EXTENSION IF NOT EXISTS hll WITH' AS note"""
OWN_OBJECTS = """
    CREATE AGGREGATE sum(hll) (SFUNC = hll_union_trans, STYPE = internal, FINALFUNC = hll_pack,
      COMBINEFUNC = hll_union_internal, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize);
    CREATE AGGREGATE uniques(hll_hashval) (SFUNC = hll_add_trans0, STYPE = internal,
    FINALFUNC = hll_card_unpacked);
    CREATE AGGREGATE whole(hll_hashval, int) (SFUNC = hll_add_trans1, STYPE = internal,
    FINALFUNC = hll_ceil_card_unpacked);
    CREATE OPERATOR + (LEFTARG = hll, RIGHTARG = hll_hashval, FUNCTION = hll_add)"""
# All that is declared about the furnished tables, but for what only postgresql-hll shows of a size.
DEFINITIONS = r"""
    SELECT regexp_replace(definition, ',5,-1,1', '') FROM (
      SELECT concat_ws(' ', attrelid::regclass, attname, format_type(atttypid, atttypmod),
      adbin IS NULL)
      FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
      WHERE attrelid::regclass::text ~ '^furnished(_early|_late)?$' AND attnum > 0
      UNION ALL SELECT concat_ws(' ', conrelid::regclass, pg_get_constraintdef(oid),
      obj_description(oid))
      FROM pg_constraint WHERE connamespace = 'public'::regnamespace
      UNION ALL SELECT concat(pg_get_indexdef(indexrelid), indisvalid, indisclustered,
      obj_description(indexrelid))
      FROM pg_index WHERE indrelid::regclass::text ~ '^(furnished|child)'
      UNION ALL SELECT concat_ws(' ', typname, format_type(typbasetype, typtypmod), typnotnull,
      typdefault IS NULL)
      FROM pg_type WHERE typtype = 'd' AND typnamespace = 'public'::regnamespace
    ) found (definition) ORDER BY 1"""


def run_section(database, title):
    (example,) = manual.examples("docs/migrating.md", title)
    return example.run(database)


def assert_furnished(database, definitions):
    assert database.column("SELECT extname FROM pg_extension ORDER BY 1") == ["plpgsql", "sketch"]
    assert database.column(DEFINITIONS) == definitions
    database.run("INSERT INTO furnished (day) VALUES (30)")
    assert database.rows(
        """SELECT #"Sized", hll_log2m("Sized"), #list[1], #named, #nested[1] FROM furnished
            ORDER BY day"""
    ) == [(1, 14, 1, 1, 0), (1, 14, 1, 1, 0), (0, 14, None, 0, None)]
    assert database.value("SELECT note ~ ' hll ' FROM notes")


@pytest.fixture
def analytics(cluster):
    with cluster.connect() as connection:
        connection.execute("DROP DATABASE IF EXISTS analytics WITH (FORCE)")
    database = Database(cluster, "analytics", extensions=["hll"])
    database.run(f"""
        CREATE TABLE visits AS
        SELECT date '2024-12-31' + day::int AS day, 100000 * day + generate_series(1, users) AS id
        FROM unnest(ARRAY{USERS_BY_DAY}) WITH ORDINALITY AS days (users, day);
        CREATE TABLE daily (day date PRIMARY KEY, users hll);
        INSERT INTO daily SELECT day, hll_add_agg(hll_hash_bigint(id)) FROM visits GROUP BY 1;
        INSERT INTO daily VALUES ('2025-01-01', hll_empty())""")
    assert database.column("SELECT hll_type(users) FROM daily ORDER BY day") == [1, 2, 3, 4]
    return database


def assert_keeps_counting(database):
    def counts():
        return database.column("SELECT #users FROM daily WHERE day > '2025-01-01' ORDER BY day")

    def add(shift):
        database.run(f"""
            UPDATE daily SET users = users || (
              SELECT hll_add_agg(hll_hash_bigint(id + {shift}))
              FROM visits WHERE day = daily.day)""")

    three_errors = 3 * 1.04 / 2048**0.5
    migrated = counts()
    assert migrated[0] == USERS_BY_DAY[1]
    assert migrated == pytest.approx(USERS_BY_DAY[1:], rel=three_errors)
    add(0)
    assert counts() == migrated
    add(10**9)
    assert counts() == pytest.approx([2 * users for users in USERS_BY_DAY[1:]], rel=three_errors)
    with pytest.raises(errors.DatatypeMismatch, match="hll_hash_bigint"):
        database.run("UPDATE daily SET users = hll_add(users, 1::bigint)")


def test_the_manuals_dump_and_restore(cluster, analytics):
    old = analytics
    old.run(f"""{FURNISHINGS}; {OWN_OBJECTS};
                CREATE ROLE analyst; GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO analyst""")
    old.run("""
        CREATE TABLE typed (a hll(10), b hll(14, 4, 0, 0), c hll(11, 5, -1, 1) DEFAULT hll_empty(),
                            d hll_hashval DEFAULT hll_hash_text('x'));
        INSERT INTO typed SELECT hll_add_agg(h, 10), hll_add_agg(h, 14, 4, 0, 0)
        FROM (SELECT hll_hash_bigint(id) AS h FROM visits) hashes;
        CREATE VIEW counts AS
        SELECT #hll_union_agg(users) AS merged, hll_cardinality((SELECT a FROM typed)) AS a,
          (SELECT #(hll_hash_any(1) || hll_add(hll_union(b, b), 1::hll_hashval) || d)
           FROM typed) AS b,
          (SELECT #hll_add_agg(hll_hash_bigint(id, 7), 12, 5, -1, 1) FROM visits) AS seeded,
          max(hll_log2m(users)) AS log2m,
          count(*) FILTER (WHERE users <> hll_empty(11, 5, -1, 1) AND hll_eq(users, users)) AS used
        FROM daily;
        CREATE MATERIALIZED VIEW rolling AS
        SELECT day, hll_union_agg(users) OVER (ORDER BY day ROWS 1 PRECEDING) FROM daily""")
    run_section(old, "By dump and restore")

    new = Database.existing(cluster, "migrated")
    assert_furnished(new, old.column(DEFINITIONS))
    own = """SELECT #sum(named + h), uniques(h), whole(h, 9)
        FROM furnished, hll_hash_integer(day) h WHERE day < 30"""
    assert new.row(own) == old.row(own) == (2, 2, 2)
    assert "analyst=X" in new.value("SELECT proacl::text FROM pg_proc WHERE proname = 'hll_union'")
    assert new.row("TABLE counts") == pytest.approx(old.row("TABLE counts"), rel=0.05)
    assert new.value("SELECT count(*) FROM rolling") == len(USERS_BY_DAY)
    assert_keeps_counting(new)


def test_the_manuals_migration_in_place(analytics):
    analytics.run(FURNISHINGS)
    before = analytics.column(DEFINITIONS)
    analytics.run("CREATE VIEW forgotten AS SELECT #users FROM daily")
    with pytest.raises(AssertionError, match="forgotten"):
        run_section(analytics, "In place")
    assert analytics.column(DEFINITIONS) == before

    analytics.run("DROP VIEW forgotten")
    run_section(analytics, "In place")
    assert_furnished(analytics, before)
    assert_keeps_counting(analytics)


def test_the_check_lists_what_will_not_move_and_changes_nothing(analytics):
    analytics.run(FURNISHINGS)
    analytics.run(OWN_OBJECTS)
    analytics.run(r"""
        CREATE VIEW printed AS SELECT hll_print(users)::text FROM daily;
        CREATE VIEW filled AS SELECT day FROM daily WHERE users IS NOT NULL;
        CREATE POLICY unfilled ON daily USING (users IS NULL);
        CREATE FUNCTION tune() RETURNS int LANGUAGE plpgsql
        AS 'BEGIN RETURN hll_set_max_sparse(1); END';
        CREATE TABLE odd AS
        SELECT ARRAY[hll_add_agg(hll_hash_integer(i), 11, 5, 8192), '\x108b7f', hll_empty(3)] AS h
        FROM generate_series(1, 5000) i""")
    lines = [" ".join(line.split()) for line in run_section(analytics, "Check first").splitlines()]
    for finding in [
        "rule _RETURN on view public.printed | uses hll_print(), which sketch lacks",
        "function public.tune() | uses hll_set_max_sparse(), which sketch lacks",
        "function public.sum(public.hll) | moves by dump; in place, drop it first",
        "rule _RETURN on view public.filled | moves by dump; in place, drop it first",
        "policy unfilled on table public.daily | moves by dump; in place, drop it first",
        "values of public.odd.h | 2 undefined or with a log2m below 4",
        "values of public.odd.h | 1 exact now will become estimates",
        "values of public.odd.h | 1 will shift in count, by up to 0.7%",
    ]:
        assert any(line.startswith(finding) for line in lines), lines
    assert not any("furnished" in line and "moves by dump" in line for line in lines), lines
    assert analytics.column("SELECT extname FROM pg_extension ORDER BY 1") == ["hll", "plpgsql"]


def test_the_manual_names_every_function_that_is_absent(ours, theirs):
    public = """SELECT proname::text FROM pg_proc WHERE proname ~ '^hll_'
                AND 'internal'::regtype <> ALL (prorettype || proargtypes::oid[])"""
    absent = set(theirs.column(public)) - set(ours.column(public))
    page = manual.read("docs/migrating.md")
    assert absent
    assert {name for name in absent if f"`{name}`" not in page} == set()
