"""The SQL that dashboard tools write gets the batched scan and the index, and is near the exact."""

import psycopg
import pytest
from database import Database
from indexed import IndexSession, make_events, make_index
from percentiles import ON, check_near

P95 = "percentile_cont(0.95) WITHIN GROUP (ORDER BY ms)"
DAYS = "at >= '2025-10-24T00:00:00Z' AND at < '2025-10-28T00:00:00Z'"
# An index can answer each of these.
PANELS = {
    "Metabase by day": """
        -- Metabase:: userID: 1 queryType: MBQL
        SELECT CAST("public"."events"."at" AS date) AS "at",
          PERCENTILE_CONT(0.95) within group (order by "public"."events"."ms") AS "percentile",
          count(distinct "public"."events"."user_id") AS "count"
        FROM "public"."events" GROUP BY CAST("public"."events"."at" AS date)
        ORDER BY CAST("public"."events"."at" AS date) ASC""",
    "Metabase on a question": """
        SELECT "source"."country" AS "country", "source"."median" AS "median",
          CAST("source"."p99" AS DOUBLE PRECISION) / NULLIF("source"."median", 0) AS "tail"
        FROM (SELECT "public"."events"."country" AS "country",
            PERCENTILE_CONT(0.5) within group (order by "public"."events"."ms") AS "median",
            PERCENTILE_CONT(0.99) within group (order by "public"."events"."ms") AS "p99"
          FROM "public"."events" GROUP BY "public"."events"."country") AS "source"
        WHERE "source"."median" > 100 ORDER BY "source"."country" ASC LIMIT 2000""",
    "Grafana by time": f"""
        SELECT floor(extract(epoch from at)/86400)*86400 AS "time", country AS metric,
          percentile_disc(0.5) WITHIN GROUP (ORDER BY ms) AS p50, {P95} AS p95
        FROM events WHERE at BETWEEN '2025-10-24T00:00:00Z' AND '2025-10-28T00:00:00Z'
        GROUP BY 1, 2 ORDER BY 1, 2""",
    "Grafana with an array": f"""
        SELECT day AS "time", p[1] AS p50, round(p[2]::numeric / 1000, 3) AS p99
        FROM (SELECT date_trunc('day', at) AS day,
            percentile_cont(ARRAY[0.5, 0.99]) WITHIN GROUP (ORDER BY ms) AS p
          FROM events WHERE {DAYS} GROUP BY 1) days ORDER BY 1""",
    "Superset table": f"""
        SELECT country AS country, {P95} AS "p95", COUNT(*) AS count FROM public.events
        WHERE at >= TO_TIMESTAMP('2025-10-24 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US')
          AND country IN ('de', 'fr')
        GROUP BY country HAVING ({P95} > 100) ORDER BY count DESC, "p95" DESC LIMIT 1000""",
}
SERIES_LIMIT = f"""
    SELECT DATE_TRUNC('day', at) AS at, country AS country, {P95} AS "p95" FROM public.events
    JOIN (SELECT country AS country__, {P95} AS mme_inner__ FROM public.events WHERE {DAYS}
          GROUP BY country ORDER BY mme_inner__ DESC LIMIT 5) AS series_limit ON country = country__
    WHERE at >= TO_TIMESTAMP('2025-10-24 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US')
    GROUP BY DATE_TRUNC('day', at), country ORDER BY 1, 2 LIMIT 10000"""
DJANGO = """
    SELECT DATE_TRUNC(%s, "events"."at" AT TIME ZONE %s) AS "day",
      COALESCE(PERCENTILE_CONT(%s) WITHIN GROUP (ORDER BY "events"."ms")
        FILTER (WHERE "events"."country" = %s), %s) AS "p95", COUNT("events"."ms") AS "requests"
    FROM "events" GROUP BY 1 ORDER BY 1 ASC LIMIT 21"""
PARAMETERS = ["day", "UTC", 0.95, "de", 0.0]


@pytest.fixture(scope="module")
def db(cluster):
    database = Database(cluster)
    make_events(database)
    make_index(database)
    return database


@pytest.fixture
def session(db):
    session = IndexSession(db)
    session.run(f"{ON}; SET sketch.approximate_count_distinct = on")
    with session.connection:
        yield session


@pytest.mark.parametrize("panel", PANELS)
def test_a_panel_is_answered_by_the_index_or_else_in_batches(db, session, panel):
    check_near(db, session, PANELS[panel])
    assert session.share_summarized > 0.5
    session.run("SET sketch.enable_index_scan = off")
    check_near(db, session, PANELS[panel])
    assert session.scans


def test_superset_limits_its_series_by_an_estimate(db, session):
    check_near(db, session, SERIES_LIMIT)
    assert session.share_summarized > 0.5


def test_django_binds_its_parameters_on_either_side(db, session):
    check_near(db, session, psycopg.ClientCursor(db.connection).mogrify(DJANGO, PARAMETERS))
    assert session.share_summarized > 0.5
    for plan in ["custom", "generic"]:
        session.connection.prepare_threshold = 0
        session.run(f"SET plan_cache_mode = force_{plan}_plan")
        check_near(db, session, DJANGO, PARAMETERS)
        assert session.scans or session.share_summarized
