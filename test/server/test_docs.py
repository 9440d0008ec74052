"""The manual says what the extension does."""

import re

import manual
import pytest
from database import CHECKOUT
from sketch_types import TYPES

# These need other servers or extensions, and are run by the tests of their subjects.
SECTIONS_RUN_ELSEWHERE = {"docs/distributed.md": {"postgres_fdw", "Citus"}}
# All but those that only implement a type, cast, operator or aggregate.
PUBLIC_FUNCTIONS = """
    SELECT proname::text, coalesce(proargnames, '{}') FROM pg_proc p
    JOIN pg_depend d ON (classid, objid, deptype) = ('pg_proc'::regclass, p.oid, 'e')
    WHERE obj_description(p.oid, 'pg_proc')
      !~ '^(I/O|(moving )?aggregate|implementation of|[a-z]+ support|validate|take a number)'
      AND prorettype NOT IN ('void'::regtype, 'index_am_handler'::regtype)
"""


def examples_run_here(page):
    elsewhere = SECTIONS_RUN_ELSEWHERE.get(page, ())
    return [e for e in manual.examples(page) if e.language != "sh" and e.section not in elsewhere]


@pytest.mark.parametrize("page", filter(examples_run_here, manual.PAGES))
def test_examples_print_what_the_page_shows(sample, page):
    sample.run(f"ALTER DATABASE {sample.name} SET client_min_messages = warning")
    for example in examples_run_here(page):
        example.check(sample)


def test_de_duplicating_keeps_rows_with_no_key(sample):
    sample.run("INSERT INTO events (at) VALUES ('2025-01-01 10:00'), ('2025-01-01 11:00')")
    (recipe,) = manual.examples("docs/recipes.md", "De-duplicating a stream")
    recipe.run(sample)
    assert sample.value("SELECT count(*) FROM first_views WHERE user_id IS NULL") == 2


def test_the_error_budget_and_the_drift_are_those_of_exact_sql(sample):
    (budget,) = manual.examples("docs/recipes.md", "An SLO and its error budget")
    (drift,) = manual.examples("docs/recipes.md", "An alert on drift")
    *setup, report, _ = budget.code.split(";")
    sample.run(";".join(setup))
    for day, in_time, at_least, at_most in sample.rows(report):
        today, month = sample.row(f"""
            SELECT avg((took <= '0.5 s')::int) FILTER (WHERE at::date = '{day}'),
                   avg((took > '0.5 s')::int)
            FROM requests WHERE '{day}' - at::date BETWEEN 0 AND 29""")
        assert abs(in_time - 100 * today) < 0.1
        assert at_least <= 10_000 * month <= at_most
    exact = sample.rows("""
        SELECT day, max(abs(lead))::float8 FROM latencies, LATERAL (
          SELECT count(*) FILTER (WHERE is_today) OVER below / sum(is_today::int) OVER ()::numeric
            - count(*) FILTER (WHERE NOT is_today) OVER below
              / nullif(sum((NOT is_today)::int) OVER (), 0)::numeric AS lead
          FROM (SELECT took, at >= day AS is_today FROM requests
                WHERE at >= day - 7 AND at < day + 1) week
          WINDOW below AS (ORDER BY took)) leads
        WHERE day >= '2025-02-01' GROUP BY day""")
    drifted = {
        day: pytest.approx(distance, abs=0.002) for day, distance in exact if distance > 0.04
    }
    assert {day: float(distance) for day, distance in sample.rows(drift.code)} == drifted != {}


def reference_lines():
    lines = manual.read("docs/reference.md").splitlines()
    return [re.sub(r"\bT_", f"{kind}_", line) for line in lines for kind in TYPES]


def test_the_reference_has_every_function_with_its_arguments_and_columns(db):
    functions = db.rows(PUBLIC_FUNCTIONS)
    assert len(functions) > 80
    lines = reference_lines()
    for name, arguments in functions:
        described = " ".join(line for line in lines if f"`{name}(" in line)
        assert described, f"{name} is missing"
        assert set(arguments) - {""} <= set(re.findall(r"\w+", described)), name


def test_the_reference_has_no_other_function(db):
    named = re.findall(rf"`((?:{'|'.join(TYPES)})_\w+)\(", "\n".join(reference_lines()))
    assert set(named) <= set(db.column("SELECT proname::text FROM pg_proc"))


@pytest.mark.parametrize("page", manual.PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", manual.read(page)):
        target = (CHECKOUT / page).parent / file if file else CHECKOUT / page
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
        anchors = {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
        assert not anchor or anchor in anchors, f"{file}#{anchor}"
