"""With the adapters, psycopg takes and gives sketches wherever it would any other value."""

import asyncio

import psycopg
import pytest
from database import Database
from pgsketch import Hll, Sample
from pgsketch.psycopg import register, register_async
from psycopg.rows import dict_row
from test_python_agrees import CLASSES, of

ROW = tuple(of(kind, range(1000)) for kind in CLASSES.values())


@pytest.fixture
def adapted(db):
    register(db.connection)
    db.run(f"CREATE TABLE sketches ({', '.join(f'{name} {name}' for name in CLASSES)})")
    return db


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("placeholder", ["%s", "%t", "%b"])
def test_parameters_and_results(adapted, placeholder, binary):
    cursor = adapted.connection.cursor(binary=binary)
    for name, sketch in zip(CLASSES, ROW, strict=True):
        sql = f"SELECT pg_typeof({placeholder})::text, {placeholder}, {placeholder}, NULL::{name}"
        row = cursor.execute(sql, [sketch, sketch, [sketch, None]]).fetchone()
        assert row == (name, sketch, [sketch, None], None)


def test_literals_of_a_client_side_cursor(adapted):
    cursor = psycopg.ClientCursor(adapted.connection)
    assert cursor.execute("SELECT %s::hll", [ROW[0]]).fetchone() == ROW[:1]


@pytest.mark.parametrize("form", ["text", "binary"])
def test_copy_in_both_directions(adapted, form):
    cursor = adapted.connection.cursor()
    with cursor.copy(f"COPY sketches FROM STDIN (FORMAT {form})") as copy:
        copy.write_row(ROW)
    with cursor.copy(f"COPY sketches TO STDOUT (FORMAT {form})") as copy:
        copy.set_types(list(CLASSES))
        assert list(copy.rows()) == [ROW]


def test_the_types_are_found_by_their_extension(cluster):
    db = Database(cluster, extensions=())
    with pytest.raises(psycopg.ProgrammingError, match="needs CREATE EXTENSION sketch"):
        register(db.connection)
    db.run("CREATE SCHEMA away; CREATE EXTENSION sketch SCHEMA away VERSION '1.0'")
    db.run("CREATE TABLE away.sample (); CREATE TYPE hll AS ENUM ('mine')")
    register(db.connection)
    assert db.row("SELECT away.hll_empty(), 'mine'::hll") == (Hll(), "mine")
    with pytest.raises(psycopg.ProgrammingError, match="cannot adapt type"):
        db.run("SELECT %s", [Sample()])


def test_registering_leaves_a_connection_as_a_pool_wants_it(db):
    with psycopg.connect(db.connection.info.dsn, row_factory=dict_row) as connection:
        register(connection)
        assert connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        assert connection.execute("SELECT hll_empty() AS users").fetchone() == {"users": Hll()}


def test_an_async_connection(db):
    async def round_trip():
        async with await psycopg.AsyncConnection.connect(db.connection.info.dsn) as connection:
            with pytest.raises(TypeError, match="needs register_async"):
                register(connection)
            await register_async(connection)
            return await (await connection.execute("SELECT %s", ROW[:1])).fetchone()

    assert asyncio.run(round_trip()) == ROW[:1]
