"""Two ways to write one query: with sketches, and exactly, with an array in each sketch's place.

The sets are small enough that a sketch of the default size makes no mistake.
"""

from sketch_types import ENTRIES, ONCE

# Each turns a number into an item of another type, and keeps different numbers apart.
ITEMS = [
    "{}",
    "({})::amount",
    "('item ' || {})",
    "(enum_range(NULL::label))[{} + 1]",
    "({} / 4.0)",
]

PROBES = {kind: entry.probes for kind, entry in ENTRIES.items()}
BUILDERS = {
    kind: [(f"{kind}_add_agg({{i}})", ONCE), *entry.builders] for kind, entry in ENTRIES.items()
}

# Every aggregate that counts different numbers. {tail} is its FILTER or OVER clause.
COUNTERS = [
    (call, f"different({ONCE}{{tail}})")
    for call in (
        "hll_count({i}){tail}",
        "hll_count({i}, 14){tail}",
        "#hll_datasketches_agg({n}){tail}",
        "#hll_redis_agg({n}){tail}",
    )
]

PERCENTILES = [
    (call, call)
    for call in (
        "percentile_cont(0.7) WITHIN GROUP (ORDER BY {n} DESC){tail}",
        "percentile_disc((SELECT 0.5)) WITHIN GROUP (ORDER BY ({n})::bigint){tail}",
        "(percentile_disc(ARRAY[NULL, 0.9]) WITHIN GROUP (ORDER BY ({n})::amount){tail})[2]",
    )
]

# These give a number for each group. The settings may approximate the server's own aggregates,
# which SQL allows no OVER clause.
GROUP_NUMBERS = [
    *COUNTERS,
    *[("count(DISTINCT {i}){tail}", "count(DISTINCT {n}){tail}")] * 3,
    *PERCENTILES,
]

EXACT_FUNCTIONS = """
    CREATE AGGREGATE gathered(anycompatiblearray)
      (SFUNC = array_cat, STYPE = anycompatiblearray, INITCOND = '{}');
    CREATE FUNCTION copies(s int[], n int) RETURNS int IMMUTABLE
      RETURN cardinality(array_positions(coalesce(s, '{}'), n)) + 0 * n;
    CREATE FUNCTION has_any(s int[], a int, b int) RETURNS boolean IMMUTABLE
      RETURN coalesce(s && ARRAY[a, b], false);
    CREATE FUNCTION different(s int[]) RETURNS int IMMUTABLE
      RETURN (SELECT count(DISTINCT m) FROM unnest(s) m);
    CREATE FUNCTION repeated(s int[]) RETURNS int IMMUTABLE
      RETURN (SELECT count(DISTINCT m) FROM unnest(s) m WHERE copies(s, m) > 1);
    CREATE FUNCTION share_through(s int[], n int) RETURNS float8 IMMUTABLE STRICT
      RETURN (SELECT count(*) FILTER (WHERE m <= n) / nullif(count(m), 0)::float8 FROM unnest(s) m);
    CREATE FUNCTION value_at(s int[], fraction float8) RETURNS int IMMUTABLE STRICT
      RETURN (SELECT percentile_disc(fraction) WITHIN GROUP (ORDER BY m) FROM unnest(s) m)"""


class Sketched:
    side = 0

    def __init__(self, kind, item):
        self.kind = self.type = self.column = kind
        self.item = item if "{item}" in ENTRIES[kind].arguments else "{}"

    def write(self, pair, number, **parts):
        items = {"i": self.item.format(number), "three": self.item.format(3)}
        return pair[self.side].format(n=number, **items, **parts)

    def add(self, sketch, number):
        # Appending a bare element may change in place an array that a subquery was handed.
        return self.write(
            (f"{self.kind}_add({{s}}, {{i}})", "({s} || ARRAY[{n}])"), number, s=sketch
        )

    def union_agg(self, sketch):
        return f"{self.kind}_union_agg({sketch})"


class Exact(Sketched):
    side = 1

    def __init__(self, kind, item):
        super().__init__(kind, item)
        self.type, self.column = "int[]", "members"

    def union_agg(self, sketch):
        return f"gathered({sketch})"
