"""Stored sketches outlive dumps, upgrades, moves and crashes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest
from cluster import Cluster, Installation
from database import Database
from sketch_types import TYPES, have_equal_bytes, one_of_each
from stored_values import EXTENSIONS, FIXTURES

CLIENTS = 8
BATCH = 50


def store_fixtures(cluster):
    database = Database(cluster, extensions=EXTENSIONS)
    for kind in TYPES:
        database.run(f"CREATE TABLE {kind}s (name text, s {kind})")
    for each in FIXTURES:
        insert = f"INSERT INTO {each.type}s VALUES (%s, %s::bytea)"
        database.run(insert, [each.name, each.path.read_bytes()])
    database.run("CREATE VIEW counted AS SELECT hll_count(name) FROM hlls")
    return database


def assert_has_fixtures(database):
    for each in FIXTURES:
        stored = f"SELECT s FROM {each.type}s WHERE name = '{each.name}'"
        assert database.value(f"SELECT ({stored})::bytea") == each.path.read_bytes()
        assert each.ask(database, stored) == each.answers
    assert database.value("TABLE counted") == sum(each.type == "hll" for each in FIXTURES)


@pytest.fixture
def stored(cluster):
    return store_fixtures(cluster)


def test_plain_dump(cluster, stored):
    stored.run(f"ALTER DATABASE {stored.name} SET bytea_output = escape")
    restored = Database(cluster, extensions=())
    restored.script(stored.program("pg_dump"))
    assert_has_fixtures(restored)


def test_custom_dump(cluster, stored, tmp_path):
    stored.program("pg_dump", "--format=custom", f"--file={tmp_path}/dump")
    restored = Database(cluster, extensions=())
    restored.program("pg_restore", "--exit-on-error", "-d", restored.name, tmp_path / "dump")
    assert_has_fixtures(restored)


def test_binary_copy(stored, tmp_path):
    for kind in TYPES:
        stored.script(rf"""
            \copy {kind}s TO '{tmp_path}/{kind}' (FORMAT binary)
            TRUNCATE {kind}s;
            \copy {kind}s FROM '{tmp_path}/{kind}' (FORMAT binary)
        """)
    assert_has_fixtures(stored)


def test_set_schema(stored):
    stored.run("CREATE SCHEMA moved; ALTER EXTENSION sketch SET SCHEMA moved")
    stored.run("SET search_path = public, moved")
    assert_has_fixtures(stored)


@pytest.mark.skipif(not Installation.old(), reason="OLD_PG_CONFIG names no older server")
def test_pg_upgrade():
    with Cluster(Installation.old(), initdb_options=["--data-checksums"]) as old:
        name = store_fixtures(old).name
        with old.upgraded() as new:
            assert_has_fixtures(Database.existing(new, name))


@pytest.mark.parametrize("encoding", ["LATIN1", "EUC_JP"])
def test_another_encoding_and_locale(cluster, db, encoding):
    db.run("""
        CREATE TYPE mood AS ENUM ('gêné', 'ravi');
        CREATE TABLE items AS
        SELECT 'café ' || i AS word, (enum_range(NULL::mood))[1 + i % 2] AS mood,
               jsonb_build_object('éé', i, 'abc', ARRAY['ü']) AS document,
               ARRAY['ß', i::text] AS list
        FROM generate_series(1, 2000) i""")
    columns = ["word", "mood", "document", "list"]
    for column in columns:
        db.run(f"CREATE TABLE {column}s AS SELECT {one_of_each(column, '1')} FROM items")

    options = f"TEMPLATE template0 ENCODING {encoding} LOCALE 'C'"
    restored = Database(cluster, extensions=(), options=options)
    restored.script(db.program("pg_dump"))
    for column in columns:
        # The text of a jsonb has its keys in an order that depends on the encoding.
        assert restored.row(f"""
            SELECT {have_equal_bytes("s", "f")} AND s.cuckoo = f.cuckoo,
              (SELECT bool_and(topk_bounds(s.topk, {column}) = topk_bounds(f.topk, {column}))
               FROM items)
            FROM {column}s s, (SELECT {one_of_each(column, "1")} FROM items) f""") == (True, True)
    assert restored.value("SELECT topk_list(topk) FROM moods") == ["gêné", "ravi"]


def create_rollups(database):
    """Each batch has items of its own, and is logged in the transaction that merges it."""
    merges = ", ".join(f"{kind} = rollups.{kind} || excluded.{kind}" for kind in TYPES)
    database.run(f"""
        CREATE TABLE batches (id serial, slot integer);
        CREATE TABLE rollups (slot integer PRIMARY KEY, {", ".join(f"{t} {t}" for t in TYPES)});
        CREATE VIEW items AS
        SELECT slot, id * {BATCH} + i AS item FROM batches, generate_series(1, {BATCH}) i;
        CREATE FUNCTION upsert() RETURNS integer LANGUAGE sql AS $$
          WITH batch AS (INSERT INTO batches (slot) VALUES (floor(random() * 2)) RETURNING *),
          merged AS (
            INSERT INTO rollups SELECT slot, {one_of_each(f"id * {BATCH} + i")}
            FROM batch, generate_series(1, {BATCH}) i GROUP BY slot
            ON CONFLICT (slot) DO UPDATE SET {merges})
          SELECT id FROM batch $$""")


def assert_each_batch_counts_once(database):
    rows = database.rows(f"""
        SELECT {have_equal_bytes("r", "d")}, topk_total(r.topk) = d.count,
          (cuckoo_info(r.cuckoo)).copies = d.count,
          (SELECT bool_and(cuckoo_copies(r.cuckoo, item) = cuckoo_copies(d.cuckoo, item))
           FROM items WHERE items.slot = r.slot)
        FROM rollups r FULL JOIN
          (SELECT slot, count(*), {one_of_each("item")} FROM items GROUP BY slot) d USING (slot)""")
    assert rows == [(True,) * 4] * 2


def test_eight_clients_upsert_the_same_rows(db):
    create_rollups(db)
    db.program("pgbench", "-n", f"-c{CLIENTS}", "-t50", "-f-", stdin="SELECT upsert()")
    assert db.value("SELECT count(*) FROM batches") == CLIENTS * 50
    assert_each_batch_counts_once(db)


def test_a_crash_during_upserts():
    committed = []
    enough = threading.Event()

    def upsert_until_killed(connection):
        try:
            with suppress(psycopg.OperationalError):
                while True:
                    committed.append(connection.execute("SELECT upsert()").fetchone()[0])
                    if len(committed) >= 200:
                        enough.set()
        finally:
            enough.set()

    with Cluster() as cluster, ThreadPoolExecutor(CLIENTS) as pool:
        database = Database(cluster)
        create_rollups(database)
        clients = pool.map(upsert_until_killed, [database.connect() for _ in range(CLIENTS)])
        enough.wait()
        cluster.kill()
        list(clients)

        cluster.start()
        database.reconnect()
        assert "automatic recovery" in cluster.log.read_text()
        assert len(committed) >= 200
        assert set(committed) <= set(database.column("SELECT id FROM batches"))
        assert_each_batch_counts_once(database)
