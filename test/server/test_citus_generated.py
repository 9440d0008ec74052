"""Seeded queries on distributed tables give the answers of plain ones."""

import psycopg
import pytest
from database import Database
from dialects import Sketched
from scan_generator import SEEDS, Generator
from shapes import Shapes, schema
from sharded import CitusSession, citus_nodes
from sketch_types import TYPES


@pytest.fixture(scope="module")
def coordinator():
    with citus_nodes() as (started, *_):
        yield started


def compare(session, statements, plain, distributed):
    """The first statement makes settings. Returns whether workers built a sketch for the answer."""

    def outcome(settings):
        """The rows and what the workers were sent, or else None and the error."""
        session.run("DEALLOCATE ALL")
        first, *rest = statements
        rows, sent = [], []
        try:
            with session.connection.transaction(force_rollback=True):
                for statement in [f"{first}; {settings}", *rest]:
                    cursor = session.run(statement)
                    rows += cursor.fetchall() if cursor.description else []
                    sent += session.sent
        except psycopg.DatabaseError as error:
            assert not session.connection.broken, statements
            return None, [str(error)]
        return sorted(rows, key=repr), sent

    expected, _ = outcome(f"SET LOCAL search_path = {plain}")
    found, sent = outcome(f"SET LOCAL search_path = {distributed}")
    if found != expected:
        # Citus refuses or mistakes some queries, but none because it was divided.
        gathering = f"SET LOCAL search_path = {distributed}; SET LOCAL sketch.enable_pushdown = off"
        gathered, _ = outcome(gathering)
        assert found == gathered, (statements, sent)
    return found is not None and any("needs_sketch_3" in each for each in sent)


@pytest.mark.parametrize("seed", SEEDS)
def test_one_table_of_many_types(coordinator, seed):
    database = Database.existing(coordinator.cluster, coordinator.name)
    plain, distributed = f"alone{seed}, public", f"shared{seed}, alone{seed}, public"
    database.run(f"CREATE SCHEMA alone{seed}; CREATE SCHEMA shared{seed}")
    database.run(f"SET search_path = {plain}")
    generator = Generator(seed, may_partition=False)
    for statement in generator.statements():
        database.run(statement)
    database.run(f"""CREATE TABLE shared{seed}.t AS TABLE t;
                     SELECT create_distributed_table('shared{seed}.t', 'i', shard_count => 3)""")
    session = CitusSession(database)
    queries = (["SET LOCAL work_mem = '4MB'", generator.query()] for _ in range(40))
    assert sum(compare(session, each, plain, distributed) for each in queries) >= 15


def test_every_shape(coordinator):
    for statement in schema("{}"):
        coordinator.run(statement)
    coordinator.run("CREATE SCHEMA spread")
    for table, column in [("facts", "at"), ("parts", "k")]:
        coordinator.run(f"""CREATE TABLE spread.{table} AS TABLE {table};
            SELECT create_distributed_table('spread.{table}', '{column}', shard_count => 3)""")
    session = CitusSession(coordinator)
    divided = 0
    for seed in range(40 * len(SEEDS)):
        shapes = Shapes(seed, Sketched(TYPES[seed % len(TYPES)], "{}"))
        statements = shapes.statements(has_merge=True)
        # Citus fails an assertion on a scrolling cursor over any aggregate.
        if "SCROLL" not in statements[1]:
            divided += compare(session, statements, "public", "spread, public")
    assert divided >= 10
