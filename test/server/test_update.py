"""A database of release 1.0 works with this library, before and after its update."""

import hashlib

import pytest
from calls import all_calls
from database import CHECKOUT, Database
from stored_values import FIXTURES

RELEASED_SCRIPTS = {
    "sketch--1.0.sql": "0a3f5f5774bf7717d28caf4348cfa369593f3f7459f3680628cfa2a5a78e709f",
}
UPDATE = "ALTER EXTENSION sketch UPDATE"
MEMBERS = """
    WITH members AS (
      SELECT classid, objid FROM pg_depend
      WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'sketch'))
"""
CATALOG = f"""{MEMBERS}
    SELECT concat_ws(' ', pg_describe_object(classid, objid, 0), description,
      (SELECT pg_get_functiondef(oid) FROM pg_proc WHERE oid = objid AND prokind = 'f'),
      (SELECT a::text FROM pg_aggregate a WHERE aggfnoid = objid AND classid = 'pg_proc'::regclass),
      (SELECT ROW(typinput, typoutput, typreceive, typsend, typmodin, typstorage)
       FROM pg_type WHERE oid = objid),
      (SELECT array_agg(amproc ORDER BY amprocnum) FROM pg_amproc WHERE amprocfamily = objid))
    FROM members LEFT JOIN pg_description ON (classoid, objoid) = (classid, objid) ORDER BY 1
"""
SIGNATURES = f"""{MEMBERS}
    SELECT oid, pg_get_function_result(oid) FROM members JOIN pg_proc ON oid = objid
"""


@pytest.fixture
def released(cluster):
    return Database(cluster, extensions=["sketch VERSION '1.0'", "citext"])


@pytest.mark.parametrize("name", RELEASED_SCRIPTS)
def test_a_released_script_is_unchanged(name):
    script = (CHECKOUT / "sql/install" / name).read_bytes()
    assert hashlib.sha256(script).hexdigest() == RELEASED_SCRIPTS[name]


def test_an_update_gives_the_catalog_of_a_fresh_installation(db, released):
    assert released.column(CATALOG) != db.column(CATALOG)
    released.run(UPDATE)
    assert released.column(CATALOG) == db.column(CATALOG)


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


def test_what_uses_the_released_functions_survives_the_update(released):
    queries = list(depend_on_every_function(released))
    assert len(queries) > 250
    answers = [released.rows(query) for query in queries]
    signatures = set(released.rows(SIGNATURES))
    released.run(UPDATE)
    assert signatures <= set(released.rows(SIGNATURES))
    assert [released.rows(query) for query in queries] == answers


def test_stored_values_answer_before_the_update(released):
    for fixture in (each for each in FIXTURES if each.type != "quantiles"):
        source = f"SELECT %s::bytea::{fixture.type}"
        assert fixture.ask(released, source, [fixture.path.read_bytes()]) == fixture.answers
