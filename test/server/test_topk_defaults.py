"""With its defaults, topk finds the top ten wherever the tenth has 0.05% of the rows."""

import pytest

PARALLEL = """SET max_parallel_workers_per_gather = 2; SET parallel_setup_cost = 0;
              SET parallel_leader_participation = off"""


def build(database, query, *, in_parallel=False):
    if in_parallel:
        database.run(PARALLEL)
    plan = "\n".join(database.column(f"EXPLAIN (ANALYZE) CREATE TABLE built AS {query}"))
    assert ("Workers Launched: 2" in plan) == in_parallel, plan


def assert_finds_the_top_ten(database, table, item):
    exact = database.rows(
        f"SELECT {item}::text, count(*) FROM {table} GROUP BY 1 ORDER BY 2 DESC LIMIT 10"
    )
    assert exact[-1][1] >= 0.0005 * database.value(f"SELECT count(*) FROM {table}")
    found = database.rows("SELECT item, estimate FROM built, topk_items(s)")
    assert dict(found) == pytest.approx(dict(exact), rel=0.05)
    assert database.value("SELECT topk_list(s) FROM built") == [label for label, _ in found]


@pytest.mark.parametrize("item", ["user_id", "url"])
@pytest.mark.parametrize("way", ["one pass", "parallel", "daily rows"])
def test_on_the_manuals_table(sample, item, way):
    sample.run(f"""CREATE TABLE daily AS
                   SELECT topk_add_agg({item}) AS s FROM events GROUP BY at::date;
                   ALTER TABLE events SET (parallel_workers = 2)""")
    query = "topk_union_agg(s) AS s FROM daily"
    if way != "daily rows":
        query = f"topk_add_agg({item}) AS s FROM events"
    build(sample, f"SELECT {query}", in_parallel=way == "parallel")
    assert_finds_the_top_ten(sample, "events", item)
    largest = "SELECT max(octet_length(s::bytea)) FROM (TABLE built UNION ALL TABLE daily) every"
    # The counts of the users are far closer together than those of the pages.
    assert sample.value(largest) < {"url": 1100, "user_id": 7000}[item]


def test_stored_periods_of_flat_data(db):
    db.run("""SELECT setseed(0.5); CREATE TABLE items AS
              SELECT i % 200 AS period, md5(floor(random() ^ 1.3 * 4000)::text) AS item
              FROM generate_series(1, 100000) i;
              CREATE TABLE periods AS SELECT topk_add_agg(item) AS s FROM items GROUP BY period""")
    build(db, "SELECT topk_union_agg(s) AS s FROM periods")
    assert_finds_the_top_ten(db, "items", "item")


def test_only_a_given_capacity_stops_the_growth(db):
    db.run("CREATE TABLE built AS SELECT topk_add_agg(i) AS s FROM generate_series(1, 900) i")
    kept = "SELECT (topk_info({})).items FROM built"
    assert db.value(kept.format("topk_resize(s, 5)")) == 900
    assert db.value(kept.format("topk_resize(s, 10, 200)")) == 200
    assert db.value(kept.format("topk_add(topk_resize(s, 10, 200), 0)")) == 200


@pytest.mark.parametrize("in_parallel", [False, True])
@pytest.mark.parametrize(
    "item",
    [
        "floor(random() ^ 2 * 50000)",
        "CASE WHEN random() < 0.0057 THEN floor(random() * 10) ELSE 10 + i END",
        "CASE WHEN random() < 0.0057 THEN floor(random() * 10) ELSE 10 + i % 17000 END",
    ],
)
def test_on_long_tails(db, item, in_parallel):
    db.run(f"""SELECT setseed(0.5); CREATE TABLE items WITH (parallel_workers = 2) AS
               SELECT ({item})::int AS item FROM generate_series(1, 1000000) i""")
    build(db, "SELECT topk_add_agg(item) AS s FROM items", in_parallel=in_parallel)
    assert_finds_the_top_ten(db, "items", "item")


def test_a_partial_state_of_long_items_stays_within_the_limit(db):
    """One of the two workers keeps at least 28,000 items of 10 kB."""
    db.run("""CREATE TABLE items WITH (parallel_workers = 2) AS
              SELECT generate_series(1, 56000) AS i; ANALYZE items""")
    query = "SELECT topk_add_agg(repeat(md5(i::text), 320), 10, 4000) AS s FROM items"
    build(db, query, in_parallel=True)
    assert db.row("SELECT items, total FROM built, topk_info(s)") == (4000, 56000)
