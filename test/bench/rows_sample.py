"""sample: the time to build and to merge, its size and its error."""

from dataclasses import replace

from database import DATASKETCHES, SKETCH, Database
from distinct_counters import Counter, accuracy
from report import Row, Section, Target, at_most, duration, ratio_row
from rows_hll import STORED_ITEMS, alike, disjoint, sampling_error, stored_count
from rows_scan import NODE_ON, buffered_events
from timing import Query, race, ratios, scan
from workload import Workload, series

LARGEST_ID = 10_000_000
SAMPLE = Counter(
    "sample",
    SKETCH,
    12,
    "",
    "sample_add_agg({x}, 1 << {p})",
    "sample_union_agg({x})",
    "(sample_count({x})).estimate",
)
THETA = Counter(
    "DataSketches theta",
    DATASKETCHES,
    12,
    "",
    "theta_sketch_build({x}, {p})",
    "theta_sketch_union({x}, {p})",
    "theta_sketch_get_estimate({x})",
)


def builds(workload: Workload) -> list[Row]:
    database = workload.server.ours
    table = buffered_events(workload)

    def row(call: str, column: str) -> Row:
        (ratio,) = ratios(
            Query(database, scan(f"count({column})", table)),
            [Query(database, scan(call, table), NODE_ON)],
            workload.repeats,
        )
        return ratio_row(f"`{call}`", ratio, 0.45, {})

    return [
        row("sample_add_agg(id)", "id"),
        row("sample_add_agg(digest)", "digest"),
        replace(row("sample_weighted_agg(id, serial)", "id"), target=None),
    ]


def sizes(database: Database) -> list[Row]:
    ids = f"floor(random() * {LARGEST_ID})::bigint"
    revenue = "(1e4 ^ random())::int"
    items = {
        "an id": f"sample_add_agg({ids})",
        "an id, with a weight of up to 10,000": f"sample_weighted_agg({ids}, {revenue})",
        "a uuid": "sample_add_agg(md5(i::text)::uuid)",
        "a pair of a URL and an id": f"sample_add_agg(('page/' || i % 1000, {ids}))",
    }
    rows = []
    for item, call in items.items():
        database.run("SELECT setseed(0.5)")
        each = database.value(f"""SELECT bytes::float8 / items
                                  FROM sample_info((SELECT {call} FROM {series(1_000_000)}))""")
        target = at_most(each, 6) if item.startswith("an id") else None
        rows.append(Row(f"bytes for {item}", f"{each:.2f}", target))
    return rows


def overlapping(database: Database, counter: Counter, count: int) -> str:
    """Each has a random half of the same few items, so a union has to look at nearly all."""
    half = f"SELECT {counter.build('i')} FROM {series(10_000)} WHERE hashint8(n << 16 | i) > 0"
    return database.table(
        "built.overlapping", f"SELECT ({half}) AS sketch FROM generate_series(1, {count}) n"
    )


def merges(workload: Workload, databases: dict[Counter, Database]) -> list[Row]:
    count = stored_count(workload)

    def tables(counter: Counter, database: Database) -> dict[str, str]:
        return {
            "disjoint": disjoint(workload, counter, database),
            "99% the same items": alike(workload, counter, database),
            "each a random half of 10,000 items": overlapping(database, counter, count),
        }

    queries: dict[str, list[Query]] = {}
    for counter, database in databases.items():
        union = counter.cardinality(counter.union("sketch"))
        for work, table in tables(counter, database).items():
            queries.setdefault(work, []).append(Query(database, f"SELECT {union} FROM {table}"))
    rows = []
    for work, compared in queries.items():
        ours, *peers = race(compared, 3 * workload.repeats)
        target = Target("no slower than theta", ours <= peers[0]) if peers else None
        others = {THETA.title: duration(peers[0])} if peers else {}
        rows.append(Row(f"merge them, {work}", duration(ours), target, others))
    return rows


def samples(workload: Workload) -> Section:
    count = stored_count(workload)
    databases = {
        each: workload.server.databases[each.extension]
        for each in (SAMPLE, THETA)
        if each.extension in workload.server.databases
    }
    errors = {
        each: accuracy(database, each, disjoint(workload, each, database), STORED_ITEMS).error
        for each, database in databases.items()
    }
    error = errors.pop(SAMPLE)
    allowance = sampling_error(count)
    return Section(
        "Samples",
        f"""All have the default `k`. A build is timed over `count(col)`, with the batched scan and
        from shared buffers. The ids are below {LARGEST_ID:,}, and the bytes include an item's
        weight. The error and the first two merges are of {count:,} stored sketches of
        {STORED_ITEMS:,} items.""",
        [
            *builds(workload),
            *sizes(workload.server.ours),
            Row(
                "the error of the whole count",
                f"{error:.2%}",
                Target("≤ 1.6%, within sampling error", error <= 0.016 * (1 + allowance)),
                {counter.title: f"{each:.2%}" for counter, each in errors.items()},
            ),
            *merges(workload, databases),
        ],
    )
