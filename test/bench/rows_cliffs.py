"""Work whose time or memory could grow far faster than its input, each with a tenfold run."""

import time
from collections.abc import Callable

from database import Database, Session
from memory import peak_growth
from report import Row, Section, at_most, duration, size
from timing import Query, race
from workload import Workload, series

MB = 1_000_000


def memory_and_time(database: Database, sql: str) -> tuple[int, float]:
    start = time.perf_counter()
    grown = peak_growth(Session(database.name).connection, sql)
    return grown, time.perf_counter() - start


def memory_row(database: Database, work: str, query: Callable[[int], str], limit_mb: int) -> Row:
    """`query` takes a multiple of the size that the target is for, in tenths."""
    (few, few_seconds), (usual, seconds) = (memory_and_time(database, query(n)) for n in (1, 10))
    return Row(
        work,
        f"{size(usual)} in {duration(seconds)}",
        at_most(usual / MB, limit_mb, " MB"),
        {"a tenth of the rows": f"{size(few)} in {duration(few_seconds)}"},
    )


def groups(workload: Workload) -> Section:
    database = workload.server.ours

    def row(aggregate: str) -> Row:
        def query(tenths: int) -> str:
            count = workload.scaled(1000 * tenths)
            table = database.table(
                f"interleaved_{count}", f"SELECT i % {count} AS grp, i FROM {series(700 * count)}"
            )
            return f"SELECT count(s) FROM (SELECT {aggregate} s FROM {table} GROUP BY grp) g"

        return memory_row(database, f"`{aggregate}`", query, 64)

    return Section(
        "Groups that all grow",
        f"""{workload.scaled(10_000):,} groups of 700 items, interleaved. Memory is the peak growth
        of a new backend's address space.""",
        [row(each) for each in ("hll_count(i)", "cms_add_agg(i)", "topk_add_agg(i)")],
    )


def windows(workload: Workload) -> Section:
    database = workload.server.ours

    def row(kind: str, parameters: str, frame: str, rows: int) -> Row:
        def query(tenths: int) -> str:
            count = workload.scaled(rows * tenths // 10)
            table = database.table(
                f"built.tens_{kind}_{count}",
                f"""SELECT i / 10 AS n, {kind}_add_agg(i{parameters}) AS s
                    FROM {series(10 * count)} GROUP BY 1""",
            )
            union = f"{kind}_union_agg(s) OVER (ORDER BY n ROWS {frame.format(count // 2)})"
            return f"SELECT count(s) FROM (SELECT {union} AS s FROM {table}) frames"

        work = f"`{kind}_union_agg`, {rows:,} rows, `ROWS {frame.format(rows // 2)}`"
        return memory_row(database, work, query, 100)

    return Section(
        "Wide windows",
        "Each row is a sketch of 10 items; the filters have a capacity of a million.",
        [
            row("bloom", ", 1e6", "{} PRECEDING", 6000),
            row("cuckoo", ", 1e6", "{} PRECEDING", 6000),
            row("cms", "", "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING", 30_000),
        ],
    )


def comparison(work: str, queries: list[Query], limit: float, repeats: int) -> Row:
    """The queries are the work and its yardstick, and then both at another size."""
    ours, yardstick, other, other_yardstick = race(queries, repeats)
    return Row(
        work,
        f"{ours / yardstick:.2f}× ({duration(ours)} / {duration(yardstick)})",
        at_most(ours / yardstick, limit, "×"),
        {"at ten times the size": f"{duration(other)} / {duration(other_yardstick)}"},
    )


def many_sketches(workload: Workload) -> Row:
    database = workload.server.ours
    table = database.table(
        "built.many_cms",
        f"""SELECT n, (SELECT cms_add_agg(i + n) FROM {series(3000)}) AS s
            FROM generate_series(1, 4500) n""",
    )
    queries = [
        Query(
            database,
            f"""SELECT sum(found) FROM generate_series(1, 600) i, LATERAL (
                SELECT cms_frequency(s, i) AS found FROM {table} WHERE n <= {count} OFFSET 0) p""",
        )
        for count in (450, 300, 4500, 3000)
    ]
    return comparison(
        "600 probes of each of 450 `cms`, over 300", queries, 5, workload.slow_repeats
    )


def computed_sketch(workload: Workload, *, is_joined: bool) -> Row:
    database = workload.server.ours
    queries = []
    for k in (10_000, 100_000):
        build = f"SELECT topk_add_agg(md5(i::text), {k}) AS s FROM {series(10 * k)}"
        table = database.table(f"built.long_topk_{k}", build)
        probes = (
            "SELECT count(topk_bounds(s, i::text)) FROM ({}) t, generate_series(1, 10000) i"
            if is_joined
            else "SELECT count(topk_bounds(({}), i::text)) FROM generate_series(1, 10000) i"
        )
        # The union of one stored sketch is the same sketch, but in memory.
        sources = [f"SELECT topk_union_agg(s) AS s FROM {table}", f"TABLE {table}"]
        queries += [Query(database, probes.format(source)) for source in sources]
        # The time to compute the sketch is no part of probing it.
        queries[-1] = Query(
            database, f"{queries[-1].sql}; SELECT pg_column_size(s) FROM ({sources[0]}) t"
        )
    work = (
        f"10,000 `topk_bounds` of a {'joined' if is_joined else 'scalar'} subquery's sketch "
        "with k = 10,000, over a table's and the subquery alone"
    )
    return comparison(work, queries, 1.5, workload.slow_repeats)


def rank_of_each_row(workload: Workload) -> Row:
    database = workload.server.ours
    queries = []
    for count in (400_000, 4_000_000):
        table = database.table(
            f"ranked_{count}", f"SELECT random() AS x FROM {series(workload.scaled(count))}"
        )
        estimated = f"quantiles_rank((SELECT quantiles_add_agg(x) FROM {table}), x)"
        queries += [
            Query(database, f"SELECT sum(rank) FROM (SELECT {rank} AS rank FROM {table}) ranks")
            for rank in (estimated, "cume_dist() OVER (ORDER BY x)")
        ]
    work = "`quantiles_rank` of each of 400,000 rows, over the exact `cume_dist()`"
    return comparison(work, queries, 1, workload.slow_repeats)


def add_to_list(workload: Workload, kind: str) -> Row:
    database = workload.server.ours
    queries = []
    for scale in (1, 10):
        listed, dense = 390_000 * scale, 500_000 * scale
        for name, items, capacity in [("list", listed, 100 * dense), ("dense", dense, dense)]:
            table = database.table(
                f"built.{name}_{kind}_{scale}",
                f"""SELECT {kind}_add_agg(i, {min(capacity, 150_000_000)}) AS s
                    FROM {series(items - 1)}""",
            )
            queries.append(
                Query(database, f"SELECT pg_column_size({kind}_add(s, -1)) FROM {table}")
            )
    work = f"`{kind}_add` to a list of 390,000, over a dense filter of 500,000"
    return comparison(work, queries, 4, 3 * workload.repeats)


def unchanged_update(workload: Workload) -> Row:
    database = workload.server.ours
    logged = []
    for capacity in (1_000_000, 10_000_000):
        database.run(f"""DROP TABLE IF EXISTS built.logged; CREATE TABLE built.logged AS
                         SELECT bloom_add_agg(i, {capacity}) AS f FROM {series(capacity)}""")
        (plan,) = database.value(
            "EXPLAIN (ANALYZE, WAL, FORMAT JSON) UPDATE built.logged SET f = bloom_add(f, 1)"
        )
        logged.append(plan["Plan"]["WAL Bytes"])
    return Row(
        "the log of adding a known key, at a capacity of 10 million",
        f"{logged[1]:,} bytes",
        at_most(logged[1] / 1000, 20, " kB"),
        {"a tenth of the capacity": f"{logged[0]:,} bytes"},
    )


def costly_condition(workload: Workload) -> Row:
    database = workload.server.ours
    queries = []
    cheap, costly = "(a.id + b.id) % 50 = 0", "hll_jaccard(a.h, b.h) > 0.5"
    # Ten times the pairs.
    for count in (100, 316):
        table = database.table(
            f"built.sets_{count}",
            f"""SELECT id, (SELECT hll_add_agg(i + 500 * id) FROM {series(10_000)}) AS h
                FROM generate_series(1, {count}) id""",
        )
        queries += [
            Query(database, f"SELECT count(*) FROM {table} a, {table} b WHERE {condition}")
            for condition in (f"{cheap} AND {costly}", f"CASE WHEN {cheap} THEN {costly} END")
        ]
    work = "a self-join of 100 `hll` on a cheap condition and `hll_jaccard`, over the best order"
    return comparison(work, queries, 1.2, workload.slow_repeats)


def stored_values(workload: Workload) -> Section:
    return Section(
        "Probing and changing stored sketches",
        "Each row compares work that could be slow with work that does the same job the easy way.",
        [
            many_sketches(workload),
            computed_sketch(workload, is_joined=False),
            computed_sketch(workload, is_joined=True),
            rank_of_each_row(workload),
            add_to_list(workload, "bloom"),
            add_to_list(workload, "cuckoo"),
            unchanged_update(workload),
            costly_condition(workload),
        ],
    )
