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


def create_analytics(cluster, name=None):
    database = Database(cluster, name, extensions=["hll"])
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


def test_the_manuals_dump_and_restore(cluster):
    old = create_analytics(cluster, "analytics")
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
    (example,) = manual.examples("docs/migrating.md", "By dump and restore")
    example.check(old)

    new = Database.existing(cluster, "migrated")
    assert new.column("SELECT extname FROM pg_extension ORDER BY 1") == ["plpgsql", "sketch"]
    assert new.row("TABLE counts") == pytest.approx(old.row("TABLE counts"), rel=0.05)
    assert new.value("SELECT count(*) FROM rolling") == len(USERS_BY_DAY)
    assert_keeps_counting(new)


def test_the_manuals_migration_in_place(cluster):
    database = create_analytics(cluster)
    for example in manual.examples("docs/migrating.md", "In place"):
        example.check(database)
    assert database.value("SELECT #users FROM daily WHERE day = '2025-01-01'") == 1
    assert_keeps_counting(database)


def test_the_manual_names_every_function_that_is_absent(ours, theirs):
    public = """SELECT proname::text FROM pg_proc WHERE proname ~ '^hll_'
                AND 'internal'::regtype <> ALL (prorettype || proargtypes::oid[])"""
    absent = set(theirs.column(public)) - set(ours.column(public))
    page = manual.read("docs/migrating.md")
    assert absent
    assert {name for name in absent if f"`{name}`" not in page} == set()
