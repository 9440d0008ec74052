"""Probing stored sketches: for every row of a join, and once."""

from database import Database
from report import Row, Section, ratio_row, size
from rows_scan import NODE_ON
from timing import EXACT_SETTINGS, Query, Ratio, race, ratios
from workload import EVENTS, URL, Workload, series

LONE_PROBES = 500
BLOOM_BYTES_AN_ITEM = 1.22


def stored(database: Database, name: str, aggregate: str, items: int) -> str:
    """A table of one row, with the aggregate of i from 0 to items - 1."""
    return database.table(f"built.{name}", f"SELECT {aggregate} AS sketch FROM {series(items)}")


def stored_size(database: Database, table: str) -> str:
    return size(database.value(f"SELECT octet_length(sketch::bytea) FROM {table}"))


def joins(workload: Workload) -> Section:
    database = workload.server.ours
    items = workload.scaled(1_000_000)

    def count(condition: str, joined: str | None = None) -> Query:
        tables = f"{EVENTS}, {joined}" if joined else EVENTS
        return Query(database, f"SELECT count(*) FROM {tables} WHERE {condition}")

    def rows(plain: str, probes: dict[str, tuple[str, str]], others: dict[str, Ratio]) -> list[Row]:
        queries = [count(condition, table) for table, condition in probes.values()]
        table, _ = next(iter(probes.values()))
        # It names the sketch, so that the join has to pass it along, but never reads it.
        join = count(f"{plain} OR sketch IS NULL", table)
        alone, *results = ratios(count(plain), [join, *queries], workload.repeats)
        others = {"the join with no probe": alone, **others}
        return [
            ratio_row(f"`{function}`, {stored_size(database, table)}", ratio, 1.5, others)
            for (function, (table, _)), ratio in zip(probes.items(), results, strict=True)
        ]

    keys = database.table("keys", f"SELECT i AS key FROM {series(items)}", key="key")
    table_bytes, index_bytes = database.row(
        f"SELECT pg_table_size('{keys}'), pg_indexes_size('{keys}')"
    )
    is_key = f"id < {items}"
    semi_join = count(f"EXISTS (SELECT FROM {keys} WHERE key = id)").sql
    (exact,) = ratios(
        count(is_key), [Query(database, semi_join, EXACT_SETTINGS)], workload.slow_repeats
    )
    exact_title = f"exact semi-join (table {size(table_bytes)}, index {size(index_bytes)})"
    filters = {
        f"{kind}_contains": (
            stored(database, f"one_{kind}", f"{kind}_add_agg(i, {items})", items),
            f"{kind}_contains(sketch, id)",
        )
        for kind in ("bloom", "cuckoo")
    }
    batched = [
        Query(database, count(probe.replace("sketch", f"(TABLE {table})")).sql, NODE_ON)
        for table, probe in filters.values()
    ]
    by_page = [
        ratio_row(f"`{function}` of a scalar subquery, with the batched scan", ratio, 1.5, {})
        for function, ratio in zip(
            filters, ratios(count(is_key), batched, workload.repeats), strict=True
        )
    ]
    # The first page has 5.0% of the visits, and the second 2.9%.
    heavy = items * 4 // 100
    frequencies = {
        "cms_frequency": (
            stored(database, "one_cms", f"cms_add_agg({URL})", items),
            f"cms_frequency(sketch, url) > {heavy}",
        ),
        "topk_bounds": (
            stored(database, "one_topk", f"topk_add_agg({URL}, 100)", items),
            f"(topk_bounds(sketch, url)).estimate > {heavy}",
        ),
    }
    return Section(
        "Probing a stored sketch for every row",
        f"""The probe is in `WHERE`, and most rows join the main table to a table of one sketch. The
        time is over that of the server's own scan, whose plain comparison selects the same rows.
        The filters hold {items:,} bigint keys at 1%, and `cms` and `topk` count as many URLs.""",
        [
            *by_page,
            *rows(is_key, filters, {exact_title: exact}),
            *rows("url = 'page/1'", frequencies, {}),
        ],
    )


def lone(workload: Workload) -> Section:
    database = workload.server.ours
    sizes, queries = [], []
    for name, goal in {"small": 100_000, "large": workload.scaled(100_000_000, 1_000_000)}.items():
        items = round(goal / BLOOM_BYTES_AN_ITEM)
        table = stored(database, f"{name}_bloom", f"bloom_add_agg(i, {items})", items)
        sizes.append(stored_size(database, table))
        # Each PERFORM is a query of its own, so nothing fetched for one probe serves the next.
        loop = f"""DO $$ BEGIN FOR item IN 1..{LONE_PROBES} LOOP
                       PERFORM bloom_contains(sketch, item) FROM {table};
                   END LOOP; END $$"""
        queries.append(Query(database, loop))
    small, large = (seconds / LONE_PROBES for seconds in race(queries, workload.repeats))
    return Section(
        "One probe of a large filter",
        f"""Both filters are full. Each time is the mean of {LONE_PROBES} queries for different
        members, run by a loop in the server so that no round trip hides the difference.""",
        [ratio_row(f"a `bloom` of {sizes[1]} over one of {sizes[0]}", Ratio(large, small), 3, {})],
    )
