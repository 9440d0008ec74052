"""Queries of any shape give the answers of exact SQL."""

import os
import time

import pytest
from calls import all_calls
from database import Database
from dialects import ITEMS, Exact, Sketched
from estimate_shapes import AGGREGATES, READINGS, EstimateShapes
from psycopg import errors
from shapes import Shapes, schema
from sharded import BUILDS, FdwSession
from sketch_types import ENTRIES, TYPES

FIRST_SEED = int(os.environ.get("FIRST_SEED", "0"))
SECONDS = float(os.environ.get("SHAPE_SECONDS", "0")) / len(ITEMS)
QUERIES = 120


def answer(connection, statements):
    rows = []
    connection.execute("DEALLOCATE ALL")
    with connection.transaction(force_rollback=True):
        for statement in statements:
            cursor = connection.execute(statement, prepare=False)
            rows += cursor.fetchall() if cursor.description else []
    return sorted(rows, key=repr)


def statements_of(seed, dialect, item, version=150000):
    shapes = Shapes(seed, dialect(TYPES[seed % len(TYPES)], item))
    return shapes.statements(has_merge=version >= 150000)


@pytest.mark.parametrize("item", ITEMS)
def test_every_shape_gives_the_exact_answer(db, item):
    for statement in schema(item):
        db.run(statement)
    # This connection never loads the library, so it has none of our hooks.
    oracle = db.connect()
    version = oracle.info.server_version
    if SECONDS:
        # In a long run, a few queries would take exact SQL hours.
        oracle.execute("SET statement_timeout = '2s'")
    first = seed = FIRST_SEED + ITEMS.index(item) * 10**6
    deadline = time.monotonic() + SECONDS
    with_rows = too_long = 0
    while seed < first + QUERIES or time.monotonic() < deadline:
        if seed % 5 == 0:
            db.connection.close()
            db.reconnect()
        _, *exact = statements_of(seed, Exact, item, version)
        sketched = statements_of(seed, Sketched, item, version)
        print(f"seed {seed}", end="\r")
        seed += 1
        try:
            expected = answer(oracle, exact)
        except errors.QueryCanceled:
            too_long += 1
            continue
        assert answer(db.connection, sketched) == expected, ";\n".join(sketched)
        with_rows += bool(expected)
    print(f"{seed - first} queries, of which {too_long} were too long for exact SQL")
    assert with_rows > (seed - first) / 2
    assert (
        "sketch" not in oracle.execute("SELECT string_agg(name, '') FROM pg_settings").fetchone()[0]
    )


@pytest.mark.parametrize(("setting", "aggregate"), AGGREGATES.items())
def test_an_aggregate_in_any_shape_is_approximate_if_shown_and_exact_if_tested(
    db, setting, aggregate
):
    for statement in [*schema("{}"), READINGS]:
        db.run(statement)
    oracle = db.connect()
    db.run("LOAD 'sketch'; SET sketch.approximate_log2m = 4")
    estimates = 0
    for seed in range(FIRST_SEED, FIRST_SEED + 3 * QUERIES):
        shapes = EstimateShapes(seed, aggregate)
        settings = f"{shapes.settings()}; SET LOCAL sketch.approximate_{setting} = on"
        shown, tested, guarding = shapes.shown_tested_and_guarding()
        plan = str(answer(db.connection, [settings, f"EXPLAIN VERBOSE {shown}"]))
        tests_equality = "GROUP BY n" in shown or "UNION SELECT" in shown
        assert (aggregate.stand_in in plan) != tests_equality, shown
        found = {n or 0 for (n,) in answer(db.connection, [settings, shown])}
        assert 0 < max(found) <= aggregate.exact, shown
        estimates += bool(found - {0, aggregate.exact})
        assert answer(db.connection, [settings, tested]) == answer(oracle, [tested]) != [], tested
        assert answer(db.connection, [settings, guarding]) == [], guarding
    assert estimates > QUERIES


WORK_DONE = {
    "an index": """SELECT sum(pg_stat_get_xact_numscans(indexrelid)) FROM pg_index, pg_class c
                   WHERE c.oid = indexrelid AND relnamespace = 'indexed'::regnamespace""",
    "an approximate percentile": """SELECT coalesce(sum(calls), 0) FROM pg_stat_xact_user_functions
                                    WHERE funcname ~ '^quantiles_percentile_'""",
}


@pytest.mark.parametrize("feature", WORK_DONE)
def test_some_shapes_are_answered_by(db, feature):
    for statement in schema("{}"):
        db.run(statement)
    db.run("LOAD 'sketch'; SET track_functions = 'all'")
    answered = 0
    for seed in range(QUERIES):
        db.run("DEALLOCATE ALL")
        with db.connection.transaction(force_rollback=True):
            before = db.value(WORK_DONE[feature])
            for statement in statements_of(seed, Sketched, "{}", version=0):
                db.connection.execute(statement, prepare=False)
            answered += db.value(WORK_DONE[feature]) > before
    assert answered >= 5


def test_some_shapes_are_answered_by_shards(db):
    for statement in schema("{}"):
        db.run(statement)
    session = FdwSession(db)
    answered = 0
    for seed in (seed for seed in range(3 * QUERIES) if Shapes(seed, None).reads_foreign_tables):
        session.run("DEALLOCATE ALL")
        sent = []
        with session.connection.transaction(force_rollback=True):
            for statement in statements_of(seed, Sketched, "{}", version=0):
                session.run(statement)
                sent += session.sent
        answered += any(map(BUILDS.search, sent))
    assert answered >= 5


def test_every_aggregate_and_probe_takes_part(db):
    text = "".join("".join(statements_of(seed, Sketched, "{}")) for seed in range(QUERIES))
    probes = db.column("""SELECT proname::text FROM pg_proc
                          WHERE prosupport = 'sketch_probe_support'::regproc""")
    aggregates = [call.name for call in all_calls(db) if call.is_aggregate]
    assert [name for name in {*probes, *aggregates} if f"{name}(" not in text] == []


ONE_EACH = """CREATE TABLE o AS SELECT generate_series(1, 5) AS id;
              CREATE TABLE f AS SELECT id, {0}_add(NULL, id) AS s FROM o; ANALYZE"""
FOUND = {kind: entry.holds_only for kind, entry in ENTRIES.items() if entry.holds_only}


@pytest.mark.parametrize("kind", FOUND)
@pytest.mark.parametrize(
    ("item", "query"),
    [
        ("a.id", "SELECT EXISTS (SELECT FROM o a, f WHERE f.id = o.id AND {}) FROM o"),
        (
            "f.id",
            """SELECT EXISTS (SELECT FROM f WHERE f.id = o.id AND {})
               FROM (SELECT count(*) FROM o) n, o""",
        ),
    ],
)
def test_a_probe_within_exists(db, kind, item, query):
    db.run(ONE_EACH.format(kind))
    first_use = Database.existing(db.cluster, db.name)
    assert first_use.column(query.format(FOUND[kind].format(item))) == [True] * 5
