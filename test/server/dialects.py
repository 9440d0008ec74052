"""Two ways to write one query: with sketches, and exactly, with an array in each sketch's place.

The sets are small enough that a sketch of the default size makes no mistake.
"""

from database import TYPES

# Each turns a number into an item of another type, and keeps different numbers apart.
ITEMS = [
    "{}",
    "({})::amount",
    "('item ' || {})",
    "(enum_range(NULL::label))[{} + 1]",
    "({} / 4.0)",
]

# Every question about a sketch {s} and an item {i} or its number {n}, with its exact twin.
HAS, HAS_ANY = "(copies({s}, {n}) > 0)::int", "has_any({s}, {n}, 3)::int"
COPIES, VALUE_AT = "copies({s}, {n})", "value_at({s}, {n} / 11.0)"
PROBES = {
    "hll": [
        ("#hll_add({s}, {i})", "different({s} || ARRAY[{n}])"),
        ("(hll_bounds(hll_add({s}, {i}))).estimate", "different({s} || ARRAY[{n}])"),
    ],
    "bloom": [
        ("bloom_contains({s}, {i})::int", HAS),
        ("bloom_contains_any({s}, ARRAY[{i}, {three}])::int", HAS_ANY),
    ],
    "cuckoo": [
        ("cuckoo_contains({s}, {i})::int", HAS),
        ("cuckoo_contains_any({s}, ARRAY[{i}, {three}])::int", HAS_ANY),
        ("cuckoo_copies({s}, {i})", COPIES),
    ],
    "cms": [("cms_frequency({s}, {i})", COPIES), ("(cms_bounds({s}, {i})).estimate", COPIES)],
    "topk": [("(topk_bounds({s}, {i})).estimate", COPIES)],
    "quantiles": [
        ("floor(1000 * quantiles_rank({s}, {n}))", "floor(1000 * share_through({s}, {n}))"),
        ("quantiles_at({s}, {n} / 11.0)", VALUE_AT),
        ("(quantiles_at({s}, ARRAY[{n} / 11.0]))[1]", VALUE_AT),
        ("(quantiles_bounds({s}, {n} / 11.0)).estimate", VALUE_AT),
    ],
}

# Every aggregate that builds a sketch. A weighted one counts each row twice.
ONCE, TWICE = "gathered(ARRAY[{n}])", "gathered(array_fill({n}, '{{2}}'))"
BUILDERS = {kind: [(f"{kind}_add_agg({{i}})", ONCE)] for kind in TYPES}
for weighted in ("cms", "topk", "quantiles"):
    BUILDERS[weighted].append((f"{weighted}_weighted_agg({{i}}, 2)", TWICE))
BUILDERS["cms"].append(("cms_topk_agg({i}, 2)", ONCE))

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

EXACT_FUNCTIONS = """
    CREATE AGGREGATE gathered(anycompatiblearray)
      (SFUNC = array_cat, STYPE = anycompatiblearray, INITCOND = '{}');
    CREATE FUNCTION copies(s int[], n int) RETURNS int IMMUTABLE
      RETURN cardinality(array_positions(coalesce(s, '{}'), n)) + 0 * n;
    CREATE FUNCTION has_any(s int[], a int, b int) RETURNS boolean IMMUTABLE
      RETURN coalesce(s && ARRAY[a, b], false);
    CREATE FUNCTION different(s int[]) RETURNS int IMMUTABLE
      RETURN (SELECT count(DISTINCT m) FROM unnest(s) m);
    CREATE FUNCTION share_through(s int[], n int) RETURNS float8 IMMUTABLE STRICT
      RETURN (SELECT count(*) FILTER (WHERE m <= n) / nullif(count(m), 0)::float8 FROM unnest(s) m);
    CREATE FUNCTION value_at(s int[], fraction float8) RETURNS int IMMUTABLE STRICT
      RETURN (SELECT percentile_disc(fraction) WITHIN GROUP (ORDER BY m) FROM unnest(s) m)"""


class Sketched:
    side = 0

    def __init__(self, kind, item):
        self.kind = self.type = self.column = kind
        self.item = "{}" if kind == "quantiles" else item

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
