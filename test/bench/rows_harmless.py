"""Queries that the batched scan can't help, and must not make slower or larger."""

from collections.abc import Mapping

from database import Session
from memory import peak_growth
from report import Row, Section, at_most, ratio_row, size
from rows_scan import NODE_ON, buffered_events, groups_on_and_off, on_and_off
from timing import Query, Ratio, race
from workload import Workload, series

ROWS = 2_000_000


def times(workload: Workload) -> Section:
    database = workload.server.ours
    rows = workload.scaled(ROWS)
    key = "floor(random() * 1000)::int"
    pairs = f"SELECT i, {key} AS a, {key} AS b, {key} AS u FROM {series(rows)}"
    plain = database.buffered(database.table("pairs", pairs))
    indexed = database.buffered(database.table("indexed_pairs", pairs))
    database.run(f"CREATE INDEX IF NOT EXISTS pairs_index ON {indexed} (a, b, u)")
    stored = database.table(
        "built.tenant_days",
        f"""SELECT tenant, (SELECT hll_add_agg(i + 9000 * day + tenant, 16) FROM {series(20_000)}) h
            FROM generate_series(1, 10) day, generate_series(1, {workload.scaled(130)}) tenant""",
    )

    def row(work: str, sql: str, limit: float, settings: Mapping[str, str] | None = None) -> Row:
        ratio = groups_on_and_off(database, sql, workload.slow_repeats + 3, settings or {})
        return ratio_row(work, ratio, limit, {})

    count = f"SELECT hll_count(u) FROM {plain} GROUP BY"
    several = f"SELECT topk_add_agg(u), quantiles_add_agg(u), sum(i) FROM {plain} GROUP BY"
    top = f"SELECT topk_add_agg(i) FROM {plain} GROUP BY"
    parallel = {"max_parallel_workers_per_gather": "1"}
    late = f"CASE WHEN i < {rows * 0.8:.0f} THEN 0 ELSE i END"
    return Section(
        "Where the batched scan can't gain",
        f"""Time with the node on, over that with it off. The table has {rows:,} rows of four
        integers, and the planner can't see through the expressions.""",
        [
            row("all keys different", f"{count} i # 1", 1.15),
            row("the same with `topk`, `quantiles` and `sum`", f"{several} i # 1", 1.15),
            row("the same as the first, with a parallel worker", f"{count} i # 1", 1.15, parallel),
            row("the keys all differ only in the last fifth of the table", f"{count} {late}", 1.15),
            row("40,000 keys in rotation", f"{count} i % 40000", 1.1),
            row("the same with 256MB", f"{count} i % 40000", 1.1, {"work_mem": "256MB"}),
            row("2,000 keys in rotation", f"{count} i % 2000", 1.1),
            row(
                "300 keys in rotation, with a `topk` of items that all differ",
                f"{top} i % 300",
                1.15,
            ),
            row("two keys of 1,000 random values each", f"{count} a, b", 1.1),
            row("the same with an index", f"{count} a, b".replace(plain, indexed), 1.1),
            row(
                "`hll_union_agg` of `hll(16)`, 10 for each of 130 tenants",
                f"SELECT hll_union_agg(h) FROM {stored} GROUP BY tenant",
                1.1,
            ),
        ],
    )


def memory(workload: Workload) -> Section:
    database = workload.server.ours
    tenants = database.table(
        "built.large_cms",
        f"""SELECT tenant, CASE WHEN day = 1 THEN large ELSE cms_add(cms_empty(2e-5), day) END AS c
            FROM (SELECT cms_add_agg(i, 2e-5) AS large FROM {series(100_000)}) first_day,
              generate_series(1, 10) day, generate_series(1, {workload.scaled(130)}) tenant
            ORDER BY day, tenant""",
    )
    numbers = database.table(
        "interleaved_100", f"SELECT i % 100 AS grp, i FROM {series(workload.scaled(500_000))}"
    )

    def row(work: str, sql: str) -> Row:
        def peak(setting: str) -> int:
            session = Session(database.name)
            session.run(f"SET sketch.enable_batch_scan = {setting}")
            return peak_growth(session.connection, f"SELECT count(s) FROM ({sql}) groups (s)")

        grown = peak("on")
        return Row(work, size(grown), at_most(grown / 1e6, 64, " MB"), {"off": size(peak("off"))})

    long_items = f"SELECT topk_add_agg(repeat(md5(i::text), 16)) FROM {numbers} GROUP BY"
    return Section(
        "Memory with the batched scan",
        "The peak growth of a new backend's address space, with the node on and off.",
        [
            row(
                "`cms_union_agg` for 130 tenants, each with a sketch of 10 MB in memory",
                f"SELECT cms_union_agg(c) FROM {tenants} GROUP BY tenant",
            ),
            row(
                "`topk` of 512-byte items, in 100 interleaved groups of 5,000", f"{long_items} grp"
            ),
            row("the same, with a key that the planner can't see through", f"{long_items} i % 100"),
        ],
    )


def conditions(workload: Workload) -> Section:
    database = workload.server.ours
    events = buffered_events(workload)
    keyed = database.table("keyed", f"SELECT i FROM {series(workload.scaled(300_000))}", key="i")

    def against_literal(column: str, bound: str) -> Row:
        count = f"SELECT hll_count(id) FROM {events} WHERE {column} >= "
        # The bound lies 30 days before the table's end, as now() would give on a live table.
        time = "(now() + (timestamptz '2025-04-01' - now()) - interval '30 days')"
        settings = {**NODE_ON, "TimeZone": "Europe/Paris"}
        queries = [
            Query(database, count + each, settings) for each in (f"{time}::{bound}", "'2025-03-02'")
        ]
        own = "timestamptz" if column == "zoned_at" else "timestamp"
        work = f"a `{bound}` as the bound of a `{own}`, over a literal"
        return ratio_row(work, Ratio(*race(queries, workload.repeats)), 1.1, {})

    half = f"SELECT hll_count(i) FROM {keyed} WHERE i < {workload.scaled(140_000)}"
    return Section(
        "Conditions with the batched scan",
        "The first two rows are on the table of the rollups.",
        [
            against_literal("zoned_at", "date"),
            against_literal("at", "timestamptz"),
            ratio_row(
                "140,000 of 300,000 rows, which a btree could find, over the node off",
                on_and_off(database, half, 3 * workload.repeats, {}),
                0.75,
                {},
            ),
        ],
    )
