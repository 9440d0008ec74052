"""The sketch index: what it gains, and what it costs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from database import Database, progress
from report import Row, Section, at_most, duration, gain_row, ratio_row, size
from rows_scan import NODE_ON
from timing import Query, Ratio, race
from workload import URL, Workload, series

MEASURES = "user_id hll_ops, url topk_ops, ms quantiles_ops, bytes sum_ops"
HOURLY, BY_COUNTRY = f"at, {MEASURES}", f"at, country, {MEASURES}"
AGGREGATES = """count(*), pg_column_size(hll_add_agg(user_id, 14)),
    pg_column_size(topk_add_agg(url)), pg_column_size(quantiles_add_agg(ms)),
    sum(bytes), min(bytes), max(bytes)"""
USERS = "SELECT hll_count(user_id) FROM {}"
TENANT = "user_id % 500"
WEEK = "WHERE at >= '2025-01-23 17:23+00' AND at < '2025-01-30 17:23+00'"
DASHBOARD = """SELECT at::date, count(*), hll_count(user_id), topk_list(topk_add_agg(url)),
    quantiles_at(quantiles_add_agg(ms), 0.95) FROM {} GROUP BY 1"""
INDEXED = {**NODE_ON, "TimeZone": "Europe/Berlin"}
BATCHED = {**INDEXED, "sketch.enable_index_scan": "off"}
TABLE = """Events over 30 days in time order, of which 1% are up to two days late. Each has one of a
    million users, one of 20 countries whose shares fall from 23% to 2%, a URL as in the main table,
    a log-normal latency and a size."""


def views(rows: int, first: int = 0, end: int | None = None) -> str:
    return f"""SELECT timestamptz '2025-01-01 00:00+00'
          + (i + {first}) / {rows}::float8 * interval '720 hours'
          - CASE WHEN random() < 0.01 THEN random() * interval '2 days' ELSE '0' END AS at,
          floor(random() * 1e6)::bigint AS user_id,
          exp(4 + 1.7 * (random() + random() + random() + random() - 2))::int AS ms,
          floor(200 * 500 ^ random())::int AS bytes,
          'c' || chr(96 + floor(21 ^ random())::int) AS country, {URL} AS url
        FROM {series((end or rows) - first)}"""


@contextmanager
def table_of(database: Database, name: str, query: str, kind: str = "") -> Iterator[str]:
    """These tables change as they are measured, so none is kept for a later run."""
    progress(f"  making {name}")
    database.run(f"""DROP TABLE IF EXISTS {name}; SELECT setseed(0.5);
                     CREATE {kind} TABLE {name} WITH (autovacuum_enabled = off) AS {query}""")
    database.run(f"VACUUM (FREEZE, ANALYZE) {name}")
    database.run("CHECKPOINT")
    yield name
    database.run(f"DROP TABLE {name}")


def indexed_query(database: Database, sql: str) -> Query:
    with database.settings(INDEXED):
        if "SketchIndexScan" not in database.plan(sql):
            raise RuntimeError(f"the index is not used for {sql}")
    return Query(database, sql, INDEXED)


def building(workload: Workload, table: str, name: str, columns: str, keys: str) -> list[Row]:
    """Leaves the index in place."""
    database = workload.server.ours
    create = f"DROP INDEX IF EXISTS {name}; CREATE INDEX {name} ON {table} USING sketch ({columns})"
    scan = f"SELECT {AGGREGATES} FROM {table} {keys}"
    queries = [Query(database, create), Query(database, scan, {**BATCHED, "work_mem": "1GB"})]
    ratio = Ratio(*race(queries, workload.slow_repeats + 1))
    own, whole = database.row(f"SELECT pg_relation_size('{name}'), pg_relation_size('{table}')")
    which, limit = ("with `country`", 7) if keys else ("without `country`", 2)
    share = 100 * own / whole
    return [
        ratio_row(f"building {which}, over one batched scan {keys}".strip(), ratio, 2, {}),
        Row(f"size {which}", f"{share:.1f}% ({size(own)})", at_most(share, limit, "%")),
    ]


def queries(workload: Workload) -> Section:
    database, rows, repeats = workload.server.ours, workload.rows, workload.repeats
    vacuumed = rows - rows // 100

    def over_count(work: str, condition: str, limit: float) -> Row:
        count = Query(database, f"SELECT count(user_id) FROM {table} {condition}", BATCHED)
        users = indexed_query(database, f"{USERS.format(table)} {condition}")
        ratio = Ratio(*race([users, count], repeats))
        times = f"{duration(ratio.seconds)} / {duration(ratio.baseline_seconds)}"
        return Row(work, f"{ratio.value:.3f}× ({times})", at_most(ratio.value, limit, "×"))

    def gain(work: str, sql: str, least: float | None = None) -> Row:
        both = [Query(database, sql, INDEXED), Query(database, sql, BATCHED)]
        return gain_row(work, Ratio(*race(both, repeats)), least)

    with table_of(database, "views", views(rows, end=vacuumed)) as table:
        database.buffered(table)
        costs = building(workload, table, "hourly", HOURLY, "")
        costs += building(workload, table, "by_country", BY_COUNTRY, "GROUP BY country")
        database.run(f"INSERT INTO {table} {views(rows, vacuumed)}; ANALYZE {table}")
        by_country = f"SELECT country, hll_count(user_id) FROM {table} GROUP BY 1"
        countries = [
            gain("users by 20 countries, with `country` as a key", by_country, 10),
            gain(
                "the same index, by Berlin's days for one country",
                DASHBOARD.format(f"{table} WHERE country = 'cc'"),
            ),
        ]
        database.run("DROP INDEX by_country")
        database.run(
            f"CREATE INDEX by_tenant ON {table} USING sketch (({TENANT}), user_id hll_ops)"
        )
        by_tenant = f"SELECT {TENANT}, hll_count(user_id, 14) FROM {table} GROUP BY 1"
        database.run(f"ANALYZE {table}")
        countries.append(gain("users by 500 tenants, with an index on the tenant", by_tenant))
        database.run("DROP INDEX by_tenant")
        dashboard = DASHBOARD.format(table)
        gains = [
            over_count("`hll_count` of the whole table, over `count(col)`", "", 0.03),
            over_count("the same for a ragged 7 days", WEEK, 0.05),
            gain("by Berlin's days: count, users, top pages and p95", dashboard, 10),
        ]
        database.run(f"""DELETE FROM {table} WHERE ctid IN (
            SELECT ctid FROM {table} TABLESAMPLE BERNOULLI (1) ORDER BY random() LIMIT 100)""")
        deleted = [gain("by Berlin's days, after deleting 100 scattered rows", dashboard)]
        vacuum = Query(database, f"VACUUM {table}").seconds()
        deleted.append(gain(f"the same after a VACUUM, which takes {duration(vacuum)}", dashboard))
    return Section(
        "The sketch index",
        f"""{TABLE} There are {rows:,}, in shared buffers, and the newest 1% are not vacuumed. The
        index is on `({HOURLY})`. A gain is against the batched scan, and a size is over the
        table's.""",
        [*gains, *countries, *deleted, *costs],
    )


def tenfold(workload: Workload) -> Section:
    database = workload.server.ours
    with (
        table_of(database, "few", views(workload.rows), "UNLOGGED") as few,
        table_of(database, "many", views(10 * workload.rows), "UNLOGGED") as many,
    ):
        for table in (few, many):
            database.run(f"CREATE INDEX ON {table} USING sketch ({HOURLY})")
        works = {
            "`hll_count`": USERS,
            "a ragged 7 days": f"{USERS} {WEEK}",
            "by Berlin's days": DASHBOARD,
        }
        rows = []
        for work, sql in works.items():
            both = [indexed_query(database, sql.format(table)) for table in (many, few)]
            rows.append(ratio_row(work, Ratio(*race(both, workload.repeats)), 4, {}))
    return Section(
        "The sketch index, with ten times the rows",
        f"""Time on {10 * workload.rows:,} rows over that on a tenth as many, in the same days and
        all vacuumed.""",
        rows,
    )


def no_gain(workload: Workload) -> Section:
    database, rows = workload.server.ours, workload.scaled(2_000_000)

    def row(work: str, columns: str, sql: str, settings: Mapping[str, str] = INDEXED) -> Row:
        """The baseline is a twin of the table that has no sketch index."""
        database.run(f"CREATE INDEX tried ON indexed USING sketch ({columns})")
        both = [Query(database, sql.format(table), settings) for table in ("indexed", "bare")]
        ratio = Ratio(*race(both, 3 * workload.repeats))
        database.run("DROP INDEX tried")
        return ratio_row(work, ratio, 1.15, {})

    with (
        table_of(database, "indexed", views(workload.rows, end=rows), "UNLOGGED"),
        table_of(database, "bare", "TABLE indexed", "UNLOGGED"),
    ):
        by_key = "SELECT user_id % {0}, hll_count(url) FROM {{}} GROUP BY 1"
        found = [
            row("a key that never repeats", "at, user_id, url hll_ops", "SELECT count(*) FROM {}")
        ]
        for keys in (2500, 500, 100):
            columns = f"at, (user_id % {keys}), url hll_ops"
            by_day = "SELECT at::date, hll_count(url) FROM {} GROUP BY 1"
            found.append(row(f"{keys:,} keys an hour, by day", columns, by_day))
            found.append(row("the same, by key", columns, by_key.format(keys)))
        by_time = f"{USERS} GROUP BY date_trunc"
        india = {**INDEXED, "TimeZone": "Asia/Kolkata", "max_parallel_workers_per_gather": "1"}
        found += [
            row("by minute", HOURLY, f"{by_time}('minute', at)"),
            row(
                "by India's hours, with a parallel worker", HOURLY, f"{by_time}('hour', at)", india
            ),
        ]
        database.run("CREATE INDEX ON indexed (at); CREATE INDEX ON bare (at)")
        for length in ("1 second", "20 minutes", "3 hours"):
            start = "timestamptz '2025-01-01 02:50+00'"
            brief = f"{USERS} WHERE at BETWEEN {start} AND {start} + interval '{length}'"
            found.append(row(f"{length}, which a btree finds", BY_COUNTRY, brief))
    return Section(
        "Where the sketch index can't gain",
        f"Time with the index, over that without it, on {rows:,} of the same events.",
        found,
    )
