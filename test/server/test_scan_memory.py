"""The batched scan makes no query much larger than work_mem."""

import pytest
from memory import peak_growth
from plans import Session

MB = 2**20
NUMBERS = "CREATE TABLE t AS SELECT i, i % 100 AS k FROM generate_series(1, 500000) i; ANALYZE t"


def growth(database, groups):
    return peak_growth(database.connect(), f"SELECT count(s) FROM ({groups}) groups (s)")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT hll_add_agg(i) FROM t GROUP BY i # 1",
        "SELECT cms_add_agg(i) FROM t GROUP BY i % 600",
        "SELECT hll_count(repeat(i::text, 200000)) FROM t WHERE i % 400000 < 300",
    ],
)
def test_memory_stays_near_work_mem(db, query):
    db.run(NUMBERS)
    assert "SketchScan" in db.plan(f"SELECT count(s) FROM ({query}) groups (s)")
    assert growth(db, query) < 48 * MB


def test_groups_that_all_turn_dense_on_one_page(db):
    """The planner can't see the key, and each group's list is a tenth of its counters."""
    db.run("CREATE TABLE t AS SELECT generate_series(1, 40 * 5200) AS i; ANALYZE t")
    query = "SELECT count(s) FROM (SELECT cms_add_agg(i, 1e-4) AS s FROM t GROUP BY i % 40) g"
    session = Session(db, "SET enable_hashagg = off")
    assert session.compare(query) == [(40,)]
    assert peak_growth(session.connection, query) < 48 * MB


def test_a_page_of_large_sketches(db):
    db.run("""CREATE TABLE t AS
              SELECT tenant,
                CASE WHEN day = 1 THEN large ELSE cms_add(cms_empty(2e-5), day) END AS c
              FROM (SELECT cms_add_agg(i, 2e-5) AS large FROM generate_series(1, 100000) i) first,
                generate_series(1, 10) day, generate_series(1, 130) tenant
              ORDER BY day, tenant; ANALYZE t""")
    assert growth(db, "SELECT cms_union_agg(c) FROM t GROUP BY tenant") < 64 * MB


@pytest.mark.parametrize("item", ["repeat(md5(i::text), 16)", "repeat('long', 128) || i::text"])
@pytest.mark.parametrize("key", ["k", "i % 100"])
@pytest.mark.parametrize(
    "call", ["topk_add_agg({})", "cms_topk_agg({}, 200)", "sample_add_agg({})"]
)
def test_long_items(db, call, key, item):
    db.run(NUMBERS)
    query = f"SELECT {call.format(item)} FROM t GROUP BY {key}"
    assert growth(db, query) < 64 * MB
