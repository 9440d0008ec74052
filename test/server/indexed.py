"""A table with a sketch index, and a session that compares queries with the index and without."""

from plans import Session

ROWS = 40_000
START = "timestamptz '2025-10-24 00:00+00'"
COLUMNS = "id int, at timestamptz, country text, user_id bigint, url text, ms int, price numeric"
KEPT = "at, country, user_id hll_ops, url topk_ops, ms quantiles_ops, ms sum_ops, price sum_ops"
EVERYTHING = """count(*), count(user_id), hll_add_agg(user_id), quantiles_add_agg(ms),
    topk_list(topk_add_agg(url, 3)), sum(ms), min(ms), avg(price)::text, max(at)"""
WHOLE = f"SELECT {EVERYTHING} FROM events"
BY_DAY = f"SELECT at::date, country, {EVERYTHING} FROM events GROUP BY 1, 2"
# Small tables are quick to read, so this makes the planner take any index that saves a page.
FAVOUR_INDEX = "SET seq_page_cost = 1000; SET random_page_cost = 4000"


def rows(first, last):
    """Ten seconds apart, across the end of Europe's summer time. One in a hundred is late."""
    return f"""SELECT i AS id,
          {START} + (i * 10 - CASE WHEN i % 100 = 0 THEN i * 7 % 90000 ELSE 0 END)
            * interval '1 second' AS at,
          (ARRAY['de', 'de', 'fr', NULL])[1 + i % 4] AS country,
          nullif(abs(hashint4(i)) % 9000, 7)::bigint AS user_id,
          'page/' || floor(100 ^ (abs(hashint4(-i)) / 2 ^ 31)) AS url,
          abs(hashint4(i + 1)) % 3000 AS ms, nullif(i % 50, 3) / 4.0 AS price
        FROM generate_series({first}, {last}) i"""


def insert(first, last, table="events"):
    return f"INSERT INTO {table} (id, at, country, user_id, url, ms, price) {rows(first, last)}"


def make_events(database, kind="", count=ROWS, storage=""):
    database.run(f"CREATE {kind} TABLE events ({COLUMNS}) WITH (autovacuum_enabled = off{storage})")
    database.run(insert(1, count))
    database.run("VACUUM ANALYZE events")


def make_index(database, kept=KEPT, options="pages_per_range = 16", predicate=""):
    database.run(
        f"CREATE INDEX rollup ON events USING sketch ({kept}) WITH ({options}) {predicate}"
    )


def coverage(database, index="rollup"):
    return database.value(f"SELECT coverage FROM sketch_index_info('{index}')")


class IndexSession(Session):
    def __init__(self, database, setup=FAVOUR_INDEX):
        super().__init__(database, setup)

    def pages(self, way):
        """How many pages the last statement's index scans had "Summarized", or "Read"."""
        scans = [] if self.fell_back else self.ran("SketchIndexScan")
        return sum(scan[f"Pages {way}"] for scan in scans)

    @property
    def share_summarized(self):
        return self.pages("Summarized") / max(self.pages("Summarized") + self.pages("Read"), 1)

    def agree(self, sql, *, at_least=0.01, before=""):
        """Asserts the ordinary plan's outcome, with summaries for at least this share of pages."""
        self.run(
            f"SET sketch.enable_index_scan = off; SET sketch.enable_batch_scan = off; {before}"
        )
        self.nodes = []
        ordinary = self.outcome(sql)
        assert not self.ran("SketchIndexScan")
        self.run(f"RESET sketch.enable_index_scan; RESET sketch.enable_batch_scan; {before}")
        self.nodes = []
        indexed = self.outcome(sql)
        assert indexed == ordinary, (sql, [row for row in indexed if row not in ordinary][:2])
        assert self.share_summarized >= at_least, (self.share_summarized, sql)
        return ordinary

    def agree_without_index(self, sql):
        outcome = self.agree(sql, at_least=0)
        assert self.share_summarized == 0, sql
        return outcome
