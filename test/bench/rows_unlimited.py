"""Filters with no capacity, against filters that were sized exactly for the same items."""

import os

from database import Session
from memory import peak_growth
from redis_server import redis_server
from report import Row, Section, at_most, ratio_row
from rows_scan import NODE_ON
from timing import Query, Ratio, race, scan
from workload import EVENTS, Workload, series

DAYS = 30
# For each number of items, the most bits that one may take.
SIZES = {1_000_000: 17.5, 10_000_000: 14}


def redis_bits(kind: str, items: int) -> dict[str, str]:
    """Its filters start from their defaults, and grow. REDIS_BLOOM names the module's file."""
    module = os.environ.get("REDIS_BLOOM")
    if not module:
        return {}
    prefix, add = {
        "bloom": ("BF", ["BF.MADD", "f"]),
        "cuckoo": ("CF", ["CF.INSERT", "f", "ITEMS"]),
    }[kind]
    with redis_server("--loadmodule", module) as client:
        # With the default expansion of 1, a cuckoo filter would end in thousands of layers.
        if kind == "cuckoo":
            client.execute_command("CF.RESERVE", "f", 1024, "EXPANSION", 2)
        for first in range(0, items, 10_000):
            client.execute_command(*add, *range(first, first + 10_000))
        used = client.execute_command(f"{prefix}.INFO", "f")
        bits = 8 * used[used.index(b"Size") + 1] / items
        wrong = client.execute_command(f"{prefix}.MEXISTS", "f", *range(-100_000, 0))
        return {"RedisBloom": f"{bits:.1f}, and errs at {sum(wrong) / len(wrong):.1%}"}


def rows_for(workload: Workload, kind: str, items: int, most_bits: float) -> list[Row]:
    database = workload.server.ours
    keys = database.table(f"keys_{items}", f"SELECT i AS key FROM {series(items)}")
    # The spare room is for the one add.
    builds = {"unlimited": f"{kind}_add_agg(key)", "sized": f"{kind}_add_agg(key, {items + 1})"}
    whole, daily = [], []
    for name, build in builds.items():
        table = f"built.{name}_{kind}_{items}"
        whole.append(database.table(table, f"SELECT {build} AS f FROM {keys}"))
        each_day = f"SELECT {build} FROM {keys} WHERE (key + day) % {DAYS} < 3"
        daily.append(
            database.table(
                f"{table}_daily", f"SELECT ({each_day}) AS f FROM generate_series(1, {DAYS}) day"
            )
        )

    def compared(work: str, queries: list[str], limit: float) -> Row:
        times = race([Query(database, sql, NODE_ON) for sql in queries], workload.slow_repeats + 1)
        return ratio_row(f"`{kind}` of {items:,}: {work}", Ratio(*times), limit, {})

    bits = database.value(f"SELECT 8.0 * octet_length(f::bytea) / {items} FROM {whole[0]}")
    fresh = Session(database.name)
    fresh.run("SET sketch.enable_batch_scan = on")
    memory = peak_growth(fresh.connection, scan(builds["unlimited"], keys)) / items
    probe = f"SELECT count(*) FROM {EVENTS}, {{}} WHERE {kind}_contains(f, id)"
    return [
        Row(
            f"`{kind}` of {items:,}: bits an item",
            f"{bits:.2f}",
            at_most(bits, most_bits),
            redis_bits(kind, items),
        ),
        Row(f"`{kind}` of {items:,}: memory", f"{memory:.1f} bytes an item", at_most(memory, 20)),
        compared("building", [scan(build, keys) for build in builds.values()], 2),
        compared("probing", [probe.format(table) for table in whole], 1.3),
        compared("merging", [scan(f"{kind}_union_agg(f)", table) for table in daily], 3),
        compared("one add", [scan(f"{kind}_add(f, -1)", table) for table in whole], 4),
    ]


def against_sized(workload: Workload) -> Section:
    return Section(
        "Filters with no capacity",
        f"""At 1%. Times are over those of a filter that was sized exactly for the same items.
        Probing is for every row of the main table, whose keys are drawn from {workload.keys:,}.
        Merging
        is of {DAYS} daily filters, each with a tenth of the items. Memory is the peak growth of a
        new backend while it builds one. RedisBloom's filters start at their default capacity and
        rate, and double as they grow.""",
        [
            row
            for kind in ("bloom", "cuckoo")
            for items, most_bits in SIZES.items()
            for row in rows_for(workload, kind, workload.scaled(items), most_bits)
        ],
    )
