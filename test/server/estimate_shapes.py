"""A seeded generator of queries that show an aggregate, test it, or are guarded by it."""

from dataclasses import dataclass

from shapes import Shapes

# Each k has too many values for an exact sketch, and its median is at the top of a bucket.
READINGS = """
    CREATE TABLE readings AS
      SELECT k, CASE WHEN i <= 1100 THEN i WHEN i < 2500 THEN 4223 ELSE 9000 END AS v
      FROM generate_series(0, 4) k, generate_series(1, 2500) i;
    CREATE TABLE parted_readings (LIKE readings) PARTITION BY LIST (k);
    CREATE TABLE low_readings PARTITION OF parted_readings FOR VALUES IN (0, 1);
    CREATE TABLE high_readings PARTITION OF parted_readings DEFAULT;
    INSERT INTO parted_readings TABLE readings; ANALYZE"""


@dataclass(frozen=True)
class Aggregate:
    """Every call has one exact value for each k, and no estimate is above it. {} is a FILTER."""

    tables: list[str]
    calls: list[str]
    exact: int
    stand_in: str


AGGREGATES = {
    "count_distinct": Aggregate(
        ["facts", "parts"],
        [f"count(DISTINCT {item}){{}}" for item in ["at", "at::text", "(k, at)"]],
        420,
        "hll_count(",
    ),
    "percentiles": Aggregate(
        ["readings", "parted_readings"],
        [
            "percentile_cont(0.5) WITHIN GROUP (ORDER BY v){}",
            "percentile_disc(0.5) WITHIN GROUP (ORDER BY v::bigint DESC){}",
            "percentile_disc((SELECT 0.5)) WITHIN GROUP (ORDER BY v::numeric(6, 1)){}",
            "(percentile_disc(ARRAY[0, 0.5]) WITHIN GROUP (ORDER BY v::amount){})[2]",
        ],
        4223,
        "quantiles_add_agg(",
    ),
}


class EstimateShapes(Shapes):
    """Passes an aggregate up through queries of many shapes, as n, beside a number k."""

    def __init__(self, seed, aggregate):
        super().__init__(seed, None)
        # A query of a foreign table stays exact.
        self.reads_foreign_tables = False
        self.aggregate = aggregate

    def aggregated(self):
        table = self.random.choice(self.aggregate.tables)
        call = self.random.choice(self.aggregate.calls)
        return self.random.choice(
            [
                f"SELECT k, {call.format('')} AS n FROM {table} GROUP BY k",
                f"SELECT k, (SELECT {call.format('')}) AS n FROM {table} GROUP BY k",
                f"SELECT 1 AS k, {call.format(' FILTER (WHERE k = 1)')} AS n FROM {table}",
                f"""SELECT id AS k, (SELECT {call.format("")} FROM {table} WHERE k = id) AS n
                    FROM sets WHERE id < 5""",
            ]
        )

    def passed_up(self, depth):
        if depth == 0:
            return self.aggregated()
        inner, r = self.passed_up(depth - 1), self.name()
        join = self.random.choice(["JOIN", "LEFT JOIN", "FULL JOIN"])
        how = self.random.choice(["", "MATERIALIZED", "NOT MATERIALIZED"])
        return self.random.choice(
            [
                f"SELECT k, n FROM (SELECT n, 0 AS z, k FROM ({inner}) a OFFSET 0) b",
                f"SELECT k, coalesce(n, 0)::numeric AS n FROM ({inner}) a",
                f"SELECT k, CASE k WHEN 9 THEN 0 ELSE n END AS n FROM ({inner}) a",
                f"SELECT j.k, j.n FROM ((SELECT 1 AS k) a {join} ({inner}) b USING (k)) j",
                f"SELECT k, m AS n FROM ({inner}) a, LATERAL (SELECT (SELECT n) AS m) b",
                f"SELECT k, m AS n FROM ({inner}) a, LATERAL (VALUES (n), (NULL)) b (m)",
                f"SELECT k, max(n) AS n FROM ({inner}) a GROUP BY ROLLUP (k)",
                f"SELECT k, n FROM ({inner}) a GROUP BY n, k",
                f"SELECT k, max(n) OVER (PARTITION BY k) AS n FROM ({inner}) a",
                f"SELECT 7 AS k, 0 AS n UNION ALL ({inner})",
                f"({inner}) UNION SELECT 7, 0 ORDER BY 2",
                f"WITH {r} AS {how} ({inner}) SELECT k, n FROM (TABLE {r} UNION ALL TABLE {r}) a",
                f"""WITH RECURSIVE {r} AS (({inner})
                    UNION ALL SELECT k + 10, n FROM {r} WHERE k < 5) TABLE {r}""",
            ]
        )

    def shown_tested_and_guarding(self):
        source = f"FROM ({self.passed_up(self.random.randrange(5))}) top"
        tests = ["n = {}", "NOT n <> {}", "n IN (SELECT {})", "n - {} = 0", "n >= {} + 0 * k"]
        tests.append("NOT n NOT BETWEEN {0} AND {0}")
        # None of these is immutable, or the planner would work it out where k is a constant.
        failing = self.random.choice(
            ["(k || user)::int", "current_setting('x' || k)", "(SELECT id FROM sets)"]
        )
        return (
            f"SELECT n {source}",
            f"SELECT k, n {source} WHERE {self.random.choice(tests).format(self.aggregate.exact)}",
            f"SELECT {failing} {source} WHERE n > 0 AND n < {self.aggregate.exact}",
        )
