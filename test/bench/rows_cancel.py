"""How long the slowest operations run on after statement_timeout."""

import time
from contextlib import suppress

from database import Database
from psycopg.errors import QueryCanceled
from report import Row, Section, at_most, duration, size
from timing import Query
from workload import Workload, series

LARGEST = {
    "hll": "hll_add_agg(i, 21)",
    "bloom": "bloom_add_agg(i, 2.1e8)",
    # A union with itself needs room for the second copy of each item.
    "cuckoo": "cuckoo_add_agg(i, 1.6e8)",
    "cms": "cms_weighted_agg(i, i, 1e-6, 0.001)",
    "topk": "topk_add_agg(i, 100000)",
    "sample": "sample_add_agg(i, 1000000)",
}
OPERATIONS = ["s || s", "{}_info(s)", "s::text::{}"]
TIMEOUTS = 4
ITEMS = 10_000_000
# With fewer, a filter would still be a list.
FILTER_ITEMS = 90_000_000


def longest_delay(database: Database, sql: str) -> float:
    whole = Query(database, sql).seconds()
    delays = []
    for step in range(TIMEOUTS):
        milliseconds = 1 + round(1000 * whole * (step + 0.5) / TIMEOUTS)
        start = time.perf_counter()
        # One string is one transaction, and has no COMMIT for a short timeout to fall on.
        with suppress(QueryCanceled):
            database.run(f"SET LOCAL statement_timeout = {milliseconds}; {sql}")
        delays.append(time.perf_counter() - start - milliseconds / 1000)
    return max(delays)


def delays(workload: Workload) -> Section:
    database = workload.server.ours
    rows = []
    for kind, aggregate in LARGEST.items():
        items = workload.scaled(FILTER_ITEMS if kind in ("bloom", "cuckoo") else ITEMS)
        table = database.table(
            f"built.largest_{kind}", f"SELECT {aggregate} s FROM {series(items)}"
        )
        stored = size(database.value(f"SELECT octet_length(s::bytea) FROM {table}"))
        delay = max(
            longest_delay(database, f"SELECT pg_column_size({each.format(kind)}) FROM {table}")
            for each in OPERATIONS
        )
        rows.append(Row(f"`{kind}`, {stored}", duration(delay), at_most(delay, 1, " s")))
    return Section(
        "Cancelling",
        f"""Each sketch has about the largest parameters, and {workload.scaled(ITEMS):,} items, or
        {workload.scaled(FILTER_ITEMS):,} for a filter. A union, `T_info` and a round trip through
        text each get {TIMEOUTS} timeouts, spread over the time that they
        take. The figure is the longest wait from a timeout to the end of its statement.""",
        rows,
    )
