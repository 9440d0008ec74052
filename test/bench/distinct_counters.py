"""Each distinct counter's SQL, and tables of its stored sketches."""

from dataclasses import dataclass, replace

from database import DATASKETCHES, POSTGRESQL_HLL, SKETCH, Database, Server
from workload import series


@dataclass(frozen=True)
class Counter:
    """The templates take x, the argument; type, the argument's type; and p, for log2m."""

    title: str
    extension: str
    log2m: int
    count_template: str
    build_template: str
    union_template: str
    cardinality_template: str
    to_bytes: str = "{x}::bytea"

    def count(self, column: str, type_name: str) -> str:
        return self.count_template.format(x=column, type=type_name, p=self.log2m)

    def build(self, bigint: str) -> str:
        return self.build_template.format(x=bigint, p=self.log2m)

    def union(self, sketch: str) -> str:
        return self.union_template.format(x=sketch, p=self.log2m)

    def cardinality(self, sketch: str) -> str:
        return self.cardinality_template.format(x=sketch)

    def size(self, sketch: str) -> str:
        return f"octet_length({self.to_bytes.format(x=sketch)})"

    def sized(self, log2m: int) -> "Counter":
        return replace(self, log2m=log2m)


# Each peer has the size whose error is nearest to that of our default.
OURS = Counter(
    "sketch",
    SKETCH,
    12,
    "hll_count({x})",
    "hll_add_agg({x}, {p})",
    "hll_union_agg({x})",
    "hll_cardinality({x})",
)
CLASSIC = Counter(
    "postgresql-hll",
    POSTGRESQL_HLL,
    13,
    "hll_cardinality(hll_add_agg(hll_hash_{type}({x}), {p}))",
    "hll_add_agg(hll_hash_bigint({x}), {p})",
    "hll_union_agg({x})",
    "hll_cardinality({x})",
    "hll_send({x})",
)
HLL4 = Counter(
    "DataSketches HLL4",
    DATASKETCHES,
    13,
    "hll_sketch_distinct({x}, {p})",
    "hll_sketch_build({x}, {p}, 4)",
    "hll_sketch_union({x}, {p}, 4)",
    "hll_sketch_get_estimate({x})",
)
CPC = Counter(
    "DataSketches CPC",
    DATASKETCHES,
    12,
    "cpc_sketch_distinct({x}, {p})",
    "cpc_sketch_build({x}, {p})",
    "cpc_sketch_union({x}, {p})",
    "cpc_sketch_get_estimate({x})",
)


def counters(server: Server) -> dict[Counter, Database]:
    """Ours first, then the peers that take part."""
    return {
        counter: server.databases[counter.extension]
        for counter in (OURS, CLASSIC, HLL4, CPC)
        if counter.extension in server.databases
    }


def stored_sketches(
    database: Database, counter: Counter, name: str, count: int, items: int, shared: int = 0
) -> str:
    """A table (n, sketch) of sketches of `items` items, of which `shared` are in all of them.

    Each is a union of parts, as in a rollup. DataSketches has a finer estimate for a sketch
    that was never merged, and loses it at the first union.
    """
    own = items - shared

    def part(item: str, size: int) -> str:
        return f"(SELECT {counter.build(item)} FROM {series(size)})"

    parts = [
        part(f"n * {items} + i", own // 2),
        part(f"n * {items} + {own // 2} + i", own - own // 2),
        *([part("-1 - i", shared)] if shared else []),
    ]
    values = ", ".join(f"({part})" for part in parts)
    return database.table(
        f"built.{name}_{counter.title.split()[-1].replace('-', '_').lower()}",
        f"""SELECT n, (SELECT {counter.union("part")} FROM (VALUES {values}) parts (part)) AS sketch
            FROM generate_series(0::bigint, {count - 1}) n""",
    )


@dataclass(frozen=True)
class Accuracy:
    bytes: float
    error: float


def accuracy(database: Database, counter: Counter, table: str, items: int) -> Accuracy:
    """The mean size, and the root mean square of the relative error."""
    mean_bytes, error = database.row(f"""
        SELECT avg({counter.size("sketch")})::float8,
            sqrt(avg(({counter.cardinality("sketch")} / {items} - 1) ^ 2))
        FROM {table}
    """)
    return Accuracy(mean_bytes, error)
