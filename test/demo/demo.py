"""make demo: questions about page views, answered with sketches and exactly, and a dashboard."""

import time
from dataclasses import dataclass
from textwrap import dedent, indent
from typing import Any

import psycopg

EVENT_COUNT = 3_000_000

# New users keep arriving for three months, and a few pages get most of the views.
LOAD = f"""
    SELECT setseed(0.5);
    CREATE UNLOGGED TABLE events AS
    SELECT timestamp '2025-01-01' + i * interval '90 days' / {EVENT_COUNT} AS at,
           floor(random() ^ 2 * (300000 + i / 4))::bigint AS user_id,
           '/page/' || floor(exp(random() * ln(1e6::float8))) AS url,
           round(40 * exp(3 * (random() + random() + random() - 1.5)))::int AS ms
    FROM generate_series(0, {EVENT_COUNT} - 1) i"""


@dataclass(frozen=True)
class Question:
    """Both queries give rows of a label and a count, or else a single count."""

    title: str
    query: str
    exact_query: str
    baseline_query: str = ""
    table: str = ""
    table_query: str = ""


QUESTIONS = [
    Question(
        "How many different users are there?",
        query="SELECT hll_count(user_id) FROM events",
        exact_query="SELECT count(DISTINCT user_id) FROM events",
        baseline_query="SELECT count(user_id) FROM events",
    ),
    Question(
        "How many in each month? Store one row a day, then merge the days.",
        table="daily",
        table_query="""
            SELECT at::date AS day, hll_add_agg(user_id) AS users, topk_add_agg(url) AS pages,
                   quantiles_add_agg(ms) AS latencies
            FROM events GROUP BY 1""",
        query="SELECT to_char(day, 'YYYY-MM'), hll_count(users) FROM daily GROUP BY 1 ORDER BY 1",
        exact_query="""
            SELECT to_char(month, 'YYYY-MM'), count(DISTINCT user_id)
            FROM (SELECT date_trunc('month', at) AS month, user_id FROM events) e GROUP BY month""",
    ),
    Question(
        "Which pages are viewed most? The same daily rows know.",
        query="SELECT item, estimate FROM topk_items((SELECT topk_union_agg(pages) FROM daily), 5)",
        exact_query="SELECT url, count(*) FROM events GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
    ),
    Question(
        "How many milliseconds do the slow ones take? The daily rows know that too.",
        query="""
            SELECT 'p' || p, quantiles_at(quantiles_union_agg(latencies), p / 100.0)
            FROM daily, unnest(ARRAY[50, 95, 99]) p GROUP BY p ORDER BY p""",
        exact_query="""
            SELECT unnest('{p50,p95,p99}'::text[]),
                   unnest(percentile_disc('{0.5,0.95,0.99}'::float8[]) WITHIN GROUP (ORDER BY ms))
            FROM events""",
    ),
    Question(
        "How many views in March came from new users? A filter remembers the old ones.",
        table="seen",
        table_query="""
            SELECT bloom_add_agg(user_id) AS users FROM events WHERE at < '2025-03-01'""",
        query="""
            SELECT count(*) FROM events, seen
            WHERE at >= '2025-03-01' AND NOT bloom_contains(seen.users, user_id)""",
        exact_query="""
            SELECT count(*) FROM events e WHERE at >= '2025-03-01'
            AND NOT EXISTS (SELECT FROM events WHERE at < '2025-03-01' AND user_id = e.user_id)""",
    ),
]

INDEX = "CREATE INDEX rollup ON events USING sketch (at, user_id hll_ops, ms quantiles_ops)"
DASHBOARD = """
    SELECT to_char(at, 'YYYY-MM'), count(*), hll_count(user_id),
           quantiles_at(quantiles_add_agg(ms), 0.95)
    FROM events WHERE at >= '2025-01-10 09:30' GROUP BY 1 ORDER BY 1"""


class Demo:
    def __init__(self, connection: "psycopg.Connection[Any]") -> None:
        self.connection = connection

    def execute(self, sql: str) -> tuple["psycopg.Cursor[Any]", str]:
        start = time.perf_counter()
        cursor = self.connection.execute(sql)
        return cursor, f"{(time.perf_counter() - start) * 1000:,.1f} ms"

    def counts(self, query: str) -> tuple[dict[str, int], str]:
        cursor, duration = self.execute(query)
        return {"".join(label): round(count) for *label, count in cursor}, duration

    def size(self, table: str) -> str:
        query = "SELECT pg_size_pretty(pg_total_relation_size(%s))"
        return str(next(iter(self.connection.execute(query, [table])))[0])

    def load(self) -> None:
        print(
            f"\nLoading {EVENT_COUNT:,} rows into events (at, user_id, url, ms): ",
            end="",
            flush=True,
        )
        self.execute("CREATE EXTENSION sketch")
        self.execute(LOAD)
        self.execute("VACUUM ANALYZE events")
        # Enough for the exact queries to stay in memory.
        self.execute("SET work_mem = '256MB'; SET jit = off")
        print(self.size("events"))

    def answer(self, number: int, question: Question) -> None:
        print(f"\n{number}. {question.title}\n")
        if question.table:
            create = f"CREATE TABLE {question.table} AS\n{tidy(question.table_query)}"
            show(create)
            _, duration = self.execute(create)
            print(f"   -- {self.size(question.table)}, built in {duration}", end="")
            self.execute("SET sketch.enable_batch_scan = off")
            _, duration = self.execute(
                f"CREATE TEMP TABLE {question.table}_again AS {question.table_query}"
            )
            self.execute("RESET sketch.enable_batch_scan")
            print(f"; {duration} without the batched scan\n")

        show(question.query)
        estimates, duration = self.counts(question.query)
        exact, exact_duration = self.counts(question.exact_query)
        print()
        show_row("", "sketch", "exact", "error")
        for label, count in estimates.items():
            show_row(label, f"{count:,}", f"{exact[label]:,}", f"{count / exact[label] - 1:+.2%}")
        show_row("time", duration, exact_duration)
        if question.baseline_query:
            _, duration = self.execute(question.baseline_query)
            print(f"\n   -- {question.baseline_query} takes {duration}.")

    def dashboard(self, number: int) -> None:
        print(
            f"\n{number}. Can a dashboard ask the raw rows? An index keeps the sketches for it.\n"
        )
        before, slow = self.execute(DASHBOARD)
        show(INDEX)
        _, duration = self.execute(INDEX)
        print(f"   -- {self.size('rollup')}, built in {duration}\n")
        show(DASHBOARD)
        after, quick = self.execute(DASHBOARD)
        rows = after.fetchall()
        print()
        show_row("", "views", "users", "p95")
        for month, *numbers in rows:
            show_row(month, *(f"{number:,.0f}" for number in numbers))
        answer = "the same" if rows == before.fetchall() else "another"
        print(f"\n   -- It takes {quick}. Without the index, {answer} answer takes {slow}.")


def tidy(sql: str) -> str:
    return dedent(sql).strip()


def show(sql: str) -> None:
    print(indent(f"{tidy(sql)};", "   "), flush=True)


def show_row(label: str, *cells: str) -> None:
    print(f"   {label:<8}", *(f"{cell:>12}" for cell in cells), flush=True)


def main() -> None:
    with psycopg.connect(autocommit=True) as connection:
        demo = Demo(connection)
        demo.load()
        for number, question in enumerate(QUESTIONS, start=1):
            demo.answer(number, question)
        demo.dashboard(len(QUESTIONS) + 1)
    print('\n"make psql" opens a prompt on a server like this one.')


if __name__ == "__main__":
    main()
