"""Against postgresql-hll itself, in a database of its own."""

import itertools
import math
import re
from dataclasses import replace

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
    CREATE TABLE notes AS SELECT E'\nCREATE EXTENSION IF NOT EXISTS hll WITH' AS note;
    CREATE INDEX by_note ON notes (note); ALTER INDEX by_note DEPENDS ON EXTENSION hll"""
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
        AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
    ) found (definition) ORDER BY 1"""


PROCEDURES = {"By dump and restore": "migrated", "In place": "analytics"}


def run_section(database, title, **options):
    """Each keyword names a program of the example, and gives it more options."""
    (example,) = manual.examples("docs/migrating.md", title)
    code = example.code
    for program, more in options.items():
        code = code.replace(f"{program} ", f"{program} {more} ")
    return replace(example, code=code).run(database)


def check(database):
    return [" ".join(line.split()) for line in run_section(database, "Check first").splitlines()]


def assert_furnished(database, definitions):
    assert database.column("SELECT extname FROM pg_extension ORDER BY 1") == ["plpgsql", "sketch"]
    assert database.column(DEFINITIONS) == definitions
    database.run("INSERT INTO furnished (day) VALUES (30)")
    assert database.rows(
        """SELECT #"Sized", hll_log2m("Sized"), #list[1], #named, #nested[1] FROM furnished
            ORDER BY day"""
    ) == [(1, 14, 1, 1, 0), (1, 14, 1, 1, 0), (0, 14, None, 0, None)]
    assert database.value("SELECT note ~ ' hll ' FROM notes")
    assert database.rows(
        """SELECT objid::regclass::text, extname::text
           FROM pg_depend JOIN pg_extension ON oid = refobjid WHERE deptype = 'x'"""
    ) == [("by_note", "sketch")]


@pytest.fixture
def analytics(cluster):
    with cluster.connect() as connection:
        for name in ("analytics", "migrated"):
            connection.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        connection.execute("DROP ROLE IF EXISTS analyst")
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


@pytest.mark.parametrize("options", ["", "--quote-all-identifiers", "--inserts"])
def test_the_manuals_dump_and_restore(cluster, analytics, options):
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
    run_section(old, "By dump and restore", pg_dump=options)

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
        CREATE FUNCTION quoted() RETURNS int LANGUAGE sql AS 'SELECT "hll_type"(hll_empty())';
        CREATE TABLE odd AS
        SELECT ARRAY[hll_add_agg(hll_hash_integer(i), 11, 5, 8192), '\x108b7f', hll_empty(3)] AS h
        FROM generate_series(1, 5000) i""")
    lines = check(analytics)
    for finding in [
        "rule _RETURN on view public.printed | uses hll_print(), which sketch lacks",
        "function public.tune() | uses hll_set_max_sparse(), which sketch lacks",
        "function public.sum(public.hll) | moves by dump; in place, drop it first",
        "rule _RETURN on view public.filled | moves by dump; in place, drop it first",
        "policy unfilled on table public.daily | moves by dump; in place, drop it first",
        "values of public.odd.h | 2 undefined or with a log2m below 4",
        "values of public.odd.h | 1 exact now will become estimates",
        "values of public.odd.h | ctid = '(0,1)' | an exact count of 5000 would become",
        "values of public.odd.h | ctid = '(0,1)' | sketch can't read it",
        "values of public.daily.users | 2 will shift in count, by up to",
        "function public.quoted() | uses hll_type(), which sketch lacks",
    ]:
        assert any(line.startswith(finding) for line in lines), lines
    assert not any("furnished" in line and "moves by dump" in line for line in lines), lines
    assert analytics.column("SELECT extname FROM pg_extension ORDER BY 1") == ["hll", "plpgsql"]


def built(item, count, parameters=""):
    return f"(SELECT hll_add_agg({item}{parameters}) FROM generate_series(1, {count}) i)"


UNHASHED = built("((2 * i - 1)::bigint << 32)::hll_hashval", 2)
# Each is a value whose count changes, and the words that say so.
CHANGES = {
    "unhashed": (UNHASHED, "an exact count of 2 would become 1"),
    "long list": (
        built("hll_hash_integer(i)", 1000, ", 11, 5, 1024"),
        "an exact count of 1000 would become",
    ),
    "full registers": (built("hll_hash_integer(i)", 50000, ", 11, 2"), "a count of NaN would"),
    "narrow registers": (built("hll_hash_integer(i)", 6000, ", 11, 2"), "an estimate of 8540"),
}
# Each puts the value {} into a column h of a table odd.
PLACES = {
    "column": "CREATE TABLE odd AS SELECT {} AS h",
    "array of a domain": """CREATE DOMAIN one AS hll;
        CREATE TABLE odd AS SELECT ARRAY[[NULL, {}]]::one[] AS h""",
    "partition": """CREATE TABLE whole (day int, h hll) PARTITION BY LIST (day);
        CREATE TABLE odd PARTITION OF whole DEFAULT; INSERT INTO whole VALUES (1, {})""",
    "materialized view": "CREATE MATERIALIZED VIEW odd AS SELECT {} AS h",
    "composite": r"""CREATE TYPE pair AS (other bytea, sketches hll[]);
        CREATE TABLE odd AS SELECT ARRAY[ROW('\x10', ARRAY[{}])::pair] AS h""",
}


@pytest.mark.parametrize("procedure", PROCEDURES)
@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_count_stops_a_migration_until_it_is_told_to_go_on(analytics, procedure, change):
    value, words = CHANGES[change]
    analytics.run(PLACES["column"].format(value))
    before = analytics.value("SELECT h::text FROM odd")
    for switch in ("", "--set accept_changed_counts=off"):
        with pytest.raises(AssertionError, match=f"ERROR:  {words}") as stop:
            run_section(analytics, procedure, psql=switch)
        assert "odd" in str(stop.value)
        assert analytics.value("SELECT h::text FROM odd") == before
        assert "migrated" not in analytics.column("SELECT datname::text FROM pg_database")

    (advised,) = set(re.findall(r"--set accept\w+=on", str(stop.value)))
    run_section(analytics, procedure, psql=advised)
    new = Database.existing(analytics.cluster, PROCEDURES[procedure])
    assert new.value("SELECT h = %s::text::hll FROM odd", [before])
    assert_keeps_counting(new)


def test_the_manuals_way_to_accept_a_changed_count(analytics):
    analytics.run(PLACES["column"].format(UNHASHED))
    run_section(analytics, "Counts that would change")
    assert analytics.value("SELECT cardinality FROM odd, hll_info(h)") == 1


@pytest.mark.parametrize("place", PLACES)
def test_a_changed_count_is_found_wherever_it_is_stored(analytics, place):
    value, words = CHANGES["unhashed"]
    analytics.run(PLACES[place].format(value))
    lines = check(analytics)
    assert f"values of public.odd.h | ctid = '(0,1)' | {words}" in lines
    assert not any("can't read" in line for line in lines)
    for procedure in PROCEDURES:
        with pytest.raises(AssertionError, match=words):
            run_section(analytics, procedure)


@pytest.mark.parametrize("options", ["", "--quote-all-identifiers --inserts"])
def test_a_restore_with_only_an_archive_stops_too(cluster, analytics, tmp_path, options):
    value, words = CHANGES["unhashed"]
    analytics.run(PLACES["composite"].format(value))
    analytics.program("pg_dump", "--format=custom", f"--file={tmp_path}/archive", *options.split())
    (example,) = manual.examples("docs/migrating.md", "By dump and restore")
    restore = example.code[example.code.index("pg_dump") :].replace(
        "pg_dump analytics", f"pg_restore --file=- {tmp_path}/archive"
    )
    new = Database(cluster, "migrated", extensions=())
    with pytest.raises(AssertionError, match=words):
        replace(example, code=restore).run(analytics)
    assert new.row("SELECT to_regtype('hll'), to_regclass('daily')") == (None, None)

    going_on = restore.replace("psql ", "psql --set accept_changed_counts=on ")
    replace(example, code=going_on).run(analytics)
    assert new.value("SELECT #(h[1]).sketches[1] FROM odd") == 1


def test_the_check_names_each_exact_count_that_stops_being_so(analytics):
    analytics.run("""
        CREATE TABLE lists ("Day" int PRIMARY KEY, h hll);
        INSERT INTO lists SELECT day, hll_add_agg(hll_hash_integer(1000 * day + i), 11, 5, 1024)
        FROM generate_series(1, 22) day, generate_series(1, 1000) i
        WHERE day <= 20 OR i <= 256 GROUP BY day;
        CREATE MATERIALIZED VIEW first_list AS SELECT h FROM lists WHERE "Day" = 1;
        CREATE MATERIALIZED VIEW unfilled AS TABLE lists WITH NO DATA""")
    printed = "\n".join(check(analytics))
    assert "values of public.lists.h | 20 exact now will become estimates" in printed
    assert "values of public.first_list.h | 1 exact now will become estimates" in printed
    named = re.findall(r'\("Day"\) = \((\d+)\) \| an exact count of 1000 would', printed)
    assert sorted(map(int, named)) == list(range(1, 21))


def spread(item, count, rows, parameters=""):
    return f"""SELECT i % {rows} AS g, hll_add_agg({item}{parameters}) AS h
               FROM generate_series(1, {count}) i GROUP BY 1"""


ALIKE = "((2 * i - 1)::bigint << 32)::hll_hashval"
SOUND = spread("hll_hash_bigint(i)", 60000, 400)
ODD = "CREATE TABLE odd AS "
# Each makes a table odd whose rows keep their counts, and has the words for what its unions do.
UNIONS = {
    "exact": (ODD + spread(ALIKE, 2, 2), "an exact count of 2 would become 1"),
    "past exact": (ODD + spread(ALIKE, 161, 161), "not hashed"),
    "small numbers": (ODD + spread("i::hll_hashval", 5000, 50), "of 3790 would become 8236"),
    "alike among sound": (f"{ODD}{SOUND} UNION ALL {spread(ALIKE, 9, 9)}", "not hashed"),
    "pairs among sound": (
        f"""{ODD}{SOUND} UNION ALL SELECT i, hll_empty() || (
              hashint8extended(i / 2, 0) # (i::bigint % 2 << 62))::hll_hashval
            FROM generate_series(0, 199) i""",
        "not hashed",
    ),
    "small among sound": (
        f"{ODD}{SOUND} UNION ALL {spread('i::hll_hashval', 300, 9)}",
        "not hashed",
    ),
    "long lists": (
        ODD + spread("hll_hash_integer(i)", 10000, 100, ", 11, 5, 1024"),
        "exact counts above 256 would become estimates",
    ),
    "overcount": (
        ODD + spread("hll_hash_integer(i)", 335000, 10, ", 17, 5"),
        "an estimate of 341963 would become 334548",
    ),
    "partitions": (
        f"""CREATE TABLE odd (g int, h hll) PARTITION BY LIST (g);
            CREATE TABLE one PARTITION OF odd FOR VALUES IN (1);
            CREATE TABLE rest PARTITION OF odd DEFAULT PARTITION BY LIST (g);
            CREATE TABLE other PARTITION OF rest DEFAULT; INSERT INTO odd {spread(ALIKE, 2, 2)}""",
        "an exact count of 2 would become 1",
    ),
    "children": (
        f"""{ODD}{SOUND} UNION ALL {spread(ALIKE, 2, 2)};
            CREATE TABLE heir () INHERITS (odd); CREATE TABLE last () INHERITS (heir);
            INSERT INTO last SELECT 0, hll_empty() || (5::bigint << 32)::hll_hashval;
            CREATE TABLE other () INHERITS (odd);
            INSERT INTO other SELECT 0, hll_empty() || (7::bigint << 32)::hll_hashval""",
        "not hashed",
    ),
}


@pytest.mark.parametrize("union", UNIONS)
def test_a_count_that_changes_only_in_a_union_is_found(analytics, union):
    table, words = UNIONS[union]
    analytics.run(table)
    lines = check(analytics)
    assert any(re.match(rf"values of public.odd.h \| .*union.*{words}", x) for x in lines), lines
    for procedure in PROCEDURES:
        with pytest.raises(AssertionError, match=words):
            run_section(analytics, procedure)


def test_a_changed_row_does_not_hide_a_changed_union(analytics):
    analytics.run(f"{ODD}{spread('i::hll_hashval', 5000, 50)} UNION ALL SELECT 0, {UNHASHED}")
    printed = "\n".join(check(analytics))
    assert "an exact count of 2 would become 1" in printed
    assert "the union of its values | an estimate of 379" in printed


def test_hashes_that_collide_by_chance_between_rows_stop_nothing(analytics):
    analytics.run(f"""{ODD}{spread("hll_hash_bigint(i)", 300000, 6000)};
        INSERT INTO odd {spread("hll_hash_bigint(i)", 9000, 90, ", 14")};
        INSERT INTO odd {spread("hll_hash_bigint(i)", 200, 2, ", 11, 5, 1024")}""")
    run_section(analytics, "In place")
    assert analytics.value("SELECT sum(#h) FROM odd") == 309200


def test_the_check_warns_of_an_overcount_that_only_some_unions_have(analytics):
    analytics.run(ODD + spread("hll_hash_integer(i)", 200000, 5, ", 14"))
    (warning,) = (line for line in check(analytics) if "overcounts" in line)
    assert warning.startswith("values of public.odd.h | unions of about 40960 items")


@pytest.mark.parametrize(("log2m", "regwidth"), itertools.product((4, 5, 6, 11, 14), range(1, 6)))
def test_an_estimate_is_refused_just_where_it_moves_too_far(ours, theirs, log2m, regwidth):
    with ours.connection.transaction():
        ours.run("SET LOCAL sketch_migration.keep_counts = on")
        for item, load in itertools.product(
            ("hll_hash_integer(i)", "i::hll_hashval"), (0.1, 1, 2.4, 2.7, 5, 20)
        ):
            sketch = built(item, int(load * 2**log2m), f", {log2m}, {regwidth}, 0")
            value, before = theirs.row(f"SELECT h::text, #h FROM (SELECT {sketch}) _ (h)")
            with ours.connection.transaction(force_rollback=True):
                ours.run("SET LOCAL sketch_migration.keep_counts = off")
                after = ours.value("SELECT #%s::text::hll", [value])
            allowed = 3 * 1.04 * before / 2 ** (log2m / 2) + 0.5
            if math.isfinite(before) and abs(after - before) <= allowed:
                assert ours.value("SELECT #%s::text::hll", [value]) == after
                continue
            words = f"of {before:.0f}" if math.isfinite(before) else "of NaN"
            refusal = pytest.raises(errors.InvalidParameterValue, match=f"{words} would become")
            with refusal, ours.connection.transaction():
                ours.run("SELECT %s::text::hll", [value])


def test_sound_registers_that_it_could_not_count_stop_nothing(analytics):
    analytics.run(PLACES["column"].format(built("hll_hash_integer(i)", 30000, ", 11, 6")))
    assert math.isnan(analytics.value("SELECT #h FROM odd"))
    assert any("1 that postgresql-hll counts as NaN" in line for line in check(analytics))
    run_section(analytics, "In place")
    assert analytics.value("SELECT #h FROM odd") == pytest.approx(30000, rel=0.07)


def test_the_check_prints_the_definitions_that_a_restore_would_make(cluster, analytics):
    analytics.run(OWN_OBJECTS)
    analytics.run(r"""
        CREATE AGGREGATE "Plain"(hash hll_hashval) (SFUNC = hll_add, STYPE = hll, SSPACE = 99,
          INITCOND = '\x118b7f', COMBINEFUNC = hll_union, FINALFUNC = hll_cardinality,
          FINALFUNC_MODIFY = SHAREABLE, PARALLEL = SAFE);
        CREATE AGGREGATE floored(hll_hashval, int, int, bigint, int) (SFUNC = hll_add_trans4,
          STYPE = internal, FINALFUNC = hll_floor_card_unpacked)""")
    own = """SELECT #sum(hll_empty() + h), uniques(h), whole(h, 9), "Plain"(h),
               floored(h, 11, 5, -1, 1) FROM generate_series(1, 5) i, hll_hash_integer(i) h"""
    assert analytics.row(own) == (5,) * 5
    printed = run_section(analytics, "Check first")
    assert printed.count("as written below") == 6
    run_section(analytics, "By dump and restore")

    analytics.run("""DROP AGGREGATE sum(hll), uniques(hll_hashval), whole(hll_hashval, int),
                       "Plain"(hll_hashval), floored(hll_hashval, int, int, bigint, int);
                     DROP OPERATOR + (hll, hll_hashval)""")
    run_section(analytics, "In place")
    analytics.script(printed[printed.index("CREATE ") :])
    assert analytics.row(own) == (5,) * 5

    def schema(database):
        return re.findall(r"^CREATE (?:AGG|OPER).*?;$", database.program("pg_dump"), re.M | re.S)

    assert len(schema(analytics)) == 6
    assert schema(analytics) == schema(Database.existing(cluster, "migrated"))


COMPARE = "CREATE FUNCTION compare(hll, hll) RETURNS int RETURN 0"
TAKEN = {
    "table public.quantiles": "CREATE TABLE quantiles (p float8)",
    "table public._bloom": "CREATE TABLE _bloom ()",
    "view public.topk": "CREATE VIEW topk AS SELECT 1",
    "sequence public.cuckoo": "CREATE SEQUENCE cuckoo",
    "type public.cms": "CREATE TYPE cms AS ENUM ()",
    "composite type public.bloom": "CREATE TYPE bloom AS (a int)",
    "function public.hll_jaccard(public.hll,public.hll)": """
        CREATE FUNCTION hll_jaccard(hll, hll) RETURNS float8 RETURN 0""",
    "function public.hll_bounds(public.hll)": """
        CREATE FUNCTION hll_bounds(hll) RETURNS int RETURN 0""",
    "function public.hll_count(anycompatible)": """
        CREATE AGGREGATE hll_count(anycompatible)
          (SFUNC = array_append, STYPE = anycompatiblearray)""",
    "operator public.<(public.hll,public.hll)": """
        CREATE OPERATOR < (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_ne)""",
    "cast from public.hll to bytea": "CREATE CAST (hll AS bytea) WITHOUT FUNCTION",
    "operator family public.cms_ops for access method hash": """
        CREATE OPERATOR FAMILY cms_ops USING hash""",
    "operator class public.mine for access method btree": f"""{COMPARE};
        CREATE OPERATOR CLASS mine DEFAULT FOR TYPE hll USING btree
          AS FUNCTION 1 compare(hll, hll)""",
}


def test_every_kind_of_name_that_is_taken_is_named(analytics):
    analytics.run("; ".join(TAKEN.values()))
    analytics.run("""CREATE SCHEMA app; CREATE TYPE app.topk AS ENUM ();
                     CREATE FUNCTION hll_jaccard(int) RETURNS int RETURN 0""")
    findings = [line.split(" | ") for line in check(analytics) if "name that sketch takes" in line]
    assert {name for name, finding in findings if "rename" in finding} == set(TAKEN)
    assert [name for name, finding in findings if "search path" in finding] == ["type app.topk"]
    for procedure in PROCEDURES:
        with pytest.raises(AssertionError, match="needs a name that is taken") as stop:
            run_section(analytics, procedure)
        assert all(name in str(stop.value) for name in TAKEN)


@pytest.mark.parametrize("procedure", PROCEDURES)
def test_a_name_that_the_check_lets_pass_stops_nothing(analytics, procedure):
    analytics.run("""CREATE TABLE quantiles (p float8); ALTER TABLE quantiles RENAME TO percentiles;
                     CREATE INDEX bloom ON percentiles (p);
                     CREATE SCHEMA app; CREATE TABLE app.topk ()""")
    assert not any("rename" in line for line in check(analytics))
    run_section(analytics, procedure)
    assert_keeps_counting(Database.existing(analytics.cluster, PROCEDURES[procedure]))


@pytest.mark.parametrize("procedure", PROCEDURES)
def test_an_untyped_hash_never_spoils_a_migrated_column(analytics, procedure):
    analytics.run("ALTER TABLE daily ALTER users SET DEFAULT hll_empty()")
    add = "UPDATE daily SET users = hll_add(users, %s) WHERE day = %s"
    hashed = analytics.value("SELECT hll_hash_bigint(1)::text")
    run_section(analytics, procedure)
    new = Database.existing(analytics.cluster, PROCEDURES[procedure])
    new.run("INSERT INTO daily VALUES ('2024-12-31')")
    for day in ("2024-12-31", "2025-01-01"):
        with pytest.raises(errors.DatatypeMismatch, match="hll_hashval"):
            new.run(add, [hashed, day])
    new.run(add, [hashed, "2025-01-02"])
    union = (
        "SELECT #(hll_union_agg(users) || hll_hash_bigint(1)) FROM daily WHERE day < '2025-01-03'"
    )
    assert new.value(union) == USERS_BY_DAY[1] + 1


def test_the_manual_names_every_function_that_is_absent(ours, theirs):
    public = """SELECT proname::text FROM pg_proc WHERE proname ~ '^hll_'
                AND 'internal'::regtype <> ALL (prorettype || proargtypes::oid[])"""
    absent = set(theirs.column(public)) - set(ours.column(public))
    page = manual.read("docs/migrating.md")
    assert absent
    assert {name for name in absent if f"`{name}`" not in page} == set()


LOOKALIKE = """--
-- Name: hll; Type: EXTENSION; Schema: -; Owner: -
--
CREATE EXTENSION IF NOT EXISTS hll WITH SCHEMA public;
COMMENT ON EXTENSION hll IS 'it "is';
SELECT pg_catalog.set_config('search_path', '', false);
ALTER INDEX i DEPENDS ON EXTENSION hll;
GRANT ALL ON FUNCTION public.hll_in() TO x; $$;
GRANT ALL ON FUNCTION public.hll_in() TO x;
    SFUNC = public.hll_add,
    AS $_$
COPY t FROM stdin;
"""


@pytest.mark.parametrize("options", ["", "--inserts", "--quote-all-identifiers --column-inserts"])
def test_a_dump_keeps_text_that_looks_like_its_commands(analytics, options):
    text = f"$text${LOOKALIKE}$text$"
    analytics.run(f"""
        CREATE TABLE "it's" (note text DEFAULT {text}, "a\nCOMMENT ON EXTENSION hll IS " int);
        INSERT INTO "it's" VALUES (DEFAULT), ('"'), (DEFAULT);
        COMMENT ON TABLE "it's" IS {text}; COMMENT ON EXTENSION hll IS {text};
        CREATE FUNCTION a() RETURNS text LANGUAGE sql AS $body$ SELECT {text} -- it's $body$;
        CREATE VIEW shown AS SELECT {text} AS note; {OWN_OBJECTS}""")
    run_section(analytics, "By dump and restore", pg_dump=options)
    new = Database.existing(analytics.cluster, "migrated")
    new.run("""INSERT INTO "it's" DEFAULT VALUES""")
    assert new.column("""SELECT note FROM "it's" WHERE note <> '"' """) == [LOOKALIKE] * 3
    others = """SELECT a(), note, obj_description('"it''s"'::regclass) FROM shown"""
    assert new.row(others) == (LOOKALIKE,) * 3
    assert new.value("SELECT uniques(hll_hash_integer(1))") == 1


def test_the_check_reports_overloads_that_calls_may_no_longer_find(analytics):
    analytics.run("""
        CREATE FUNCTION hll_add(h hll, v bigint) RETURNS hll RETURN h || hll_hash_bigint(v);
        CREATE FUNCTION hll_add(h hll, v varchar) RETURNS hll RETURN h || hll_hash_text(v);
        CREATE FUNCTION hll_count(bigint, int DEFAULT 0) RETURNS int RETURN 0;
        CREATE FUNCTION hll_add(hll, int, int) RETURNS int RETURN 0;
        CREATE FUNCTION hll_add(text, text) RETURNS int RETURN 0""")
    assert [line.split(" | ")[0] for line in check(analytics) if "not unique" in line] == [
        "function public.hll_add(public.hll,bigint)",
        "function public.hll_add(public.hll,character varying)",
        "function public.hll_count(bigint,integer)",
    ]


def test_the_check_explains_what_holds_no_changed_value(analytics):
    analytics.run(f"""
        CREATE TABLE tiny (h hll(3), d hll DEFAULT hll_empty(2)); CREATE DOMAIN wee AS hll(0)[];
        CREATE TABLE nested (one daily, many daily[]);
        CREATE MATERIALIZED VIEW totals AS SELECT #{CHANGES["long list"][0]};
        CREATE TABLE derived (h hll, c float8 GENERATED ALWAYS AS (#h) STORED)""")
    lines = check(analytics)
    for finding in [
        "column h of table public.tiny | has a log2m below 4",
        "default value for column d of table public.tiny | has a log2m below 4",
        "type public.wee | has a log2m below 4",
        "column one of table public.nested | holds an hll within a row, so it moves only by dump",
        "column many of table public.nested | holds an hll within a row",
        "materialized view public.totals | is computed again",
        "generated column c of table public.derived | is computed again",
    ]:
        assert any(line.startswith(finding) for line in lines), (finding, lines)
    assert not any(line.startswith("default value for column c") for line in lines)


def test_a_generated_column_is_never_dropped_with_the_extension(analytics):
    analytics.run("""CREATE TABLE derived (
        i int, c float8 GENERATED ALWAYS AS (#(hll_empty() || hll_hash_integer(i))) STORED)""")
    with pytest.raises(AssertionError, match="generated column c of table"):
        run_section(analytics, "In place")


def test_the_check_names_each_constant_whose_count_would_change(analytics):
    value = analytics.value(f"SELECT {CHANGES['long list'][0]}::text")
    analytics.run(f"""
        CREATE TABLE odd (h hll DEFAULT '{value}' CONSTRAINT other CHECK (h <> '{value}'),
                          list hll[] DEFAULT '{{"\\{value}"}}');
        CREATE DOMAIN preset AS hll DEFAULT '{value}';
        CREATE VIEW fixed AS SELECT '{value}'::hll;
        CREATE FUNCTION given() RETURNS hll RETURN '{value}'::hll""")
    words = " | a constant | an exact count of 1000 would"
    assert [line.split(words)[0] for line in check(analytics) if words in line] == [
        "constraint other on table public.odd",
        "default value for column h of table public.odd",
        "default value for column list of table public.odd",
        "function public.given()",
        "rule _RETURN on view public.fixed",
        "type public.preset",
    ]


@pytest.mark.parametrize("section", ["Check first", *PROCEDURES])
def test_a_database_that_has_sketch_already_is_told_what_to_do(analytics, section):
    analytics.run("CREATE SCHEMA app; CREATE EXTENSION sketch SCHEMA app")
    with pytest.raises(AssertionError, match=r"(?s)installed already, in schema app.*DROP EXT"):
        run_section(analytics, section)


def test_a_database_without_postgresql_hll_is_told_so(analytics):
    analytics.run("DROP EXTENSION hll CASCADE")
    with pytest.raises(AssertionError, match="has no extension hll"):
        check(analytics)


def test_in_place_keeps_the_settings_of_columns_and_indexes(analytics):
    analytics.run(f"""{FURNISHINGS};
        ALTER TABLE ONLY furnished_late ALTER "Sized" SET COMPRESSION pglz;
        ALTER TABLE daily ALTER users SET COMPRESSION pglz, ALTER users SET STORAGE main;
        CREATE INDEX unfilled ON daily ((users IS NULL));
        ALTER INDEX unfilled ALTER 1 SET STATISTICS 7;
        ALTER INDEX by_count ALTER 1 SET STATISTICS 500;
        ALTER INDEX furnished_late_hll_cardinality_idx RENAME TO late;
        ALTER INDEX late ALTER 1 SET STATISTICS 0; COMMENT ON INDEX late IS 'mine';
        COMMENT ON CONSTRAINT small ON furnished_late IS 'mine';
        COMMENT ON CONSTRAINT audience_check ON DOMAIN audience IS 'mine'""")
    settings = """
        SELECT attrelid::regclass::text, attcompression::text, attstorage = 'm', attstattarget,
          obj_description(attrelid, 'pg_class'), pg_partition_root(attrelid)::text
        FROM pg_attribute WHERE attnum > 0
          AND attrelid::regclass::text ~ '^(daily|furnished_late|unfilled|by_count|late)$'
        ORDER BY 1, attnum"""
    before = analytics.rows(settings), analytics.column(DEFINITIONS)
    run_section(analytics, "In place")
    assert (analytics.rows(settings), analytics.column(DEFINITIONS)) == before
