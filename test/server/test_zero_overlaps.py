"""An overlap is estimated as 0 only where it is known to be tiny."""

import manual
import pytest

# In each pair, 3% of the smaller set is in the larger one, and 3% of `within` is not.
SETS = """
    CREATE TABLE sets AS
    SELECT hll_add_agg(id, 9) FILTER (WHERE i > 30) AS large,
      hll_add_agg(id, 9) FILTER (WHERE i <= 60) AS apart,
      hll_add_agg(id, 9) FILTER (WHERE i BETWEEN 1 AND 1000) AS within
    FROM generate_series(1, 100) trial, generate_series(-939, 30000) i,
      LATERAL (SELECT trial * 100000 + i AS id) ids GROUP BY trial"""


def test_no_function_says_none_where_there_may_be_some(db):
    db.run(SETS)
    for estimate in [
        "hll_intersection_cardinality(apart, large)",
        "(hll_intersection_bounds(large, apart, 0.1)).estimate",
        "hll_difference_cardinality(within, large)",
        "hll_jaccard(apart, large)",
        "(hll_overlap(ARRAY[apart, large])).estimate",
        "(hll_overlap(ARRAY[within], large)).estimate",
        "(SELECT estimate FROM hll_funnel(ARRAY[apart, large]) WHERE step = 2)",
        "(SELECT estimate FROM hll_funnel(ARRAY[apart, large, apart]) WHERE step = 3)",
    ]:
        found = db.column(f"SELECT {estimate} FROM sets")
        assert 0 not in found, estimate
        assert None in found, estimate
        assert any(found), estimate


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.9999])
def test_a_zero_has_an_upper_bound_under_two_percent(db, confidence):
    shares = db.column(f"""
        WITH sets AS (SELECT size, n, hll_add_agg(n * 100000 + i, log2m) AS s, log2m
                      FROM unnest(ARRAY[10, 12, 14]) log2m, unnest(ARRAY[20, 3000]) size,
                        generate_series(1, 8) n, generate_series(1, size) i GROUP BY log2m, size, n)
        SELECT upper_bound / least(#a.s, #b.s)
        FROM sets a JOIN sets b ON a.n < b.n AND a.log2m = b.log2m,
          hll_intersection_bounds(a.s, b.s, {confidence}) WHERE estimate = 0""")
    assert any(shares)
    assert max(shares) < 0.02


def test_lists_and_empty_sets_give_an_exact_zero(db):
    assert db.row("""
        SELECT hll_intersection_bounds(few, many)::text, hll_overlap(ARRAY[few], few || many)::text,
          hll_jaccard(few, many), hll_intersection_cardinality(hll_empty(), many::hll(8)),
          hll_difference_cardinality(many::hll(12), many::hll(12))
        FROM (SELECT hll_add_agg(i, 16) FILTER (WHERE i <= 10) AS few,
                hll_add_agg(i, 16) FILTER (WHERE i > 10) AS many
              FROM generate_series(1, 8000) i) lists""") == ("(0,0,0)", "(0,0,0)", 0, 0, 0)


def test_a_cohort_that_came_back_is_never_said_to_have_gone(db):
    """Of each day's 10,000 users, 600 are new, and 60 of those are there on the later day."""
    cells = db.rows("""
        WITH days AS (
          SELECT hll_add_agg(CASE WHEN i <= 600 THEN -day * 1000 - i ELSE i END) AS first,
            hll_add_agg(CASE WHEN i <= 60 THEN -day * 1000 - i ELSE i + 5000 END) AS later
          FROM generate_series(1, 100) day, generate_series(1, 10000) i GROUP BY day)
        SELECT estimate, upper_bound FROM days, hll_overlap(ARRAY[first, later],
          (SELECT hll_add_agg(i) FROM generate_series(1, 200000) i))""")
    assert [cell for cell in cells if cell[0] == 0] == []
    # Beside a whole day's users, such a bound would pass for tiny.
    assert any(estimate is None and upper < 0.02 * 10000 for estimate, upper in cells)


def test_the_retention_recipe_answers_by_day(sample):
    (recipe,) = manual.examples("docs/recipes.md", "A retention matrix")
    build, query, _ = recipe.code.replace("'week'", "'day'").split(";")
    sample.run(build)
    cells = sample.rows(f"""
        WITH visits AS (SELECT DISTINCT at::date AS week, user_id FROM events),
        exact AS (SELECT cohort, week, count(*) FROM (
          SELECT week, min(week) OVER (PARTITION BY user_id) AS cohort FROM visits) v GROUP BY 1, 2)
        SELECT lower_bound, estimate, upper_bound, count
        FROM exact JOIN ({query.partition("WHERE")[0]}) recipe USING (cohort, week)""")
    assert len(cells) == 35 * 36 / 2
    assert min(count for *_, count in cells) < 60
    assert all(estimate == pytest.approx(count, rel=0.2) for _, estimate, _, count in cells)
    assert sum(lower <= count <= upper for lower, _, upper, count in cells) > 0.93 * len(cells)
