"""A Citus coordinator with two workers."""

from contextlib import ExitStack

import manual
import pytest
from cluster import Cluster, Installation
from database import Database
from sketch_types import ENTRIES, TYPES, aggregate

pytestmark = pytest.mark.skipif(
    not Installation.current().has_extension("citus"), reason="Citus is not installed"
)

SETTINGS = {
    "shared_preload_libraries": "citus",
    "citus.enable_statistics_collection": "off",
    "citus.shard_count": 4,
    "citus.allow_aggregate_worker_combine_on_internal_types": "off",
    "jit": "off",
}


def start_node(stack):
    cluster = Cluster(settings=SETTINGS)
    # A node reaches itself by its own socket too.
    cluster.configure({"citus.local_hostname": cluster.host})
    return Database(stack.enter_context(cluster), "analytics", extensions=("citus", "sketch"))


@pytest.fixture(scope="module")
def coordinator():
    """It has run the manual's examples, and has a local copy of the events."""
    with ExitStack() as stack:
        database, *workers = (start_node(stack) for _ in range(3))
        database.run("SELECT citus_set_coordinator_host(%s, 5432)", [database.cluster.host])
        for worker in workers:
            database.run("SELECT citus_add_node(%s, 5432)", [worker.cluster.host])
        database.load_sample()
        database.run("CREATE TABLE local_events AS TABLE events")
        for example in manual.examples("docs/distributed.md", "Citus"):
            example.check(database)
        yield database


def worker_query(database, sql):
    (line,) = (line for line in database.plan(sql).splitlines() if "Query: " in line)
    return line


@pytest.mark.parametrize(
    ("call", "table"),
    [
        ("hll_add_agg(url)", "events"),
        ("hll_add_agg(url, 12)", "events"),
        ("hll_union_agg(pages)", "per_user"),
    ],
)
def test_hll_aggregates_run_on_the_workers(coordinator, call, table):
    query = f"SELECT {call} FROM {table}"
    assert call.partition("(")[0] in worker_query(coordinator, query)
    assert coordinator.value(query) == coordinator.value(
        "SELECT hll_add_agg(url) FROM local_events"
    )


def test_shards_with_no_rows_add_nothing(coordinator):
    count = "SELECT hll_cardinality(hll_add_agg(url)) FROM {} WHERE at < '{}'"
    assert coordinator.value(count.format("events", "2025-01-01 00:00:01")) == 1
    assert coordinator.value(count.format("events", "2000-01-01")) == 0


def test_colocated_rollups_are_built_on_the_workers(coordinator):
    kinds = ["hll", "topk", "cms", "bloom", "cuckoo", "quantiles"]
    calls = ", ".join(aggregate(kind, "url", "'infinity'", "bytes") for kind in kinds)
    select = f"SELECT user_id, {calls} FROM {{}} GROUP BY user_id"
    on_workers = worker_query(coordinator, f"INSERT INTO per_user {select.format('events')}")
    assert "INSERT INTO" in on_workers
    assert all(f"{kind}_add_agg" in on_workers for kind in kinds)

    chosen = """SELECT user_id, pages, views, seen, topk_total(top), (cuckoo_info(live)).copies,
                  quantiles_total(sizes)"""
    local = (
        f"({select.format('local_events')}) local (user_id, pages, top, views, seen, live, sizes)"
    )
    assert coordinator.rows(f"{chosen} FROM per_user ORDER BY 1") == coordinator.rows(
        f"{chosen} FROM {local} ORDER BY 1"
    )


@pytest.mark.parametrize("kind", TYPES)
def test_two_levels_answer_as_one_server(coordinator, kind):
    answer = ENTRIES[kind].steady_answer or "{}"
    build = aggregate(kind, "url", value="bytes")
    merged = answer.format(f"{kind}_union_agg(s)")
    query = f"SELECT {merged} FROM (SELECT {build} AS s FROM events GROUP BY user_id) per_key"
    assert f"{kind}_add_agg" in worker_query(coordinator, query)
    single = coordinator.value(f"SELECT {answer.format(build)} FROM local_events")
    assert coordinator.value(query) == single
