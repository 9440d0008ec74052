"""The types that hash their items: time and memory at ten times the rows."""

from database import Database, Session
from memory import peak_growth
from report import Row, Section, Target, ratio_row, size
from timing import Query, Ratio, race, scan
from workload import Workload, series

FACTOR = 10
FLAT_BYTES = 1_000_000


def keys(database: Database, rows: int) -> str:
    """Left to itself, the server would keep only the smaller table in shared buffers."""
    query = f"SELECT floor(random() * {rows // 2})::bigint AS id FROM {series(rows)}"
    return database.buffered(database.table(f"keys_{rows}", query))


def tenfold(workload: Workload) -> Section:
    database = workload.server.ours
    few, many = (keys(database, rows) for rows in (workload.rows // FACTOR, workload.rows))
    capacity = workload.scaled(200_000)
    aggregates = {
        "hll": "hll_add_agg(id)",
        "bloom": f"bloom_add_agg(id % {capacity}, {capacity})",
        "cuckoo": f"cuckoo_add_agg(id % {capacity}, {capacity})",
        "cms": "cms_add_agg(id)",
        "topk": "topk_add_agg(id, 100)",
        "sample": "sample_add_agg(id)",
    }

    def growth(aggregate: str) -> Ratio:
        # Equal spans of time: a short run is likelier to fall between two bursts of noise.
        repeated = Query(database, ";".join([scan(aggregate, few)] * FACTOR))
        once = Query(database, scan(aggregate, many))
        small, large = race([repeated, once], max(1, workload.repeats // 2))
        return Ratio(large, small / FACTOR)

    plain = {"`count(col)`": growth("count(id)")}
    rows = []
    for kind, aggregate in aggregates.items():
        rows.append(ratio_row(f"`{kind}`, time", growth(aggregate), 11, plain))
        small, large = (
            peak_growth(Session(database.name).connection, scan(aggregate, table))
            for table in (few, many)
        )
        flat = Target(f"flat, within {size(FLAT_BYTES)}", large - small <= FLAT_BYTES)
        rows.append(Row(f"`{kind}`, memory", f"{size(small)}, then {size(large)}", flat))
    return Section(
        "Ten times the rows",
        f"""From {workload.rows // FACTOR:,} bigint rows to {workload.rows:,}, with ten times the
        different keys too, except that the filters are given {capacity:,} keys, their capacity, in
        both. Both tables are in shared buffers.
        Memory is the peak growth of a new backend's address space.""",
        rows,
    )
