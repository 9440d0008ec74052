"""Three servers as shards, behind postgres_fdw."""

import re
from contextlib import ExitStack
from dataclasses import replace

import manual
import pytest
from cluster import Cluster
from database import Database
from sketch_types import TYPES, have_equal_bytes, one_of_each

SHARDS = ["shard1", "shard2", "shard3"]
CONNECT, QUERY = manual.examples("docs/distributed.md", "postgres_fdw")


@pytest.fixture(scope="module")
def coordinator(cluster):
    """Its own events are the rows of all the shards."""
    database = Database(cluster)
    database.load_sample()
    extension, for_each_shard = CONNECT.code.split(";", 1)
    database.run(extension)
    with ExitStack() as stack:
        for number, name in enumerate(SHARDS):
            shard = Database(stack.enter_context(Cluster()), "analytics")
            shard.load_sample()
            shard.run(f"DELETE FROM events WHERE bytes % {len(SHARDS)} <> {number}")
            assert "'shard1.example'" in for_each_shard
            code = for_each_shard.replace("shard1.example", "HOST").replace("shard1", name)
            replace(CONNECT, code=code.replace("HOST", shard.cluster.host)).check(database)
        yield database


def assert_only_sketches_travel(plan, kinds):
    remote = [line for line in plan.splitlines() if "Remote SQL:" in line]
    assert len(remote) == len(SHARDS), plan
    assert all(f"{kind}_add_agg(" in line for line in remote for kind in kinds), plan


def test_the_manuals_query(coordinator):
    QUERY.check(coordinator)
    assert_only_sketches_travel(coordinator.plan("TABLE shard_sketches"), ["hll", "topk"])


@pytest.mark.parametrize("item", ["user_id", "url"])
def test_merged_shards_answer_as_one_server(coordinator, item):
    parts = " UNION ALL ".join(
        f"SELECT {one_of_each(item, 'bytes')} FROM {name}.events" for name in SHARDS
    )
    unions = ", ".join(f"{kind}_union_agg({kind}) AS {kind}" for kind in TYPES)
    merged = f"SELECT {unions} FROM ({parts}) parts"
    assert_only_sketches_travel(coordinator.plan(merged), TYPES)

    coordinator.run(f"CREATE TABLE merged_{item} AS {merged}")
    coordinator.run(
        f"CREATE TABLE single_{item} AS SELECT {one_of_each(item, 'bytes')} FROM events"
    )
    both = f"merged_{item} m, single_{item} s"
    assert coordinator.value(f"SELECT {have_equal_bytes('m', 's')} FROM {both}")
    assert coordinator.row(f"""
        SELECT bool_and(cuckoo_copies(m.cuckoo, {item}) = cuckoo_copies(s.cuckoo, {item})),
               bool_and(count BETWEEN lower_bound AND upper_bound)
        FROM {both}, (SELECT {item}, count(*) FROM events GROUP BY 1) exact,
             topk_bounds(m.topk, {item})""") == (True, True)


CASES = re.findall(
    r"^\| (.*) \| `(SELECT .*)` \| `(SELECT .*)` \|$",
    manual.read("docs/distributed.md"),
    re.MULTILINE,
)


def test_the_manual_tells_when_raw_rows_travel(coordinator):
    coordinator.run("CREATE FOREIGN TABLE e (at timestamptz, id bigint, url text) SERVER shard1")
    assert len(CASES) >= 10
    for cause, *queries in CASES:
        sent = [bool(re.search(r"Remote SQL: .*hll_", coordinator.plan(each))) for each in queries]
        assert sent == [False, True], cause
