"""topk: finding the most frequent URLs in one pass, and from stored shards."""

from frequent_items import CITUS_TOPN, FREQUENT_STRINGS, OURS, SHARD_ROWS, TOP, rollup, summaries
from report import Row, Section, Target, at_least, at_most, duration, ratio_row
from timing import EXACT_SETTINGS, Query, over_count, race, ratios, scan
from workload import EVENTS, URL, Workload, series

PEER_SIZES = f"""topn keeps {CITUS_TOPN.size:,} counters, its default, and DataSketches a table of
    2^{FREQUENT_STRINGS.size} slots."""
FLAT = "md5(floor(random() ^ 1.3 * 4000)::text)"
SPEEDUPS = {FREQUENT_STRINGS: 2, CITUS_TOPN: 16}


def scans(workload: Workload) -> Section:
    database = workload.server.ours
    aggregates = [f"topk_add_agg(url, {k})" for k in (TOP, 10, 1000)]
    ours, small, large = over_count(database, EVENTS, "url", aggregates, workload.repeats)
    exact_top = f"SELECT url, count(*) FROM {EVENTS} GROUP BY url ORDER BY 2 DESC LIMIT {TOP}"
    (exact,) = ratios(
        Query(database, scan("count(url)", EVENTS)),
        [Query(database, exact_top, EXACT_SETTINGS)],
        workload.slow_repeats,
    )
    others = {}
    for summary, peer in summaries(workload.server).items():
        if summary != OURS:
            repeats = workload.slow_repeats if summary == CITUS_TOPN else workload.peer_repeats
            with peer.settings(summary.settings):
                (others[summary.title],) = over_count(peer, EVENTS, "url", [summary.build], repeats)
    others["exact `GROUP BY`"] = exact
    return Section(
        "The most frequent items",
        f"Time over that of `count(url)`. {PEER_SIZES}",
        [
            ratio_row(f"`topk_add_agg(url, {TOP})`", ours, 1.6, others),
            Row("the same with k = 10, and 1,000", f"{small.value:.2f}×, {large.value:.2f}×"),
        ],
    )


def merges(workload: Workload) -> Section:
    shards = workload.scaled(1000, at_least=10)
    databases = summaries(workload.server)
    rollups = {summary: rollup(each, summary, shards) for summary, each in databases.items()}
    queries = [
        Query(database, scan(summary.union, rollups[summary].table), summary.settings)
        for summary, database in databases.items()
    ]
    times = dict(zip(databases, race(queries, workload.repeats), strict=True))
    ours, seconds = rollups.pop(OURS), times.pop(OURS)
    length = databases[OURS].value(
        f"SELECT avg(octet_length(sketch::bytea))::float8 FROM {ours.table}"
    )
    fast_enough = Target(
        "half of DataSketches', or a sixteenth of topn's",
        any(seconds * SPEEDUPS[peer] <= peer_seconds for peer, peer_seconds in times.items()),
    )
    return Section(
        "Merging stored topk sketches",
        f"""{shards:,} sketches of {SHARD_ROWS:,} URLs each, made by `topk_add_agg(url, {TOP})`.
        {PEER_SIZES} Bytes on disk are counted after any compression by the server.""",
        [
            Row(
                f"items found of the true top {TOP}",
                str(ours.recall),
                at_least(ours.recall, TOP),
                {peer.title: str(result.recall) for peer, result in rollups.items()},
            ),
            Row(
                "the worst error in their counts",
                f"{ours.worst_error:.2%}",
                at_most(100 * ours.worst_error, 0.5, "%"),
                {peer.title: f"{result.worst_error:.2%}" for peer, result in rollups.items()},
            ),
            Row("bytes each", f"{length:,.0f}", at_most(length, 4900)),
            Row(
                "bytes each, on disk",
                f"{ours.disk_bytes:,.0f}",
                at_most(ours.disk_bytes, 4900),
                {peer.title: f"{result.disk_bytes:,.0f}" for peer, result in rollups.items()},
            ),
            Row(
                "the time of the merge",
                duration(seconds),
                fast_enough if times else None,
                {peer.title: duration(peer_seconds) for peer, peer_seconds in times.items()},
            ),
        ],
    )


def periods(workload: Workload) -> Section:
    database = workload.server.ours
    count = workload.scaled(200, at_least=20)

    def row(name: str, item: str, rows: int, arguments: str) -> Row:
        table = database.table(
            f"periods_of_{name}",
            f"SELECT i / {rows} AS period, {item} AS item FROM {series(count * rows)}",
        )
        length, found, worst = database.row(f"""
            WITH stored AS (SELECT topk_add_agg(item{arguments}) AS s FROM {table} GROUP BY period),
              exact AS (SELECT item, count(*), rank() OVER (ORDER BY count(*) DESC)
                        FROM {table} GROUP BY 1)
            SELECT (SELECT avg(octet_length(s::bytea))::float8 FROM stored),
              count(*) FILTER (WHERE exact.rank <= 10), max(1 - estimate / count::float8)
            FROM topk_items((SELECT topk_union_agg(s) FROM stored)) JOIN exact USING (item)""")
        size = "a capacity of 200" if arguments else "the default size"
        return Row(
            f"{name} items, {rows:,} rows each, {size}",
            f"{found} of 10, off by up to {worst:.1%}; {length:,.0f} bytes",
            None if arguments else Target("all, within 5%", found == 10 and worst <= 0.05),
        )

    return Section(
        "The top ten of stored periods",
        f"""{count} sketches are stored and merged. Each row gives the true top items that are
        found, the worst error in their counts, and a sketch's mean size. The skewed items are the
        main table's URLs, and the flat ones `{FLAT}`.""",
        [
            row(name, item, rows, arguments)
            for name, item, rows in [("skewed", URL, 10_000), ("flat", FLAT, 500)]
            for arguments in ("", ", 10, 200")
        ],
    )
