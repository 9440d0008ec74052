"""percentile_cont and percentile_disc, answered by a sketch."""

from report import Row, Section, duration, gain_row
from rows_index import table_of
from rows_quantiles import LATENCY
from rows_scan import BUFFERED_ROWS, NODE_ON
from timing import EXACT_SETTINGS, Query, Ratio, race
from workload import Workload, series

APPROXIMATE = {
    **NODE_ON,
    "sketch.approximate_percentiles": "on",
    "sketch.approximate_count_distinct": "on",
}
P95 = "percentile_cont(0.95) WITHIN GROUP (ORDER BY {})"
BESIDE_USERS = f"{P95.format('ms')}, count(DISTINCT user_id)"


def requests(rows: int) -> str:
    """Byte order is the quickest to sort the endpoints by."""
    return f"""SELECT at, ('/api/' || floor(21 ^ random())) COLLATE "C" AS endpoint,
          floor(random() * 1e6)::bigint AS user_id, ms, ceil(ms)::int AS whole_ms,
          floor(random() * 500)::int AS tenant, (1000 * ms)::bigint AS us,
          ms * interval '1 ms' AS took
        FROM (SELECT timestamptz '2025-01-01 00:00+00' + i / {rows}::float8 * interval '720 hours'
          AS at, {LATENCY} AS ms FROM {series(rows)}) drawn"""


def rewritten(workload: Workload) -> Section:
    database = workload.server.ours
    count = workload.scaled(BUFFERED_ROWS)
    database.run("LOAD 'sketch'")

    def gain(
        work: str,
        calls: str,
        least: float | None = None,
        key: str = "endpoint",
        memory: str = "4MB",
    ) -> Row:
        groups = f"SELECT {key}, {calls} FROM {table} GROUP BY 1"
        sql = f"SELECT count(groups) FROM ({groups}) groups"
        settings = {**APPROXIMATE, "work_mem": memory}
        with database.settings(settings):
            if "quantiles_add_agg" not in database.plan(sql):
                raise RuntimeError(f"no sketch is used for {sql}")
        both = [Query(database, sql, settings), Query(database, sql, EXACT_SETTINGS)]
        return gain_row(work, Ratio(*race(both, workload.slow_repeats + 1)), least)

    def of_interval() -> Row:
        quick, slow = race(
            [
                Query(database, f"SELECT quantiles_add_agg({seconds}) FROM {table}", NODE_ON)
                for seconds in ["date_part('epoch', took)", "extract(epoch FROM took)"]
            ],
            workload.slow_repeats + 1,
        )
        work = "a sketch of intervals, with `date_part`"
        return Row(work, duration(quick), None, {"`extract`": duration(slow)})

    with table_of(database, "requests", requests(count)) as table:
        database.buffered(table)
        rows = [
            gain("p95 by endpoint", P95.format("ms"), 8),
            gain("the same of an `integer`", P95.format("whole_ms")),
            gain("`percentile_disc` of a `bigint`", P95.format("us").replace("cont", "disc")),
            gain("p95 and distinct users by endpoint", BESIDE_USERS),
            gain("p95 by 500 scattered tenants", P95.format("ms"), key="tenant"),
            gain(
                "the same with a `work_mem` of 64MB", P95.format("ms"), key="tenant", memory="64MB"
            ),
            gain("p95 by user, in groups of 5 rows", P95.format("ms"), key="user_id"),
            of_interval(),
        ]
        kept = "at, endpoint, ms quantiles_ops, user_id hll_ops"
        database.run(f"CREATE INDEX ON {table} USING sketch ({kept})")
        rows += [
            gain("p95 by endpoint, with the index", P95.format("ms"), 50),
            gain("p95 and distinct users by endpoint, with the index", BESIDE_USERS),
        ]
    return Section(
        "Approximate percentiles",
        f"""The same query with both approximating settings on, against exact SQL. There are
        {count:,} requests over 30 days in time order, each with a log-normal latency, one
        of a million users, and one of 20 endpoints whose shares fall from 23% to 2%. The index is
        on `({kept})`.""",
        rows,
    )
