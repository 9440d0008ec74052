"""The batched scan, and count(DISTINCT) answered by hll_count."""

from collections.abc import Mapping

from database import Database
from report import Row, Section, gain_row, ratio_row
from timing import EXACT_SETTINGS, Query, Ratio, race, ratios, scan
from workload import EVENTS, KEY_COLUMNS, URL, Workload, series

NODE_ON = {"sketch.enable_batch_scan": "on"}
BUFFERED_ROWS = 5_000_000
DAYS = 90


def over_count(workload: Workload, table: str, keys: int, *, has_targets: bool) -> list[Row]:
    database = workload.server.ours
    goals = {
        "id": {
            "hll_count(id)": 0.40,
            "cms_add_agg(id)": 0.6,
            f"bloom_add_agg(id, {keys})": 0.75,
            f"cuckoo_add_agg(id, {keys})": 1.1,
        },
        "digest": {"hll_count(digest)": 0.45},
        "url": {"topk_add_agg(url, 100)": 1.0},
    }
    rows = []
    for column, limits in goals.items():
        queries = [Query(database, scan(each, table), NODE_ON) for each in limits]
        results = ratios(
            Query(database, scan(f"count({column})", table)), queries, workload.repeats
        )
        for (aggregate, limit), ratio in zip(limits.items(), results, strict=True):
            row = ratio_row(f"`{aggregate}`", ratio, limit, {})
            rows.append(row if has_targets else Row(row.work, row.figure))
    return rows


def buffered_events(workload: Workload) -> str:
    """Events in time order, which are then read into shared buffers."""
    database = workload.server.ours
    count = workload.scaled(BUFFERED_ROWS)
    key = f"floor(random() * {count // 2})::bigint"
    table = database.table(
        "timed_events",
        f"""SELECT at, at::timestamptz AS zoned_at, {key} AS id, md5({key}::text) AS digest,
              {URL} AS url, 'country ' || floor(random() * 50) AS country, i AS serial
            FROM {series(count)},
              LATERAL (SELECT timestamp '2025-01-01' + i * interval '{DAYS} days' / {count}
              AS at) times""",
    )
    return database.buffered(table)


def aggregates(workload: Workload) -> Section:
    count = workload.scaled(BUFFERED_ROWS)
    return Section(
        "The batched scan, from shared buffers",
        f"""Time over that of `count(col)`, on {count:,} rows in time order. They have the main
        table's columns, and also two timestamps, a short text and a serial number.""",
        over_count(workload, buffered_events(workload), count // 2, has_targets=True),
    )


def from_cache(workload: Workload) -> Section:
    return Section(
        "The batched scan, from the system's cache",
        "Time over that of `count(col)`, on the main table.",
        over_count(workload, EVENTS, workload.keys, has_targets=False),
    )


def on_and_off(database: Database, sql: str, repeats: int, settings: Mapping[str, str]) -> Ratio:
    queries = [Query(database, sql, {**settings, **NODE_ON}), Query(database, sql, settings)]
    return Ratio(*race(queries, repeats))


def groups_on_and_off(
    database: Database, sql: str, repeats: int, settings: Mapping[str, str]
) -> Ratio:
    """The groups are built in full, but are not printed or sent."""
    whole = f"SELECT sum(pg_column_size(groups)) FROM ({sql}) groups"
    return on_and_off(database, whole, repeats, settings)


def rollups(workload: Workload) -> Section:
    database = workload.server.ours
    table = buffered_events(workload)
    tiny = database.table("ten_rows", f"SELECT i AS id FROM {series(10)}")

    def timed(sql: str) -> Ratio:
        settings = {"TimeZone": "Europe/Paris"}
        return groups_on_and_off(database, sql, workload.slow_repeats + 1, settings)

    def daily(at: str) -> str:
        return f"""SELECT {at}::date, hll_add_agg(id) FROM {table}
                   WHERE {at} >= '2025-01-10' AND {at} < '2025-03-31' GROUP BY 1"""

    gains = {
        "`at::date, hll_add_agg` over a range, `timestamp`": (daily("at"), 5),
        "the same with `timestamptz`": (daily("zoned_at"), 5),
        "day, `hll`, `topk` and `count(*)`": (
            f"""SELECT at::date, hll_add_agg(id), topk_add_agg(url, 3), count(*) FROM {table}
                GROUP BY 1""",
            4,
        ),
        "`hll_add_agg` by a text with 50 scattered values": (
            f"SELECT country, hll_add_agg(id) FROM {table} GROUP BY 1",
            1.5,
        ),
    }
    worst = {
        "all keys different, a column": f"SELECT hll_count(id) FROM {table} GROUP BY serial",
        "all keys different, an expression": f"""SELECT hll_count(id) FROM {table}
            GROUP BY serial + 1""",
        "all keys different, an expression that the planner can't see through": f"""
            SELECT hll_count(id) FROM {table} GROUP BY serial # 1""",
        "a costly condition": f"SELECT hll_count(id) FROM {table} WHERE md5(url) > digest",
    }
    ten_rows = ";".join([f"SELECT hll_count(id) FROM {tiny}"] * 1000)
    return Section(
        "Rollups with the batched scan",
        """The same table, with the node on and off. The first rows give how many times as fast it
        is with the node, and the last five how many times as long it takes.""",
        [
            *(gain_row(work, timed(sql), least) for work, (sql, least) in gains.items()),
            *(ratio_row(work, timed(sql), 1.1, {}) for work, sql in worst.items()),
            ratio_row(
                "a table of 10 rows, 1,000 times",
                on_and_off(database, ten_rows, 3 * workload.repeats, {}),
                1.1,
                {},
            ),
        ],
    )


def approximate(workload: Workload) -> Section:
    database = workload.server.ours
    table = buffered_events(workload)
    database.run("LOAD 'sketch'")
    swapped = {**NODE_ON, "sketch.approximate_count_distinct": "on"}
    rows = []
    for (column, type_name), least in zip(KEY_COLUMNS.items(), (8, 25), strict=True):
        # Byte order is the quickest to sort by.
        key = f'{column} COLLATE "C"' if type_name == "text" else column
        sql = f"SELECT count(DISTINCT {key}) FROM {table}"
        queries = [Query(database, sql, swapped), Query(database, sql, EXACT_SETTINGS)]
        rows.append(gain_row(type_name, Ratio(*race(queries, workload.slow_repeats + 1)), least))
    return Section(
        "Approximate count(DISTINCT)",
        "How many times as fast the same query is with the setting on, on the same table.",
        rows,
    )
