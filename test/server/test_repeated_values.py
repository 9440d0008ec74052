"""quantiles on data with timeouts, limits and other values that many rows share."""

import pytest
from database import Database
from stored_values import FIXTURES

# Each is a value of i, the number of rows, and the value whose rank is asked.
KNOWN = {
    "the minimum": ("greatest(1, i / 1000.0)", 2024, 1),
    "a timeout": ("CASE WHEN i % 100 = 0 THEN 30000 ELSE i / 50.1 END", 100_000, 29999),
    "a limit": ("CASE WHEN i % 5 = 0 THEN 1000 ELSE i END", 50_000, 1000),
    "a price": ("CASE WHEN i % 2 = 0 THEN 9.99 ELSE 10 + i / 7.0 END", 100_000, 9.99),
    "a price among others": ("CASE WHEN i % 2 = 0 THEN 9.99 ELSE i / 100.0 END", 100_000, 9.99),
    "a day among whole seconds": ("CASE WHEN i % 9 = 0 THEN 86400 ELSE i END", 100_000, 86400),
}
EPOCH_TIMES = """1704067200 + CASE WHEN i % 50 = 0 THEN -i * 1000.3 ELSE i * 0.864 END"""
RANK = "SELECT quantiles_rank(q, %(v)s), b.* FROM built, quantiles_rank_bounds(q, %(v)s) b"


@pytest.fixture(scope="module")
def db(cluster):
    return Database(cluster)


def build(db, value, rows, merged_with="NULL"):
    db.run(f"""DROP TABLE IF EXISTS data, built;
               CREATE TABLE data AS SELECT ({value})::float8 AS v FROM generate_series(1, {rows}) i;
               CREATE TABLE built AS SELECT quantiles_add_agg(v) || {merged_with} AS q FROM data""")


def rank_and_truth(db, value):
    rank, lower, estimate, upper = db.row(RANK, {"v": value})
    exact = db.value("SELECT avg((v <= %s)::int)::float8 FROM data", [value])
    assert rank == estimate
    assert lower - 1e-15 <= exact <= upper + 1e-15
    return rank, exact


def stored_by_release_2(name):
    fixture = next(each for each in FIXTURES if each.name == name)
    return rf"'\x{fixture.path.read_bytes().hex()}'::quantiles"


@pytest.mark.parametrize("case", KNOWN)
def test_a_rank_has_all_the_rows_of_a_known_value(db, case):
    value, rows, asked = KNOWN[case]
    build(db, value, rows)
    rank, exact = rank_and_truth(db, asked)
    assert rank == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("case", KNOWN)
def test_a_percentile_that_falls_on_a_known_value_is_that_value(db, case):
    build(db, *KNOWN[case][:2])
    fractions = "ARRAY(SELECT generate_series(0, 2000) / 2000::float8)"
    found = db.column(f"""SELECT estimate = exact FROM built, unnest(quantiles_at(q, {fractions}),
        (SELECT percentile_disc({fractions}) WITHIN GROUP (ORDER BY v) FROM data))
        u (estimate, exact) WHERE exact = (SELECT mode() WITHIN GROUP (ORDER BY v) FROM data)""")
    assert len(found) >= 20
    assert all(found)


def test_there_is_no_rank_within_a_spike(db):
    build(db, EPOCH_TIMES, 100_000)
    assert rank_and_truth(db, 1704067200) == (None, pytest.approx(0.02))
    rank, exact = rank_and_truth(db, 1650000000)
    assert rank == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize(
    ("case", "name"), [("a timeout", "quantiles-timeout"), ("a limit", "quantiles-limit")]
)
@pytest.mark.parametrize("with_new_rows", [False, True])
def test_nor_within_a_spike_that_release_2_stored(db, case, name, with_new_rows):
    value, rows, asked = KNOWN[case]
    build(db, value, rows, stored_by_release_2(name))
    if not with_new_rows:
        db.run(f"UPDATE built SET q = {stored_by_release_2(name)}")
    assert rank_and_truth(db, asked)[0] is None
    rank, exact = rank_and_truth(db, 1500.5)
    assert rank == pytest.approx(exact, abs=1e-4)


@pytest.mark.parametrize("name", ["quantiles-timeout", "quantiles-limit", "quantiles-blurred"])
def test_old_and_new_values_merge_to_the_same_bytes_in_any_order(db, name):
    old = stored_by_release_2(name)
    build(db, KNOWN["a price"][0], 5000)
    ways = db.row(f"""SELECT ({old} || q)::text::quantiles, q || {old},
                      quantiles_add_all({old}, ARRAY(TABLE data)) FROM built""")
    assert len(set(ways)) == 1


def test_tiny_values_do_not_blur_the_rest(db):
    build(db, "CASE WHEN i % 50 = 0 THEN exp(-i * 0.007::float8) ELSE 100 + i / 1e4 END", 100_000)
    median, error = db.row(
        "SELECT quantiles_at(q, 0.5), (quantiles_info(q)).relative_error FROM built"
    )
    exact = db.value("SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY v) FROM data")
    assert median == pytest.approx(exact, rel=0.001)
    assert error < 0.02
