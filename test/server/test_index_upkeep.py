"""A sketch index keeps itself through all that happens to a table and to its server."""

import time

import psycopg
import pytest
from cluster import Cluster, Installation
from database import Database
from indexed import (
    BY_DAY,
    COLUMNS,
    FAVOUR_INDEX,
    KEPT,
    ROWS,
    WHOLE,
    IndexSession,
    coverage,
    insert,
    make_events,
    make_index,
)
from memory import peak_growth

QUIET = {"jit": "off", "max_parallel_workers_per_gather": 0, "autovacuum": "off"}
# From PostgreSQL 16, a bulk load leaves up to 63 empty pages, which a query reads.
ALL_USED = 0.85


def indexed_database(cluster, kind=""):
    database = Database(cluster)
    make_events(database, kind)
    make_index(database)
    return database


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def notices_of(database, statement):
    found = []
    with database.connect() as connection:
        connection.add_notice_handler(lambda notice: found.append(notice.message_primary))
        connection.execute(statement)
    return found


@pytest.mark.parametrize(
    "change",
    [
        f"TRUNCATE events; {insert(500, 20000)}",
        f"BEGIN; TRUNCATE events; {insert(1, 9)}; ROLLBACK",
        "CREATE INDEX by_place ON events (country, id); CLUSTER events USING by_place",
        "VACUUM FULL events",
        "REINDEX INDEX rollup",
        "REINDEX INDEX CONCURRENTLY rollup",
        "ALTER INDEX rollup SET (pages_per_range = 3, grain = '2 hours')",
        "ALTER TABLE events ALTER ms TYPE bigint USING ms + 1",
        "ALTER TABLE events ALTER at TYPE timestamp",
        "ALTER TABLE events DROP id",
        "ALTER TABLE events SET UNLOGGED",
        "DELETE FROM events WHERE id > 15000",
    ],
)
def test_a_change_to_the_table(cluster, change):
    db = indexed_database(cluster)
    session = IndexSession(db)
    # The session caches where the index's pages are.
    session.run(insert(1, 1))
    db.run(change)
    session.agree(WHOLE, at_least=0)
    db.run("VACUUM (ANALYZE, INDEX_CLEANUP ON) events")
    assert coverage(db) == 1
    session.agree(WHOLE, at_least=ALL_USED)
    session.run("INSERT INTO events (url) SELECT repeat('long', 50) FROM generate_series(1, 999)")
    db.run("VACUUM (INDEX_CLEANUP OFF) events")
    session.agree(WHOLE, at_least=0.5)


def test_a_table_that_vacuum_shortens_grows_again(cluster):
    db = indexed_database(cluster)
    session = IndexSession(db)
    size = "SELECT pg_relation_size('events')"
    before = db.value(size)
    db.run("DELETE FROM events WHERE id > 10000")
    db.run("VACUUM events")
    assert db.value(size) < before / 3
    db.run(insert(20001, 30000))
    session.agree(BY_DAY, at_least=0.3)
    db.run("VACUUM (INDEX_CLEANUP OFF) events")
    session.agree(BY_DAY, at_least=0.3)


def test_rows_that_are_frozen_as_they_are_copied(db):
    session = IndexSession(db)
    session.run(f"BEGIN; CREATE TABLE events ({COLUMNS})")
    for round_number in range(3):
        with session.connection.cursor().copy("COPY events (ms) FROM STDIN (FREEZE)") as stream:
            stream.write("".join(f"{number}\n" for number in range(5000)))
        if round_number == 0:
            make_index(session)
        session.agree(WHOLE, at_least=0.2)
        session.run("REINDEX INDEX rollup")


def test_a_temporary_table(db):
    session = IndexSession(db)
    make_events(session, "TEMP")
    make_index(session)
    session.agree(BY_DAY, at_least=1)
    session.run(f"CREATE TEMP TABLE brief ({COLUMNS}) ON COMMIT DELETE ROWS")
    session.run(f"CREATE INDEX ON brief USING sketch ({KEPT})")
    for _ in range(2):
        session.run(f"BEGIN; {insert(1, 3000, 'brief')}")
        assert session.agree("SELECT count(*) FROM brief", at_least=0) == [(3000,)]
        session.run("COMMIT")


def test_a_materialized_view(cluster):
    db = indexed_database(cluster)
    db.run("CREATE MATERIALIZED VIEW copied AS TABLE events; CREATE UNIQUE INDEX ON copied (id)")
    db.run(f"CREATE INDEX ON copied USING sketch ({KEPT}); DELETE FROM events WHERE id % 999 = 0")
    for refresh in ["", "CONCURRENTLY"]:
        db.run(f"{insert(ROWS + 1 + len(refresh), ROWS + 1 + len(refresh))}")
        db.run(f"REFRESH MATERIALIZED VIEW {refresh} copied")
        db.run("VACUUM ANALYZE copied")
        IndexSession(db).agree(WHOLE.replace("events", "copied"), at_least=ALL_USED)


def test_freed_pages_are_used_again(cluster):
    db = indexed_database(cluster)
    size = "SELECT bytes FROM sketch_index_info('rollup')"
    at_first = db.value(size)
    for round_number in range(8):
        db.run(f"DELETE FROM events WHERE id % 500 = {round_number}")
        db.run("VACUUM events")
    assert coverage(db) == 1
    assert db.value(size) <= 1.1 * at_first


def test_vacuum_reads_only_what_has_changed(db):
    make_events(db)
    db.run("""CREATE FUNCTION counted(x int) RETURNS int IMMUTABLE LANGUAGE plpgsql
          AS 'BEGIN PERFORM pg_advisory_lock_shared(x); RETURN x; END'""")
    make_index(db, "at, counted(id / 2000) sum_ops")
    db.run("DELETE FROM events WHERE id = 21000; SELECT pg_advisory_unlock_all()")
    db.run("VACUUM (INDEX_CLEANUP ON) events")
    seen = db.column(
        "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"
    )
    assert 10 in seen
    assert set(seen) <= {9, 10, 11}


def test_coarser_summaries_and_several_zones(db):
    make_events(db, count=3 * ROWS)
    make_index(db, "country, user_id hll_ops, ms sum_ops", "pages_per_range = 1")
    db.run("DELETE FROM events WHERE id = 50000")
    session = IndexSession(db)
    query = "SELECT country, hll_add_agg(user_id), sum(ms) FROM events GROUP BY 1"
    session.agree(query, at_least=0.99)
    (scan,) = db.value(f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {query}")[0]["Plan"]["Plans"][:1]
    assert session.pages("Summarized") > 3 * 256
    assert scan["Shared Hit Blocks"] + scan["Shared Read Blocks"] < session.pages("Summarized") / 2


@pytest.mark.parametrize("workers", [0, 2])
def test_a_row_that_cannot_be_summarized_stops_no_vacuum(db, workers):
    make_events(db)
    checked = """CREATE OR REPLACE FUNCTION checked(id int) RETURNS int IMMUTABLE LANGUAGE plpgsql
                 AS 'BEGIN RETURN 100 / (id - {}); END'"""
    db.run(f"""CREATE INDEX ON events (id); CREATE INDEX ON events (ms); {checked.format(0)};
               ALTER DATABASE {db.name} SET min_parallel_index_scan_size = 0""")
    make_index(db, "at, checked(id) sum_ops, ms sum_ops")
    db.run(checked.format(4002))
    problem = 'sketch index "rollup" could not summarize some pages of "events": division by zero'
    db.run("DELETE FROM events WHERE id % 4000 = 1")
    said = notices_of(db, f"VACUUM (VERBOSE, PARALLEL {workers}, INDEX_CLEANUP ON) events")
    assert said.count(problem) == 1
    assert any("parallel vacuum worker" in each for each in said) == (workers > 0)
    session = IndexSession(db)
    session.agree("SELECT sum(ms) FROM events", at_least=0.9)
    assert session.agree("SELECT sum(checked(id)) FROM events", at_least=0)[0] == "22012"


def test_sums_that_would_overflow_together_stop_nothing(db):
    db.run("CREATE TABLE events (x numeric)")
    make_index(db, "x sum_ops", "pages_per_range = 4")
    db.run("""INSERT INTO events SELECT CASE WHEN i IN (10, 5000) THEN 9e131071 ELSE i END
              FROM generate_series(1, 50000) i""")
    (warning,) = notices_of(db, "VACUUM ANALYZE events")
    assert warning.endswith("value overflows numeric format")
    IndexSession(db).agree("SELECT length(max(x)::text) FROM events", at_least=0.9)


def test_summarizing_can_be_cancelled(db):
    make_events(db)
    slow = """CREATE OR REPLACE FUNCTION slow(id int) RETURNS int IMMUTABLE LANGUAGE plpgsql
              AS 'BEGIN {} RETURN id; END'"""
    db.run(slow.format(""))
    make_index(db, "slow(id) sum_ops")
    db.run(f"DELETE FROM events WHERE id = 1; {slow.format('PERFORM pg_sleep(1);')}")
    db.run("SET statement_timeout = '500ms'")
    with pytest.raises(psycopg.errors.QueryCanceled):
        db.run("VACUUM events")


def test_summarizing_stays_within_maintenance_work_mem(db):
    db.run("""CREATE TABLE events AS
              SELECT i % 300 AS k, md5(i::text) AS url FROM generate_series(1, 600000) i""")
    db.run("VACUUM events")
    build = """SET maintenance_work_mem = '{}'; CREATE INDEX rollup ON events
        USING sketch (k, url hll_ops(log2m = 6), url topk_ops(capacity = 10))
        WITH (pages_per_range = 4096)"""
    assert peak_growth(db.connect(), build.format("1GB")) > 40 * 2**20
    db.run("DROP INDEX rollup")
    assert notices_of(db, build.format("1MB"))[0].endswith("their summary is too large")
    db.run("DROP INDEX rollup")
    assert peak_growth(db.connect(), build.format("16MB")) < 16 * 2**20
    IndexSession(db).agree("SELECT k, hll_count(url, 6) FROM events GROUP BY k", at_least=0.95)


def test_toasted_values_stay_within_maintenance_work_mem(db):
    db.run("""CREATE TABLE events AS
              SELECT i || repeat('y', 1000000) AS url FROM generate_series(1, 250) i""")
    db.run("VACUUM events")
    for column in ["url topk_ops", "url hll_ops", "url"]:
        build = f"SET maintenance_work_mem = '8MB'; CREATE INDEX ON events USING sketch ({column})"
        assert peak_growth(db.connect(), build) < 32 * 2**20, column


def test_keys_that_are_stored_out_of_line(db):
    db.run("""CREATE TABLE events (k text); ALTER TABLE events ALTER k SET STORAGE EXTERNAL;
              INSERT INTO events SELECT repeat((i % 2)::text, 3000)
              FROM generate_series(1, 3000) i""")
    db.run("VACUUM ANALYZE events")
    make_index(db, "k")
    IndexSession(db).agree("SELECT md5(k), count(*) FROM events GROUP BY 1", at_least=0.9)


def test_an_index_cannot_go_from_under_a_cursor(cluster):
    session = IndexSession(indexed_database(cluster))
    session.run(f"BEGIN; DECLARE c CURSOR FOR {WHOLE}")
    with pytest.raises(psycopg.errors.ObjectInUse):
        session.run("DROP INDEX rollup")


def test_one_notice_is_enough_for_many_partitions(db):
    db.run(f"""CREATE TABLE events ({COLUMNS}) PARTITION BY HASH (id);
        CREATE TABLE even PARTITION OF events FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE odd PARTITION OF events FOR VALUES WITH (MODULUS 2, REMAINDER 1)""")
    (notice,) = notices_of(db, "CREATE INDEX ON events USING sketch (at)")
    assert notice.startswith("autovacuum would leave much of")
    assert notices_of(db, "TRUNCATE events") == []


def test_autovacuum_keeps_it():
    with Cluster(settings=QUIET | {"autovacuum": "on", "autovacuum_naptime": "1s"}) as cluster:
        db = Database(cluster)
        db.run(
            f"CREATE TABLE events ({COLUMNS}) WITH (autovacuum_vacuum_insert_scale_factor = 0.01)"
        )
        assert notices_of(db, f"CREATE INDEX rollup ON events USING sketch ({KEPT})") == []
        with db.connect() as writer:
            writer.execute(insert(1, ROWS))
        wait_until(lambda: coverage(db) > 0.8)
        IndexSession(db).agree(WHOLE, at_least=0.8)


def test_a_killed_server():
    with Cluster(settings=QUIET) as cluster:
        logged, unlogged = indexed_database(cluster), indexed_database(cluster, "UNLOGGED")
        logged.run("CHECKPOINT")
        logged.run("DELETE FROM events WHERE id % 5000 = 0")
        logged.run("VACUUM (INDEX_CLEANUP ON) events")
        logged.run("UPDATE events SET ms = 0 WHERE id = 7")
        expected = IndexSession(logged).agree(BY_DAY, at_least=0.8)
        logged.run(f"BEGIN; {insert(1, 999)}")
        cluster.kill()
        cluster.start()
        for db in (logged, unlogged):
            db.reconnect()
        assert IndexSession(logged).agree(BY_DAY, at_least=0.5) == expected
        assert IndexSession(unlogged).agree(BY_DAY, at_least=0) == []
        for db in (logged, unlogged):
            db.run(insert(1, 9000))
            db.run("VACUUM (ANALYZE, INDEX_CLEANUP ON) events")
            # The rows that were lost may leave some pages that nothing has initialised.
            IndexSession(db).agree(BY_DAY, at_least=0.97)


def test_a_standby():
    with Cluster(settings=QUIET | {"wal_consistency_checking": "generic"}) as primary:
        db = indexed_database(primary)
        with primary.standby() as standby:
            session = IndexSession(Database.existing(standby, db.name))
            for change, share in [
                (insert(1, 3000), 0.8),
                ("DELETE FROM events WHERE id % 9000 = 1", 0.5),
                ("VACUUM (INDEX_CLEANUP ON) events", 1),
                ("REINDEX INDEX rollup", 1),
            ]:
                db.run(change)
                position = db.value("SELECT pg_switch_wal()")
                replayed = f"SELECT pg_last_wal_replay_lsn() >= '{position}'"
                wait_until(lambda replayed=replayed: session.value(replayed))
                assert session.agree(BY_DAY, at_least=share) == IndexSession(db).agree(BY_DAY)


def test_a_logical_subscriber():
    with Cluster(settings=QUIET | {"wal_level": "logical"}) as cluster:
        source, copy = Database(cluster), Database(cluster)
        make_events(source)
        source.run(
            "ALTER TABLE events REPLICA IDENTITY FULL; CREATE PUBLICATION p FOR TABLE events"
        )
        source.run("SELECT pg_create_logical_replication_slot('s', 'pgoutput')")
        copy.run(f"CREATE TABLE events ({COLUMNS}) WITH (autovacuum_enabled = off)")
        make_index(copy)
        copy.run(f"""CREATE SUBSCRIPTION s CONNECTION '{cluster.conninfo(source.name)}'
                     PUBLICATION p WITH (create_slot = false, synchronous_commit = on)""")
        total = "SELECT sum(id) FROM events"
        wait_until(lambda: copy.value(total) == source.value(total))
        wait_until(lambda: copy.run("VACUUM ANALYZE events") and coverage(copy) > 0.8)
        source.run(f"""UPDATE events SET ms = 1 WHERE id = 9; DELETE FROM events WHERE id = 20000;
                       {insert(1, 300)}""")
        wait_until(lambda: copy.value(total) == source.value(total))
        copy.run("VACUUM (INDEX_CLEANUP OFF) events")
        assert IndexSession(copy).agree(BY_DAY, at_least=0.6) == IndexSession(source).outcome(
            BY_DAY
        )


def test_dump_and_restore(cluster):
    db = indexed_database(cluster)
    db.run(
        "CREATE INDEX sized ON events USING sketch (user_id hll_ops(log2m = 9)) WITH (grain = day)"
    )
    restored = Database(cluster, extensions=())
    restored.script(db.program("pg_dump"))
    definitions = "SELECT indexdef FROM pg_indexes WHERE tablename = 'events' ORDER BY 1"
    assert restored.column(definitions) == db.column(definitions)
    restored.run("VACUUM ANALYZE events")
    assert IndexSession(restored).agree(BY_DAY, at_least=ALL_USED) == IndexSession(db).agree(BY_DAY)


@pytest.mark.skipif(not Installation.old(), reason="OLD_PG_CONFIG names no older server")
def test_pg_upgrade_keeps_the_summaries():
    with Cluster(Installation.old(), settings=QUIET, initdb_options=["--data-checksums"]) as old:
        db = indexed_database(old)
        expected = IndexSession(db).agree(BY_DAY, at_least=1)
        with old.upgraded() as new:
            upgraded = Database.existing(new, db.name)
            upgraded.run("ANALYZE events")
            assert IndexSession(upgraded).agree(BY_DAY, at_least=1) == expected


@pytest.fixture(scope="module")
def own_cluster():
    # From PostgreSQL 18, the server's own checksums would find most of the damage first.
    is_recent = Installation.current().major_version >= 18
    with Cluster(settings=QUIET, initdb_options=["--no-data-checksums"] * is_recent) as cluster:
        yield cluster


def overwritten(offset, replacement):
    return lambda data: data[:offset] + replacement + data[offset + len(replacement) :]


DAMAGE = {
    "the options": overwritten(60, b"\xff"),
    "a later format version": overwritten(32, b"\x02"),
    "a zone": overwritten(8192 + 200, b"\xff"),
    "a summary": overwritten(2 * 8192 + 99, b"\xff\x00\xff"),
    "the server's header": overwritten(2 * 8192 + 12, b"\xff" * 8),
    "a page of zeros": overwritten(2 * 8192, bytes(8192)),
    "a misplaced page": lambda data: overwritten(2 * 8192, data[3 * 8192 : 4 * 8192])(data),
    "a short file": lambda data: data[: 3 * 8192],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_an_error_that_says_to_reindex(own_cluster, damage):
    db = indexed_database(own_cluster)
    file = own_cluster.data / db.value("SELECT pg_relation_filepath('rollup')")
    own_cluster.stop()
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    own_cluster.start()
    # The coarser summaries are of days in UTC, so this session needs those of single ranges.
    session = IndexSession(db, f"{FAVOUR_INDEX}; SET TimeZone = 'Asia/Tokyo'")
    with pytest.raises(psycopg.DatabaseError) as raised:
        session.run(BY_DAY)
    assert "REINDEX" in raised.value.diag.message_hint
    assert ("has format version 2" in str(raised.value)) == ("version" in damage)
    session.run("REINDEX INDEX rollup")
    session.agree(BY_DAY, at_least=1)
