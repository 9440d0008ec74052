"""hll: counting rows, and the size and speed of stored sketches."""

import math
from collections.abc import Callable, Mapping

from database import Database
from distinct_counters import CLASSIC, OURS, Counter, accuracy, counters, stored_sketches
from report import Row, Section, Target, at_least, at_most, duration, ratio_row
from timing import EXACT_SETTINGS, Query, Ratio, over_count, race, ratios, scan
from workload import EVENTS, KEY_COLUMNS, Workload, series

STORED_ITEMS = 50_000
WINDOW_ROWS = 30


def against_baselines(
    workload: Workload, measure: Callable[[Database, list[Counter], int], list[Ratio]]
) -> tuple[Ratio, dict[str, Ratio]]:
    """Our ratio and the peers'. One database at a time, so that one table has to fit the cache."""
    by_database: dict[Database, list[Counter]] = {}
    for counter, database in counters(workload.server).items():
        by_database.setdefault(database, []).append(counter)
    results: dict[str, Ratio] = {}
    for database, members in by_database.items():
        repeats = workload.repeats if OURS in members else workload.peer_repeats
        titles = [counter.title for counter in members]
        results.update(zip(titles, measure(database, members, repeats), strict=True))
    return results.pop(OURS.title), results


def scan_row(workload: Workload, column: str, type_name: str) -> Row:
    def measure(database: Database, members: list[Counter], repeats: int) -> list[Ratio]:
        aggregates = [counter.count(column, type_name) for counter in members]
        return over_count(database, EVENTS, column, aggregates, repeats)

    ours, others = against_baselines(workload, measure)
    database = workload.server.ours
    # Byte order is the quickest to sort by.
    key = f'{column} COLLATE "C"' if type_name == "text" else column
    (others["exact `count(DISTINCT)`"],) = ratios(
        Query(database, scan(f"count({column})", EVENTS)),
        [Query(database, scan(f"count(DISTINCT {key})", EVENTS), EXACT_SETTINGS)],
        workload.slow_repeats,
    )
    return ratio_row(f"`hll_count`, {type_name}", ours, 1.10, others)


def scans(workload: Workload) -> Section:
    return Section(
        "Counting different items",
        """Time over that of `count(col)`. The peers have the size whose error is nearest to ours:
        2^13 registers, and 2^12 for CPC.""",
        [scan_row(workload, column, type_name) for column, type_name in KEY_COLUMNS.items()],
    )


def groups(workload: Workload) -> Section:
    count = workload.scaled(200_000)
    rows = f"""SELECT i % {count} AS grp, floor(random() * {workload.keys})::bigint AS id
               FROM {series(10 * count)}"""

    def row(plan: str, settings: Mapping[str, str]) -> Row:
        def measure(database: Database, members: list[Counter], repeats: int) -> list[Ratio]:
            table = database.table("grouped", rows)
            baseline, *candidates = (
                Query(
                    database,
                    f"SELECT sum(n) FROM (SELECT {aggregate} AS n FROM {table} GROUP BY grp) g",
                    settings,
                )
                for aggregate in ["count(id)", *(each.count("id", "bigint") for each in members)]
            )
            return ratios(baseline, candidates, repeats)

        ours, others = against_baselines(workload, measure)
        return ratio_row(f"`hll_count`, {plan}", ours, 1.15, others)

    return Section(
        "Counting in small groups",
        f"""{count:,} groups of 10 scattered bigint rows; time over that of `count(col)` in the same
        groups. Left to itself, the planner may hash for one aggregate and sort for another.""",
        [row("the planner's own plans", {}), row("both sorted", {"enable_hashagg": "off"})],
    )


def stored_count(workload: Workload) -> int:
    return workload.scaled(1000, at_least=2 * WINDOW_ROWS)


def disjoint(workload: Workload, counter: Counter, database: Database) -> str:
    return stored_sketches(database, counter, "disjoint", stored_count(workload), STORED_ITEMS)


def alike(workload: Workload, counter: Counter, database: Database) -> str:
    shared = STORED_ITEMS * 99 // 100
    return stored_sketches(database, counter, "alike", stored_count(workload), STORED_ITEMS, shared)


def sampling_error(trials: int) -> float:
    """Two standard errors of a root mean square, as a share of it."""
    return 2 / math.sqrt(2 * trials)


def small_set_row(workload: Workload, items: int, limit: int) -> Row:
    sizes = {
        counter.title: database.value(f"""
            SELECT avg(bytes)::float8 FROM (
                SELECT {counter.size(counter.build("i"))} AS bytes
                FROM {series(200 * items)} GROUP BY i / {items}
            ) sets
        """)
        for counter, database in counters(workload.server).items()
    }
    ours = sizes.pop(OURS.title)
    others = {title: f"{mean:,.0f}" for title, mean in sizes.items()}
    return Row(f"bytes for a set of {items}", f"{ours:,.1f}", at_most(ours, limit), others)


def sizes(workload: Workload) -> Section:
    trials = stored_count(workload)
    results = {
        counter.title: accuracy(
            database, counter, disjoint(workload, counter, database), STORED_ITEMS
        )
        for counter, database in counters(workload.server).items()
    }
    ours = results.pop(OURS.title)
    allowance = sampling_error(trials)
    bytes_row = Row(
        f"bytes for a set of {STORED_ITEMS:,}",
        f"{ours.bytes:,.0f}",
        at_most(ours.bytes, 2560),
        {title: f"{result.bytes:,.0f}" for title, result in results.items()},
    )
    error_row = Row(
        "its error",
        f"{ours.error:.2%}",
        Target("≤ 1.02%, within sampling error", ours.error <= 0.0102 * (1 + allowance)),
        {title: f"{result.error:.2%}" for title, result in results.items()},
    )
    small_rows = [small_set_row(workload, *goal) for goal in [(1, 12), (10, 48), (100, 320)]]
    return Section(
        "The size and error of an hll",
        f"""Mean sizes. The error is the root mean square over {trials:,} disjoint sets, each merged
        from two halves. Sampling error, at two standard errors, is {allowance:.1%} of it.""",
        [bytes_row, error_row, *small_rows],
    )


def speed_row(work: str, queries: Mapping[Counter, Query], speedup: int, repeats: int) -> Row:
    times = dict(zip(queries, race(list(queries.values()), repeats), strict=True))
    ours = times.pop(OURS)
    others = {counter.title: duration(seconds) for counter, seconds in times.items()}
    if CLASSIC not in times:
        return Row(work, duration(ours), None, others)
    gain = times[CLASSIC] / ours
    return Row(work, f"{gain:.1f}× ({duration(ours)})", at_least(gain, speedup, "×"), others)


def merges(workload: Workload) -> Section:
    count = stored_count(workload)
    apart, together, each, rolling = (dict[Counter, Query]() for _ in range(4))
    for counter, database in counters(workload.server).items():
        table = disjoint(workload, counter, database)
        similar = alike(workload, counter, database)
        union, cardinality = counter.union("sketch"), counter.cardinality
        apart[counter] = Query(database, f"SELECT {cardinality(union)} FROM {table}")
        together[counter] = Query(database, f"SELECT {cardinality(union)} FROM {similar}")
        each[counter] = Query(database, f"SELECT sum({cardinality('sketch')}) FROM {table}")
        # DataSketches' final functions free the state, which a window goes on using.
        if counter in (OURS, CLASSIC):
            window = f"{union} OVER (ORDER BY n ROWS {WINDOW_ROWS - 1} PRECEDING)"
            frames = f"SELECT {cardinality(window)} AS estimate FROM {table}"
            rolling[counter] = Query(database, f"SELECT sum(estimate) FROM ({frames}) frames")
    quick_repeats = 3 * workload.repeats
    return Section(
        "Reading stored hll sketches",
        f"""{count:,} stored sketches of {STORED_ITEMS:,} items; speed as a multiple of
        postgresql-hll's, without which there is no target. Every union is also estimated.""",
        [
            speed_row("merge them, disjoint", apart, 5, quick_repeats),
            speed_row("merge them, 99% the same items", together, 2, quick_repeats),
            speed_row("the cardinality of each", each, 5, quick_repeats),
            speed_row(f"a rolling union, {WINDOW_ROWS} rows wide", rolling, 10, workload.repeats),
        ],
    )
