"""The recipes of docs/sample.md give exact SQL's answers, within their bounds."""

import re

import manual
import pytest

PAGE = "docs/sample.md"
JANUARY = "SELECT user_id AS id, count(*) AS visits FROM events WHERE at < '2025-02-01' GROUP BY 1"
FIRST_STEP = "a.url = '/page/1' AND a.at < '2025-02-01'"
IN_TIME = "b.at > a.at AND b.at - a.at <= '7 days'"
# Each gives the true value for the first column of its recipe.
EXACT = {
    "Reach by frequency": f"""
        SELECT n, count(*) FROM ({JANUARY}) j JOIN generate_series(1, 100) n ON visits >= n
        GROUP BY 1""",
    "Visitors by a column of another table": f"""
        SELECT plan, count(*) FROM ({JANUARY}) j JOIN users USING (id) GROUP BY 1""",
    "A funnel in order, within seven days": f"""
        SELECT step, (ARRAY[one, two, three])[step] FROM generate_series(1, 3) step, (
          SELECT count(DISTINCT a.user_id) AS one, count(DISTINCT b.user_id) AS two,
            count(DISTINCT c.user_id) AS three
          FROM events a
          LEFT JOIN events b ON b.user_id = a.user_id AND b.url = '/page/2' AND {IN_TIME}
          LEFT JOIN events c ON c.user_id = a.user_id AND c.url = '/page/3' AND c.at > b.at
            AND c.at - a.at <= '7 days'
          WHERE {FIRST_STEP}) counted""",
    "The pages with the most distinct visitors": """
        SELECT url, count(DISTINCT user_id) FROM events GROUP BY 1""",
}
each_size = pytest.mark.parametrize("keeps_all", [False, True])


def answers_of(database, section, *, keeps_all):
    """Runs the page's definitions, and gives the rows of one section's queries."""
    rows = []
    for example in manual.examples(PAGE):
        code = example.code
        if keeps_all:
            code = re.sub(r"(sample_add_agg\(.*?)(, \d+)?\)", r"\1, 1000000)", code)
        for statement in code.split(";")[:-1]:
            if statement.lstrip().startswith("CREATE"):
                database.run(statement)
            elif example.section == section:
                rows += database.rows(statement)
    assert rows
    return rows


@each_size
@pytest.mark.parametrize("section", EXACT)
def test_bounds_hold_the_exact_count(sample, section, keeps_all):
    rows = answers_of(sample, section, keeps_all=keeps_all)
    exact = dict(sample.rows(EXACT[section]))
    for key, lower, _, upper in rows:
        assert lower <= exact.get(key, 0) <= upper, key
        assert (lower == upper) == keeps_all


@each_size
def test_the_revenue_is_within_its_error(sample, keeps_all):
    ((revenue, error),) = answers_of(sample, "The revenue of distinct users", keeps_all=keeps_all)
    exact = sample.value(f"SELECT sum(fee) FROM ({JANUARY}) j JOIN users USING (id)")
    assert abs(revenue - exact) <= 2 * error < exact / 5
    assert (error == 0) == keeps_all


def test_the_finer_of_two_samples_knows_each_item_of_the_coarser(sample):
    february = "SELECT user_id FROM events WHERE at >= '2025-02-01'"
    coarser, finer = (
        f"sample_items((SELECT sample_add_agg(id) FROM ({rows}) seen (id)))"
        for rows in (JANUARY, february)
    )
    assert sample.rows(f"""
        SELECT DISTINCT f.item IS NOT NULL, c.item::bigint IN ({february})
        FROM {coarser} c LEFT JOIN {finer} f USING (item) ORDER BY 1""") == [
        (False, False),
        (True, True),
    ]
