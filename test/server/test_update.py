"""A database of any release works with this library, before and after its update."""

import hashlib
import re

import pytest
from calls import all_calls
from catalog import MEMBERS, facts_of
from database import CHECKOUT, Database
from psycopg import errors
from sketch_types import TYPES
from stored_values import FIXTURES

SCRIPTS = CHECKOUT / "sql/install"
RELEASED_SCRIPTS = {
    "sketch--1.0.sql": "0a3f5f5774bf7717d28caf4348cfa369593f3f7459f3680628cfa2a5a78e709f",
    "sketch--1.0--2.0.sql": "ca4d55632111cf9801298d91f762f02af62c2bdb921cc6bc58f7f4fc9a209bde",
}
UPDATE = "ALTER EXTENSION sketch UPDATE"
SIGNATURES = (
    f"SELECT oid, pg_get_function_result(oid) FROM ({MEMBERS}) m JOIN pg_proc ON oid = objid"
)


@pytest.fixture(params=["1.0", "2.0"])
def released(cluster, request):
    return Database(cluster, extensions=[f"sketch VERSION '{request.param}'", "citext"])


def types_in(database):
    return [kind for kind in TYPES if database.value("SELECT to_regtype(%s)::text", [kind])]


@pytest.mark.parametrize("name", RELEASED_SCRIPTS)
def test_a_released_script_is_unchanged(name):
    assert hashlib.sha256((SCRIPTS / name).read_bytes()).hexdigest() == RELEASED_SCRIPTS[name]


def test_a_fresh_installation_declares_each_object_once(db):
    directory = db.value("SELECT setting FROM pg_config WHERE name = 'SHAREDIR'")
    version = db.value("SELECT extversion FROM pg_extension WHERE extname = 'sketch'")
    script = db.value("SELECT pg_read_file(%s)", [f"{directory}/extension/sketch--{version}.sql"])
    commands = re.findall(r"^(?:CREATE OR REPLACE|[A-Z]+)", script, re.MULTILINE)
    assert set(commands) == {"CREATE", "COMMENT"}


def test_an_update_gives_the_catalog_of_a_fresh_installation(db, released):
    assert facts_of(released) != facts_of(db)
    # The comment came from today's control file, and not from that of the release.
    released.run("COMMENT ON EXTENSION sketch IS 'five types'")
    released.run(UPDATE)
    assert sorted(facts_of(released) ^ facts_of(db)) == []
    comment = "SELECT obj_description(oid) FROM pg_extension WHERE extname = 'sketch'"
    assert released.value(comment) == db.value(comment)
    assert all(kind in db.value(comment) for kind in TYPES)


@pytest.mark.parametrize(
    ("change", "noticed"),
    [
        ("ALTER FUNCTION hll_jaccard COST 7", "procost"),
        ("ALTER FUNCTION topk_above ROWS 7", "prorows"),
        ("ALTER FUNCTION hll_jaccard SUPPORT sketch_probe_support", "prosupport"),
        ("REVOKE ALL ON FUNCTION hll_jaccard FROM PUBLIC", "proacl"),
        ("COMMENT ON CAST (hll AS hll) IS 'another'", "comment"),
        ("ALTER TYPE cms SET (STORAGE = main)", "typstorage"),
        ("ALTER OPERATOR = (cms, cms) SET (RESTRICT = NONE)", "oprrest"),
        ("ALTER OPERATOR FAMILY cms_ops USING hash DROP FUNCTION 2 (cms)", "amprocnum"),
        ("UPDATE pg_aggregate SET aggtransspace = 7", "aggtransspace"),
        ("UPDATE pg_cast SET castcontext = 'i' WHERE castsource = 'cms'::regtype", "castcontext"),
        ("UPDATE pg_opclass SET opcdefault = false WHERE opcname = 'cms_ops'", "opcdefault"),
        ("ALTER OPERATOR FAMILY cms_ops USING hash ADD OPERATOR 1 = (hll, hll)", "amopstrategy"),
        ("ALTER EXTENSION sketch DROP FUNCTION hll_jaccard", "proname"),
    ],
)
def test_the_comparison_of_catalogs_notices(db, change, noticed):
    before = facts_of(db)
    with db.connection.transaction(force_rollback=True):
        db.run(change)
        assert noticed in {column for _, column, _ in facts_of(db) ^ before}


def test_an_update_waits_until_a_table_gives_up_a_new_types_name(released):
    released.run("CREATE TABLE sample AS SELECT 7 AS id")
    with pytest.raises(errors.DuplicateObject, match='type "sample" already exists'):
        released.run(UPDATE)
    released.run(f"CREATE SCHEMA own; ALTER TABLE sample SET SCHEMA own; {UPDATE}")
    released.run("SET search_path = own, public")
    query = "SELECT item FROM sample_items((SELECT sample_add_agg(id) FROM sample))"
    assert released.column(query) == ["7"]


def depend_on_every_function(database):
    """Returns a query for each object that it makes."""
    for number, call in enumerate(all_calls(database)):
        source = f"* FROM {call.sql}" if call.returns_row else call.sql
        database.run(f"CREATE VIEW view{number} AS SELECT {source}")
        yield f"SELECT v::text FROM view{number} v"
        if not (call.is_aggregate or call.returns_set):
            # The text of a row or an array is not immutable.
            value = f"id + num_nulls({call.sql})"
            database.run(f"""
                CREATE TABLE table{number} (id int, by_default text DEFAULT ({call.sql})::text,
                  generated int GENERATED ALWAYS AS ({value}) STORED);
                CREATE INDEX ON table{number} (({value}))""")
            yield f"INSERT INTO table{number} VALUES (1) RETURNING *"


def depend_on_every_type(database):
    """Uses each type's casts and operator classes, and returns a query for each type."""
    for kind in types_in(database):
        database.run(f"""
            CREATE TABLE {kind}s (s {kind} UNIQUE);
            CREATE INDEX ON {kind}s USING hash (s);
            CREATE INDEX ON {kind}s ((s::bytea::{kind}));
            CREATE VIEW united_{kind}s AS SELECT s || {kind}_from_bytea(s::bytea) FROM {kind}s""")
        insert = f"INSERT INTO {kind}s VALUES (%s::bytea) ON CONFLICT DO NOTHING"
        values = [each.path.read_bytes() for each in FIXTURES if each.type == kind]
        for value in (each for each in values if len(each) < 500):
            database.run(insert, [value])
        yield f"""SELECT u, (SELECT count(*) FROM {kind}s WHERE s = u)
                  FROM united_{kind}s united (u) ORDER BY 1"""


def test_what_uses_the_released_functions_survives_the_update(released):
    queries = [*depend_on_every_function(released), *depend_on_every_type(released)]
    assert len(queries) > 250
    released.run("SET enable_seqscan = off")
    answers = [released.rows(query) for query in queries]
    signatures = set(released.rows(SIGNATURES))
    released.run(UPDATE)
    assert signatures <= set(released.rows(SIGNATURES))
    assert [released.rows(query) for query in queries] == answers


def test_a_release_answers_as_a_fresh_installation_before_its_update(db, released):
    for call in all_calls(released):
        query = f"SELECT {call.sql}::text"
        assert released.rows(query) == db.rows(query), query
    for fixture in (each for each in FIXTURES if each.type in types_in(released)):
        source = f"SELECT %s::bytea::{fixture.type}"
        assert fixture.ask(released, source, [fixture.path.read_bytes()]) == fixture.answers
