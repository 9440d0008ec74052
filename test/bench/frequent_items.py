"""Each top-k summary's SQL, and its accuracy once stored shards are merged."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from database import DATASKETCHES, SKETCH, TOPN, Database, Server
from workload import URL, series

TOP = 100
SHARD_ROWS = 10_000


@dataclass(frozen=True)
class Summary:
    """The templates take `size`, in the extension's own unit, and x, a merged sketch."""

    title: str
    extension: str
    size: int
    build_template: str
    union_template: str
    top_template: str

    @property
    def build(self) -> str:
        return self.build_template.format(size=self.size, top=TOP)

    @property
    def union(self) -> str:
        return self.union_template.format(size=self.size)

    @property
    def settings(self) -> Mapping[str, str]:
        return {"topn.number_of_counters": str(self.size)} if self.extension == TOPN else {}

    def top(self, sketch: str) -> str:
        """A query for the best items and their counts."""
        return self.top_template.format(x=sketch, top=TOP)

    def sized(self, size: int) -> "Summary":
        return replace(self, size=size)


# Ours and topn at their defaults, and DataSketches at the nearest number of entries.
OURS = Summary(
    "sketch",
    SKETCH,
    10 * TOP,
    "topk_add_agg(url, {top}, {size})",
    "topk_union_agg(sketch)",
    "SELECT item, estimate FROM topk_items({x}, {top})",
)
CITUS_TOPN = Summary(
    "topn",
    TOPN,
    1000,
    "topn_add_agg(url)",
    "topn_union_agg(sketch)",
    "SELECT item, frequency FROM topn({x}, {top})",
)
FREQUENT_STRINGS = Summary(
    "DataSketches",
    DATASKETCHES,
    11,
    "frequent_strings_sketch_build({size}, url)",
    "frequent_strings_sketch_merge({size}, sketch)",
    """SELECT str, estimate FROM frequent_strings_sketch_result_no_false_negatives({x}, 0)
       ORDER BY estimate DESC, str LIMIT {top}""",
)


def summaries(server: Server) -> dict[Summary, Database]:
    """Ours first, then the peers that take part."""
    return {
        summary: server.databases[summary.extension]
        for summary in (OURS, CITUS_TOPN, FREQUENT_STRINGS)
        if summary.extension in server.databases
    }


@dataclass(frozen=True)
class Rollup:
    table: str
    disk_bytes: float
    recall: int
    worst_error: float


def rollup(database: Database, summary: Summary, shards: int) -> Rollup:
    """Stores a sketch for each shard, merges them, and compares the top with the exact one."""
    urls = f"ARRAY(SELECT {URL} FROM {series(SHARD_ROWS)} WHERE shard IS NOT NULL)"
    # An array for each shard needs no sort, and the reference to shard draws each one afresh.
    visits = database.table(
        "visits", f"SELECT {urls} AS urls FROM generate_series(1, {shards}) shard"
    )
    with database.settings({"work_mem": "256MB", **summary.settings}):
        exact_table = database.table(
            f"exact_top_{shards}",
            f"""SELECT url, count(*) FROM {visits}, unnest(urls) url
                GROUP BY url ORDER BY count(*) DESC, url LIMIT {TOP}""",
        )
        table = database.table(
            f"built.shards_{shards}_{summary.size}",
            f"SELECT (SELECT {summary.build} FROM unnest(urls) url) AS sketch FROM {visits}",
        )
        found = database.rows(summary.top(f"(SELECT {summary.union} FROM {table})"))
    exact = {row[0]: row[1] for row in database.rows(f"SELECT * FROM {exact_table}")}
    errors = [abs(count / exact[url] - 1) for url, count in found if url in exact]
    disk_bytes = database.value(f"SELECT avg(pg_column_size(sketch))::float8 FROM {table}")
    return Rollup(table, disk_bytes, len(errors), max(errors))
