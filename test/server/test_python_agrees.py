"""The Python package and the server give the same bytes and the same answers."""

import random
from decimal import Decimal

import pgsketch
import pytest
from pgsketch import Bloom, Cms, Cuckoo, Hll, Quantiles, Sample, Topk
from python_items import ITEMS, seeded
from sketch_types import TYPES
from stored_values import FIXTURES

CLASSES = {name: getattr(pgsketch, name.capitalize()) for name in TYPES}
SIZES = [
    ("hll", {}),
    ("hll", {"log2m": 6}),
    ("bloom", {}),
    ("bloom", {"capacity": 4000, "error_rate": 0.001}),
    ("cuckoo", {"error_rate": 1e-6}),
    ("cms", {"epsilon": 0.01, "delta": 0.1}),
    ("sample", {}),
    ("sample", {"k": 100}),
]


def load(db, name, rows):
    """The rows go as Python prints them, so that only the server reads what they mean."""
    db.run(f"DROP TABLE IF EXISTS items; CREATE TABLE items (item {ITEMS[name][0]}, weight bigint)")
    with db.connection.cursor().copy("COPY items FROM STDIN") as copy:
        for number, item in enumerate(rows):
            copy.write_row([item if isinstance(item, bytes | None) else str(item), number % 5])


def on_both_sides(db, kind, parameters, rows, item="item"):
    ours = CLASSES[kind](**parameters)
    ours.update(rows)
    named = ", ".join(f"{name} => {value}" for name, value in parameters.items())
    built = f"{kind}_add_all({kind}_empty({named}), array_agg({item}))"
    return ours, db.value(f"SELECT {built}::bytea FROM items")


def of(kind, items, **parameters):
    sketch = kind(**parameters)
    sketch.update(items)
    return sketch


def literal(sketch):
    return f"'\\x{bytes(sketch).hex()}'::{type(sketch).__name__.lower()}"


@pytest.mark.parametrize("different", [20, 3000])
@pytest.mark.parametrize("name", ITEMS)
def test_an_item_is_the_same_item(db, name, different):
    rows = seeded(name, random.Random(different), different)
    load(db, name, rows)
    for kind, parameters in SIZES:
        ours, theirs = on_both_sides(db, kind, parameters, rows)
        assert bytes(ours) == theirs, (kind, parameters)
    weighted = Sample()
    weighted.update(rows, [number % 5 for number in range(len(rows))])
    assert bytes(weighted) == db.value("SELECT sample_weighted_agg(item, weight)::bytea FROM items")

    # The bytes of these may vary, so each is asked about every item, on the other side.
    exact = db.column("SELECT count(item) OVER (PARTITION BY item) FROM items ORDER BY ctid")
    for kind, parameters, method, function in [
        (
            "topk",
            {"k": 5, "capacity": 4000},
            lambda s, item: s.bounds(item).estimate,
            "(topk_bounds({}, item)).estimate",
        ),
        ("cms", {"epsilon": 1e-5, "k": 5}, Cms.frequency, "cms_frequency({}, item)"),
        (
            "cuckoo",
            {"capacity": 3100, "error_rate": 1e-9},
            Cuckoo.copies,
            "cuckoo_copies({}, item)",
        ),
    ]:
        ours, theirs = on_both_sides(db, kind, parameters, rows)
        stored = CLASSES[kind].from_bytes(theirs)
        assert [method(stored, item) for item in rows] == exact, kind
        asked = f"SELECT coalesce({function.format(literal(ours))}, 0) FROM items ORDER BY ctid"
        assert db.column(asked) == exact, kind


@pytest.mark.parametrize("name", ITEMS)
def test_listed_items_are_the_items_that_were_added(db, name):
    rows = seeded(name, random.Random(1), 300)
    load(db, name, rows)
    for kind, parameters in [("sample", {}), ("topk", {"k": 1000}), ("cms", {"k": 1000})]:
        ours, theirs = on_both_sides(db, kind, parameters, rows)
        cast_back = f"""SELECT bloom_add_agg(item::{ITEMS[name][0]})::bytea
                        FROM {kind}_items({literal(ours)})"""
        assert db.value(cast_back) == bytes(of(Bloom, rows))
        listed = [each.item for each in CLASSES[kind].from_bytes(theirs).items()]
        if name == "aware datetime":
            # In UTC, Python has no datetime for these two.
            listed.remove("0001-12-31 19:00:00+00 BC")
            listed.remove("10000-01-01 04:59:59.999999+00")
            listed += ITEMS[name][2][:2]
        assert of(Bloom, listed) == of(Bloom, rows)


@pytest.mark.parametrize("different", [20, 3000])
@pytest.mark.parametrize("name", ["int", "long int", "Decimal", "float"])
def test_a_value_is_the_same_value(db, name, different):
    rows = seeded(name, random.Random(2), different)
    if name != "float":
        rows = [each for each in rows if not each or abs(Decimal(each).adjusted()) < 300]
    load(db, name, rows)
    for parameters in ({}, {"buckets": 50}):
        ours, theirs = on_both_sides(db, "quantiles", parameters, rows, "item::float8")
        assert bytes(ours) == theirs


def test_every_fixture_opens_whole(db):
    for fixture in FIXTURES:
        data = fixture.path.read_bytes()
        sketch = CLASSES[fixture.type].from_bytes(data)
        stored = db.value(f"SELECT %s::bytea::{fixture.type}::bytea", [data])
        assert bytes(sketch) == stored, fixture.name
        cursor = db.run(f"SELECT * FROM {fixture.type}_info({literal(sketch)})")
        columns = [each.name for each in cursor.description]
        assert list(sketch.info().items()) == list(zip(columns, cursor.fetchone(), strict=True))
        if fixture.type in ("topk", "sample") or sketch.info().get("k"):
            listed = f"SELECT count(*) FROM {fixture.type}_items({literal(sketch)})"
            assert len(sketch.items()) == db.value(listed), fixture.name


RANKED = "rank, item::int, estimate, lower_bound, upper_bound, guaranteed"
# Each question of the sketches a and b, in Python and in SQL.
QUESTIONS = {
    Hll: [
        (lambda a, b: [(a.cardinality(), a.jaccard(b))], "SELECT #a, hll_jaccard(a, b)"),
        (lambda a, b: [a.bounds(0.9)], "SELECT * FROM hll_bounds(a, 0.9)"),
        (lambda a, b: [Hll.overlap([a, b])], "SELECT * FROM hll_intersection_bounds(a, b)"),
        (lambda a, b: [Hll.overlap([a], b, 0.8)], "SELECT * FROM hll_overlap(ARRAY[a], b, 0.8)"),
        (
            lambda a, b: Hll.funnel([a, b, None]),
            "SELECT lower_bound, estimate, upper_bound FROM hll_funnel(ARRAY[a, b, NULL])",
        ),
    ],
    Topk: [
        (
            lambda a, b: a.items(),
            f"SELECT {RANKED} FROM topk_items(a)",
        ),
        (
            lambda a, b: a.above(0.01),
            f"SELECT {RANKED} FROM topk_above(a, 0.01)",
        ),
        (
            lambda a, b: a.changes(b, 4),
            "SELECT item::int, change, lower_bound, upper_bound FROM topk_changes(a, b, 4)",
        ),
        (
            lambda a, b: [(*a.bounds(1), a.total())],
            "SELECT *, topk_total(a) FROM topk_bounds(a, 1)",
        ),
    ],
    Cms: [
        (lambda a, b: a.items(), "SELECT rank, item::int, frequency FROM cms_items(a)"),
        (lambda a, b: [a.bounds(1)], "SELECT * FROM cms_bounds(a, 1)"),
        (
            lambda a, b: [(a.inner_product(b), a.total())],
            "SELECT cms_inner_product(a, b), cms_total(a)",
        ),
    ],
    Quantiles: [
        (
            lambda a, b: [(a.at(0.9), a.rank(50))],
            "SELECT quantiles_at(a, 0.9), quantiles_rank(a, 50)",
        ),
        (
            lambda a, b: [(a.avg(0.1, 0.8), a.total())],
            "SELECT quantiles_avg(a, 0.1, 0.8), quantiles_total(a)",
        ),
        (lambda a, b: [a.bounds(0.9) or (None,) * 3], "SELECT * FROM quantiles_bounds(a, 0.9)"),
        (
            lambda a, b: [a.rank_bounds(7777) or (None,) * 3],
            "SELECT * FROM quantiles_rank_bounds(a, 7777)",
        ),
        (lambda a, b: [a.distance(b) or (None,) * 3], "SELECT * FROM quantiles_distance(a, b)"),
        (lambda a, b: [tuple(a.at([0, 0.5]))], "SELECT quantiles_at(a, 0), quantiles_at(a, 0.5)"),
        (lambda a, b: a.histogram(), "SELECT * FROM quantiles_histogram(a)"),
        (lambda a, b: a.histogram([5, 500]), "SELECT * FROM quantiles_histogram(a, ARRAY[5, 500])"),
    ],
    Bloom: [
        (
            lambda a, b: [(a.cardinality(), bytes(a & b))],
            "SELECT bloom_cardinality(a), bloom_intersect(a, b)::bytea",
        )
    ],
    Cuckoo: [
        (lambda a, b: [(1 in a, a.copies(1))], "SELECT cuckoo_contains(a, 1), cuckoo_copies(a, 1)")
    ],
    Sample: [
        (lambda a, b: a.items(), "SELECT item::int, weight, stands_for FROM sample_items(a)"),
        (lambda a, b: [a.count(2, 0.9)], "SELECT * FROM sample_count(a, 2, 0.9)"),
        (lambda a, b: [a.bounds(0)], "SELECT * FROM sample_bounds(a, 0)"),
    ],
}


@pytest.mark.parametrize("rows", [0, 100, 30_000])
@pytest.mark.parametrize("kind", CLASSES.values())
def test_answers_and_unions_are_those_of_sql(db, kind, rows):
    chance = random.Random(rows)
    parameters = {"k": 3} if kind is Cms else {}
    a, b = (
        kind.from_bytes(
            bytes(of(kind, (int(1e6 ** chance.random()) for _ in range(rows)), **parameters))
        )
        for _ in range(2)
    )
    both = f"(SELECT {literal(a)}, {literal(b)}) two (a, b)"
    for ask, sql in QUESTIONS[kind]:
        assert ask(a, b) == db.rows(f"SELECT answer.* FROM {both}, LATERAL ({sql}) answer"), sql
    assert bytes(a | b) == db.value(f"SELECT (a || b)::bytea FROM {both}")


@pytest.mark.parametrize(
    ("kind", "method", "arguments"),
    [
        (Hll, "resize", [8]),
        (Topk, "resize", [300]),
        (Topk, "scale", [0.3]),
        (Cms, "resize", [0.1]),
        (Cms, "scale", [0.3]),
        (Quantiles, "resize", [20]),
        (Bloom, "resize", [3000]),
        (Cuckoo, "resize", [30_000, 0.1]),
        (Cuckoo, "remove", [5]),
        (Sample, "resize", [7]),
    ],
)
def test_changes_are_those_of_sql(db, kind, method, arguments):
    for sketch in (kind.union_all([]), of(kind, [i * i % 1999 for i in range(150)])):
        given = ", ".join([literal(sketch), *map(str, arguments)])
        getattr(sketch, method)(*arguments)
        assert bytes(sketch) == db.value(f"SELECT {kind.__name__}_{method}({given})::bytea")


def test_text_is_read_as_a_sketch_of_padded_text_takes_it(db):
    padded = "cuckoo_add(NULL, 'a'::char(3))"
    for sql in (padded, f"cuckoo_add(NULL, 'a '::text) || {padded}"):
        ours = Cuckoo.from_bytes(db.value(f"SELECT ({sql})::bytea"))
        assert ours.copies("a ") == db.value(f"SELECT cuckoo_copies({sql}, 'a '::text)") > 0
        ours.add("b  ")
        ours.remove("a ")
        changed = f"cuckoo_remove(cuckoo_add({sql}, 'b  '::text), 'a '::text)"
        assert bytes(ours) == db.value(f"SELECT {changed}::bytea")


@pytest.mark.parametrize("system", ["datasketches", "redis"])
def test_another_systems_hll_keeps_its_hashes(db, system):
    exported = db.value(f"SELECT hll_export(hll_{system}_agg(i)) FROM generate_series(1, 9000) i")
    ours = Hll.from_bytes(exported)
    ours.update([*range(-9000, 0), *map(str, range(9000))])
    assert bytes(ours) == db.value(
        """SELECT hll_add_all(hll_add_all(%s::bytea::hll, array_agg(~i)), array_agg(i::text))::bytea
           FROM generate_series(0, 8999) i""",
        [exported],
    )
    with pytest.raises(TypeError, match=f"an hll of the {system} scheme takes only"):
        ours.add(1.5)
