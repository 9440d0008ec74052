"""A summary is used only while it is true. src/pg/index/README.md has the rules, by number.

test/support/omit-rules takes each rule out of the code, and sees these tests fail.
"""

import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psycopg
import pytest
from indexed import (
    BY_DAY,
    EVERYTHING,
    KEPT,
    ROWS,
    WHOLE,
    IndexSession,
    coverage,
    insert,
    make_events,
    make_index,
)

WRITES = int(os.environ.get("INDEX_WRITES", "250"))
SMALL = 6000
# This function waits at the first row, for as long as another session holds a lock.
GATE = """CREATE FUNCTION gate(id int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$
    BEGIN
      IF id = 1 THEN PERFORM pg_advisory_lock_shared(1), pg_advisory_unlock_shared(1); END IF;
      RETURN 0;
    END $$"""
WAITING = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"


@pytest.fixture
def session(db):
    """Each page has room for more rows, and for HOT updates."""
    make_events(db, count=SMALL, storage=", fillfactor = 70")
    make_index(db)
    return IndexSession(db)


def pages_with(database, condition):
    pages = f"SELECT DISTINCT (ctid::text::point)[0]::int FROM events WHERE {condition} ORDER BY 1"
    return database.column(pages)


def make_room_at_the_start(database):
    """New rows of a new connection then go to pages that have a summary."""
    database.run("ALTER TABLE events RESET (fillfactor)")
    database.run("VACUUM (DISABLE_PAGE_SKIPPING) events")
    database.reconnect()


@contextmanager
def held_at_the_gate(database, work):
    """Starts the work, and holds it up while the body runs. A statement gets a new connection."""
    with database.connect() as holder, database.connect() as worker, ThreadPoolExecutor() as pool:
        holder.execute("SELECT pg_advisory_lock(1)")
        running = pool.submit(work if callable(work) else lambda: worker.execute(work))
        try:
            while not database.value(WAITING):
                assert not running.done(), running.result()
                time.sleep(0.005)
            yield running
        finally:
            holder.execute("SELECT pg_advisory_unlock(1)")
        running.result()


def test_rule_1_an_insert_drops_the_summary(db, session):
    make_room_at_the_start(db)
    db.run(insert(SMALL + 1, SMALL + 300))
    assert pages_with(db, f"id > {SMALL}")[0] < 16
    db.run("VACUUM (INDEX_CLEANUP OFF) events")
    session.agree(WHOLE, at_least=0.5)


def test_rule_1_holds_after_a_row_that_was_taken_back(db):
    """ON CONFLICT withdraws its row when another session's wins, and VACUUM then removes it."""
    make_events(db, count=60)
    make_index(db)
    db.run(f"{GATE}; CREATE INDEX ON events (gate(ms)); CREATE UNIQUE INDEX ON events (id)")
    # The winner's transaction is the older, so that the loser's doesn't keep its row from VACUUM.
    with db.connect() as winner, db.connect() as loser:
        winner.execute("BEGIN; SELECT pg_current_xact_id()")
        loser.execute("BEGIN")
        upsert = "INSERT INTO events (id, ms) VALUES (99, 1) ON CONFLICT DO NOTHING"
        with held_at_the_gate(db, lambda: loser.execute(upsert)):
            # A new entry would change the index's statistics, and so clear the loser's cache.
            winner.execute("INSERT INTO events SELECT 99, at FROM events WHERE id = 3; COMMIT")
        db.run("VACUUM (INDEX_CLEANUP ON) events")
        assert coverage(db) == 1
        loser.execute("INSERT INTO events (id, ms) VALUES (100, 3); COMMIT")
    db.run("VACUUM (INDEX_CLEANUP OFF) events")
    IndexSession(db).agree(WHOLE, at_least=0)


def test_rule_2_vacuum_drops_the_summary_of_dead_rows(db, session):
    db.run("DELETE FROM events WHERE id = 5")
    db.run("VACUUM (INDEX_CLEANUP ON) events")
    session.agree(WHOLE, at_least=1)


def test_rule_3_an_insert_cancels_a_summary_that_is_being_made(db):
    make_events(db, count=SMALL, storage=", fillfactor = 70")
    make_room_at_the_start(db)
    db.run(f"{GATE}; UPDATE events SET ms = 0 WHERE id = 2")
    make_index(db, f"{KEPT}, gate(id)", "pages_per_range = 1")
    with held_at_the_gate(db, "VACUUM (INDEX_CLEANUP ON) events"):
        db.reconnect()
        db.run(insert(SMALL + 1, SMALL + 500))
        assert pages_with(db, f"id > {SMALL}")[0] == 0
    db.run("VACUUM (INDEX_CLEANUP OFF) events")
    IndexSession(db).agree(WHOLE, at_least=0.5)


def test_rule_4_a_page_that_changes_before_it_is_read_is_left_out(db):
    make_events(db, count=SMALL, storage=", fillfactor = 70")
    db.run(f"{GATE}; ALTER TABLE events ADD note text; UPDATE events SET note = '' WHERE id = 2")
    make_index(db, f"{KEPT}, gate(id)")
    db.run("DELETE FROM events WHERE id = 3")
    with held_at_the_gate(db, "VACUUM (INDEX_CLEANUP ON) events"):
        db.run("UPDATE events SET note = 'a HOT update' WHERE id = 500")
    session = IndexSession(db)
    session.agree(WHOLE)
    pages_read = session.pages("Read")
    db.run("VACUUM (INDEX_CLEANUP OFF) events")
    session.agree(WHOLE, at_least=0.5)
    assert pages_read == 1


def test_rule_5_a_query_reads_a_range_whose_pages_have_changed(db, session):
    db.run("DELETE FROM events WHERE id = 5")
    session.agree(WHOLE, at_least=0.7)
    assert session.pages("Read") == 16


def test_rule_6_a_query_reads_the_map_before_the_summary(db, session):
    """VACUUM races a query whose snapshot already lacks the deleted row."""
    db.run("CREATE INDEX ON events (id)")
    with ThreadPoolExecutor() as pool:
        for deleted in range(1, 21):
            db.run(f"DELETE FROM events WHERE id = {deleted}")
            count = pool.submit(session.value, "SELECT count(*) FROM events WHERE country <> ''")
            time.sleep(0.001 * (deleted % 4))
            db.run("VACUUM (INDEX_CLEANUP ON) events")
            assert count.result() == (SMALL - deleted) - (SMALL // 4 - (deleted + 1) // 4)
            assert session.share_summarized > 0.5


def test_pages_that_vacuum_leaves_dirty_cost_only_themselves(db):
    """With so few dead rows, VACUUM leaves their pages as they are."""
    make_events(db)
    make_index(db)
    db.run("DELETE FROM events WHERE id % 9000 = 0")
    db.run("VACUUM events")
    session = IndexSession(db)
    session.agree(BY_DAY, at_least=0.98)
    assert session.pages("Read") == ROWS // 9000
    db.run("VACUUM (INDEX_CLEANUP ON) events")
    session.agree(BY_DAY, at_least=1)


def test_ones_own_rows(db, session):
    session.run(f"BEGIN; {insert(1, 50)}; DELETE FROM events WHERE id = 999")
    session.run("SAVEPOINT s; UPDATE events SET ms = 7 WHERE id BETWEEN 2000 AND 2002")
    changed = session.agree(WHOLE, at_least=0.3)
    session.run("ROLLBACK TO s")
    assert session.agree(WHOLE, at_least=0.3) != changed
    session.run(f"DECLARE earlier CURSOR FOR SELECT count(*) FROM events; {insert(1, 9)}")
    assert session.value("FETCH earlier") == SMALL + 49
    session.run("ROLLBACK")
    assert session.agree("SELECT count(*) FROM events") == [(SMALL,)]


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"])
def test_a_snapshot_keeps_its_rows(db, session, level):
    session.run(f"BEGIN ISOLATION LEVEL {level}")
    before = session.agree(WHOLE, at_least=1)
    db.run(f"{insert(1, 500)}; DELETE FROM events WHERE id = 999")
    db.run("VACUUM (INDEX_CLEANUP ON) events")
    assert (session.agree(WHOLE, at_least=0.5) == before) == (level != "READ COMMITTED")


@pytest.mark.parametrize("write", [insert(1, 1), "DELETE FROM events WHERE ctid = '(0, {})'"])
def test_serializable_transactions_that_read_summaries_conflict(db, session, write):
    other = IndexSession(db)
    for each in (session, other):
        each.run("BEGIN ISOLATION LEVEL SERIALIZABLE")
        each.run("SELECT count(*) FROM events")
        assert each.share_summarized == 1
    session.run(write.replace("{}", "1"))
    other.run(write.replace("{}", "2"))
    session.run("COMMIT")
    with pytest.raises(psycopg.errors.SerializationFailure):
        other.run("COMMIT")


def test_writers_do_not_wait_for_each_other(db, session):
    make_room_at_the_start(db)
    db.run(f"BEGIN; {insert(1, 100)}; UPDATE events SET ms = 1 WHERE id = 300")
    session.run(f"SET lock_timeout = '1ms'; {insert(1, 100)}")
    session.run("UPDATE events SET ms = 1 WHERE id = 301")
    db.run("COMMIT")
    assert session.agree("SELECT count(*) FROM events") == [(SMALL + 200,)]


def test_a_concurrent_build_beside_writers(db):
    make_events(db, count=SMALL, storage=", fillfactor = 70")
    make_room_at_the_start(db)
    # The build checks the expression on every row first, and is held only as it summarizes.
    is_second_pass = "set_config('a.b', concat(current_setting('a.b', true), 'x'), false) = 'xx'"
    db.run(GATE.replace("id = 1", f"(CASE WHEN id = 1 THEN {is_second_pass} END)"))
    build = f"""CREATE INDEX CONCURRENTLY rollup ON events USING sketch ({KEPT}, gate(id))
                WITH (pages_per_range = 1)"""
    with held_at_the_gate(db, build):
        db.run(insert(SMALL + 1, SMALL + 500))
        assert pages_with(db, f"id > {SMALL}")[0] == 0
    session = IndexSession(db)
    session.agree(WHOLE, at_least=0.5)
    db.run("VACUUM (INDEX_CLEANUP OFF) events")
    session.agree(WHOLE, at_least=0.5)


def test_a_summary_whose_pages_are_reused_under_a_query(db):
    make_events(db, count=SMALL)
    db.run(GATE.replace("IMMUTABLE", "STABLE"))
    make_index(db)
    session = IndexSession(db)
    query = f"SELECT {EVERYTHING} FROM events WHERE gate(length(country) - 1) = 0"
    expected = session.agree(query, at_least=1)
    with held_at_the_gate(db, lambda: session.outcome(query)) as running:
        db.run("DELETE FROM events WHERE id % 700 = 0")
        db.run("VACUUM events")
    assert running.result() == expected
    assert session.pages("Read") > 16


def test_a_toasted_value_that_goes_while_it_is_summarized_is_no_cause_for_alarm(db):
    db.run(f"""{GATE}; CREATE TABLE events (id int, url text) WITH (autovacuum_enabled = off);
               ALTER TABLE events ALTER url SET STORAGE EXTERNAL""")
    make_index(db, "gate(id), url hll_ops")
    db.run("INSERT INTO events SELECT i, repeat(i::text, 9000) FROM generate_series(1, 40) i")
    toast = db.value("SELECT reltoastrelid::regclass::text FROM pg_class WHERE relname = 'events'")
    said = []
    with db.connect() as vacuum:
        vacuum.add_notice_handler(lambda notice: said.append(notice.message_primary))
        with held_at_the_gate(db, lambda: vacuum.execute("VACUUM events")):
            db.run("DELETE FROM events WHERE id = 30")
            db.run(f"VACUUM {toast}")
    assert (said, db.value("SELECT entries FROM sketch_index_info('rollup')")) == ([], 0)


def write_at_random(database, seed):
    chance = random.Random(seed)
    with database.connect() as connection:

        def copy(first):
            with connection.cursor().copy("COPY events (id, at, ms) FROM STDIN") as stream:
                for number in range(first, first + 40):
                    stream.write_row((number, "2025-10-24 09:15+00", number % 99))

        for _ in range(WRITES):
            id = chance.randrange(SMALL)
            action = chance.choice(
                [
                    insert(id, id + chance.choice([0, 5, 90])),
                    insert(SMALL + id, SMALL + id + 5),
                    f"DELETE FROM events WHERE id BETWEEN {id} AND {id + chance.choice([0, 70])}",
                    f"UPDATE events SET note = 'hot' WHERE id = {id}",
                    f"UPDATE events SET ms = ms + 1, at = at - interval '5 hours' WHERE id = {id}",
                    f"SELECT FROM events WHERE id = {id} FOR UPDATE",
                    copy,
                ]
            )
            is_undone = chance.random() < 0.2
            with (
                suppress(psycopg.errors.DeadlockDetected),
                connection.transaction(force_rollback=is_undone),
            ):
                action(id) if callable(action) else connection.execute(action)
            time.sleep(chance.random() * 0.02)


def vacuum_until(database, done):
    chance = random.Random(0)
    with database.connect() as connection:
        while not done.is_set():
            cleanup = chance.choice(["ON", "ON", "AUTO", "OFF"])
            connection.execute(f"VACUUM (INDEX_CLEANUP {cleanup}, TRUNCATE false) events")


@pytest.mark.parametrize("pages_per_range", [1, 4])
def test_every_snapshot_agrees_beside_writers_and_vacuum(db, pages_per_range):
    make_events(db, count=SMALL, storage=", fillfactor = 80")
    db.run("ALTER TABLE events ADD note text; CREATE INDEX ON events (id)")
    make_index(db, options=f"pages_per_range = {pages_per_range}")
    session = IndexSession(db)
    done = threading.Event()
    shares = []
    with ThreadPoolExecutor() as pool:
        vacuum = pool.submit(vacuum_until, db, done)
        writers = [pool.submit(write_at_random, db, seed) for seed in (1, 2)]
        try:
            while not all(writer.done() for writer in writers):
                session.run("BEGIN ISOLATION LEVEL REPEATABLE READ")
                for query in (WHOLE, BY_DAY, f"{WHOLE} WHERE at > '2025-10-24 07:31+00'"):
                    session.agree(query, at_least=0)
                    shares.append(session.share_summarized)
                session.run("COMMIT")
        finally:
            done.set()
        for each in [vacuum, *writers]:
            each.result()
    assert len(shares) > 10
    assert sum(shares) / len(shares) > 0.2
    # So many partial vacuums can leave the server's row count too low for an index to be offered.
    db.run("VACUUM (INDEX_CLEANUP ON, ANALYZE) events")
    # Some pages now have rows of so many hours that they are not worth a summary.
    session.agree(BY_DAY, at_least=0.7)
