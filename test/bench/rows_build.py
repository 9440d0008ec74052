"""cms, bloom and cuckoo: the time to build one, and its size."""

from report import Row, Section, at_most, ratio_row
from timing import over_count
from workload import EVENTS, KEY_COLUMNS, URL, Workload, series

ITEMS = 1_000_000
# Type, error rate, the target in bits an item, and the textbook structure's figure.
FILTER_SIZES = [
    ("bloom", 0.01, 9.9, 9.6),
    ("bloom", 0.001, 14.9, 14.4),
    ("cuckoo", 0.01, 10.8, 11.1),
    ("cuckoo", 0.001, 14.0, 14.4),
]


def scans(workload: Workload) -> Section:
    database = workload.server.ours
    capacity = f", {workload.keys}"
    goals = [("cms", "", 1.3), ("bloom", capacity, 1.4), ("cuckoo", capacity, 1.8)]
    rows = []
    for column, type_name in KEY_COLUMNS.items():
        aggregates = [f"{kind}_add_agg({column}{parameters})" for kind, parameters, _ in goals]
        results = over_count(database, EVENTS, column, aggregates, workload.repeats)
        rows += [
            ratio_row(f"`{kind}_add_agg`, {type_name}", ratio, limit, {})
            for (kind, _, limit), ratio in zip(goals, results, strict=True)
        ]
    return Section(
        "Building a cms or a filter",
        f"""Time over that of `count(col)`. The filters have a capacity of {workload.keys:,}; all
        other parameters are the defaults.""",
        rows,
    )


def sizes(workload: Workload) -> Section:
    database = workload.server.ours
    rows = []
    for kind, rate, limit, classic in FILTER_SIZES:
        bits = database.value(f"""
            SELECT 8 * octet_length({kind}_add_agg(i, {ITEMS}, {rate})::bytea)::float8 / {ITEMS}
            FROM {series(ITEMS)}
        """)
        work = f"`{kind}` at {rate:.1%}, bits an item"
        rows.append(Row(work, f"{bits:.2f}", at_most(bits, limit), {"textbook": str(classic)}))
    urls = database.table("urls", f"SELECT {URL} AS url FROM {series(ITEMS)}")
    bits = database.value(f"""
        SELECT 8 * octet_length(sketch::bytea)::float8 / (width * depth)
        FROM (SELECT cms_add_agg(url) AS sketch FROM {urls}) built, cms_info(sketch)
    """)
    fixed_widths = {"RedisBloom": "32", "Timescale": "64"}
    rows.append(Row("`cms`, bits a counter", f"{bits:.2f}", at_most(bits, 12), fixed_widths))
    return Section(
        "The size of a cms or a filter",
        f"""Each filter is filled to its capacity of {ITEMS:,} without repeats, and the `cms` counts
        {ITEMS:,} URLs. The others' figures are not measured: they are the textbook formulas, and
        the widths of those products' counters.""",
        rows,
    )
