"""One entry for each type of sketch. The tests of all types know the types only from here."""

from dataclasses import dataclass, field

# The exact twins of probes and builders. They work on an array {s} of the items' numbers {n}.
HAS, HAS_ANY = "(copies({s}, {n}) > 0)::int", "has_any({s}, {n}, 3)::int"
COPIES, VALUE_AT = "copies({s}, {n})", "value_at({s}, {n} / 11.0)"
DIFFERENT = "different({s} || ARRAY[{n}])"
ONCE, TWICE = "gathered(ARRAY[{n}])", "gathered(array_fill({n}, '{{2}}'))"


@dataclass(frozen=True, kw_only=True)
class Entry:
    # A small sketch that holds the number 2, and a value for each parameter that only it has.
    sample: str
    parameters: dict[str, str]
    # A sketch of the column i that is large enough to be TOASTed, and calls that don't change it.
    large: str
    no_changes: list[str]
    # Each question about a sketch {s} and an item {i} or its number {n}, with its exact twin.
    probes: list[tuple[str, str]]
    # What a fixture s is asked once, and what it is asked for each of its probes.
    fixture_questions: tuple[str, str | None]
    # The arguments of T_add_agg. A type that takes only numbers uses {value}.
    arguments: str = "{item}"
    # The aggregates beside T_add_agg that build it, with their exact twins.
    builders: list[tuple[str, str]] = field(default_factory=list)
    # A condition that is true if the sketch f.s holds just the number {0}.
    holds_only: str | None = None
    # If its bytes depend on the order of the rows, this is an answer that does not.
    steady_answer: str | None = None


ENTRIES = {
    "hll": Entry(
        sample="hll_add(hll_empty(4), 2)",
        parameters={"log2m": "4", "regwidth": "5", "expthresh": "0::bigint", "sparseon": "1"},
        large="hll_add_agg(i, 18)",
        no_changes=[
            "hll_add(s, 7)",
            "hll_add_all(s, ARRAY[7, 8])",
            "s || hll_add(hll_empty(18), 7)",
        ],
        probes=[
            ("#hll_add({s}, {i})", DIFFERENT),
            ("(hll_bounds(hll_add({s}, {i}))).estimate", DIFFERENT),
        ],
        fixture_questions=("json_build_array(#s, hll_log2m(s), md5(hll_registers(s)::text))", None),
    ),
    "bloom": Entry(
        sample="bloom_add(bloom_empty(100), 2)",
        parameters={"error_rate": "0.01::float8"},
        arguments="{item}, {capacity}",
        large="bloom_add_agg(i, 500000)",
        no_changes=[
            "bloom_add(s, 7)",
            "s || bloom_add(bloom_empty(500000), 7)",
            "bloom_resize(s, 5e5)",
        ],
        probes=[
            ("bloom_contains({s}, {i})::int", HAS),
            ("bloom_contains_any({s}, ARRAY[{i}, {three}])::int", HAS_ANY),
        ],
        holds_only="bloom_contains(f.s, {0}) AND bloom_contains_any(f.s, ARRAY[{0}])",
        fixture_questions=("(bloom_info(s)).capacity", "bloom_contains(s, {})"),
    ),
    "cuckoo": Entry(
        sample="cuckoo_add(cuckoo_empty(100), 2)",
        parameters={"error_rate": "0.01::float8"},
        arguments="{item}, {capacity}",
        large="cuckoo_add_agg(i, 500000)",
        no_changes=["cuckoo_remove(s, -1)"],
        probes=[
            ("cuckoo_contains({s}, {i})::int", HAS),
            ("cuckoo_contains_any({s}, ARRAY[{i}, {three}])::int", HAS_ANY),
            ("cuckoo_copies({s}, {i})", COPIES),
        ],
        holds_only="cuckoo_contains(f.s, {0}) AND cuckoo_copies(f.s, {0}) = 1",
        steady_answer="cuckoo_copies({}, '/page/1')",
        fixture_questions=("(cuckoo_info(s)).copies", "cuckoo_copies(s, {})"),
    ),
    "cms": Entry(
        sample="cms_add(cms_empty(k => 1), 2)",
        parameters={"epsilon": "0.01::float8", "delta": "0.01::float8"},
        large="cms_add_agg(i, 1e-5)",
        no_changes=["cms_add(s, 7, 0)", "cms_scale(s, 1)"],
        builders=[("cms_weighted_agg({i}, 2)", TWICE), ("cms_topk_agg({i}, 2)", ONCE)],
        probes=[("cms_frequency({s}, {i})", COPIES), ("(cms_bounds({s}, {i})).estimate", COPIES)],
        holds_only="cms_frequency(f.s, {0}) = 1 AND (cms_bounds(f.s, {0})).estimate = 1",
        fixture_questions=(
            "json_build_array(cms_total(s), CASE WHEN (cms_info(s)).k > 0 THEN"
            " ARRAY(SELECT json_build_array(item, frequency) FROM cms_items(s)) END)",
            "cms_frequency(s, {})",
        ),
    ),
    "topk": Entry(
        sample="topk_add(topk_empty(), 2)",
        parameters={"share": "0.5::float8"},
        large="topk_add_agg(i, 10, 100000)",
        no_changes=["topk_add(s, 7, 0)", "topk_scale(s, 1)"],
        builders=[("topk_weighted_agg({i}, 2)", TWICE)],
        probes=[("(topk_bounds({s}, {i})).estimate", COPIES)],
        holds_only="(topk_bounds(f.s, {0})).estimate = 1",
        steady_answer="topk_list({}, 5)",
        fixture_questions=(
            "json_build_array(topk_total(s),"
            " ARRAY(SELECT json_build_array(item, lower_bound, upper_bound) FROM topk_items(s)))",
            "(topk_bounds(s, {})).upper_bound",
        ),
    ),
    "quantiles": Entry(
        sample="quantiles_add(NULL, 2)",
        parameters={
            "value": "1.5::float8",
            "fraction": "0.5::float8",
            "fractions": "ARRAY[0.5::float8]",
            "from_fraction": "0.1::float8",
            "to_fraction": "0.9::float8",
            "buckets": "8",
            "bars": "2",
            "edges": "ARRAY[1, 3]",
            "quantiles_argument": "quantiles_add(NULL, 2)",
        },
        arguments="{value}",
        large="quantiles_add_agg(i, 1000000)",
        no_changes=["quantiles_add(s, 7, 0)"],
        builders=[("quantiles_weighted_agg({i}, 2)", TWICE)],
        probes=[
            ("floor(1000 * quantiles_rank({s}, {n}))", "floor(1000 * share_through({s}, {n}))"),
            (
                "floor(1000 * (quantiles_rank_bounds({s}, {n})).upper_bound)",
                "floor(1000 * share_through({s}, {n}))",
            ),
            ("quantiles_at({s}, {n} / 11.0)", VALUE_AT),
            ("(quantiles_at({s}, ARRAY[{n} / 11.0]))[1]", VALUE_AT),
            ("(quantiles_bounds({s}, {n} / 11.0)).estimate", VALUE_AT),
        ],
        holds_only="quantiles_rank(f.s, {0}) = 1 AND quantiles_at(f.s, 0.5) = {0}",
        fixture_questions=(
            "quantiles_total(s)",
            "ARRAY(SELECT unnest(ARRAY[lower_bound, upper_bound]) FROM quantiles_bounds(s, {}))",
        ),
    ),
    "sample": Entry(
        sample="sample_add(sample_empty(3), 2)",
        parameters={"at_least": "2::bigint", "matches": "0::float8"},
        large="sample_add_agg(i, 500000)",
        no_changes=["sample_add(s, 7, 0)", "sample_resize(s, 500000)"],
        builders=[("sample_weighted_agg({i}, 2)", TWICE)],
        probes=[
            ("(sample_count(sample_add({s}, {i}))).estimate", DIFFERENT),
            ("(sample_count(sample_add({s}, {i}), 2)).lower_bound", "repeated({s} || ARRAY[{n}])"),
        ],
        fixture_questions=(
            "json_build_array((sample_count(s, 2)).estimate,"
            " ARRAY(SELECT json_build_array(item, weight) FROM sample_items(s)))",
            None,
        ),
    ),
}
TYPES = list(ENTRIES)


def aggregate(kind, item, capacity=100_000, value=None):
    """The call that builds this type from a column. Give a value if the item is no number."""
    arguments = ENTRIES[kind].arguments.format(item=item, capacity=capacity, value=value or item)
    return f"{kind}_add_agg({arguments})"


def one_of_each(item, value=None):
    """A select list with a column for each type, named after it."""
    return ", ".join(f"{aggregate(kind, item, value=value)} AS {kind}" for kind in TYPES)


def have_equal_bytes(a, b):
    """Compares two rows of one_of_each(), in the types whose bytes do not depend on order."""
    steady = [kind for kind, entry in ENTRIES.items() if not entry.steady_answer]
    return " AND ".join(f"{a}.{kind} = {b}.{kind}" for kind in steady)
