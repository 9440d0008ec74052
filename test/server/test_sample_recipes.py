"""The recipes of docs/sample.md give exact SQL's answers, within their bounds."""

import re

import manual
import pytest

PAGE = "docs/sample.md"
IN_JANUARY = "date_trunc('month', a.at) = '2025-01-01'"
JANUARY = f"""SELECT user_id AS id, count(*) AS visits FROM events a
              WHERE user_id IS NOT NULL AND {IN_JANUARY} GROUP BY 1"""
FIRST_STEP = f"a.url = '/page/1' AND {IN_JANUARY}"
PAGES = "The pages with the most distinct visitors"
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
    PAGES: "SELECT url, count(DISTINCT user_id) FROM events GROUP BY 1",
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
    sample.run("""INSERT INTO events (at, user_id, url)
                  SELECT at - interval '31 days', user_id, url FROM events WHERE at < '2025-01-03'
                  UNION ALL SELECT '2025-01-05', generate_series(1, 30000), NULL
                  UNION ALL SELECT '2025-01-05', NULL, '/page/1'""")
    rows = answers_of(sample, section, keeps_all=keeps_all)
    exact = dict(sample.rows(EXACT[section]))
    for key, lower, _, upper in rows:
        assert key is not None
        assert lower <= exact.get(key, 0) <= upper, key
        assert (lower == upper) == keeps_all


def test_the_top_of_many_equal_pages_is_still_within_its_bounds(db):
    db.run("""CREATE TABLE events AS
              SELECT timestamp '2025-01-01' AS at, user_id, '/page/' || page AS url
              FROM generate_series(1, 1000) page, generate_series(1, 200) user_id""")
    for _, lower, estimate, upper in answers_of(db, PAGES, keeps_all=False)[:3]:
        assert lower <= 200 < 300 < estimate <= upper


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
