"""What each way of keeping a rollup costs its writers."""

import time
from collections.abc import Callable

from report import Row, Section, duration, ratio_row
from rows_index import BY_COUNTRY, INDEXED, table_of, views
from timing import Query, Ratio, race
from workload import Workload

UPKEEP = {
    "none": "SELECT",
    "sketch": f"CREATE INDEX ON written USING sketch ({BY_COUNTRY})",
    "a btree on `at`": "CREATE INDEX ON written (at)",
}
# These are as in docs/rollups.md.
PERIODS = """SELECT date_bin('15 minutes', at, '2000-01-01 00:00Z') AS period, country,
    count(*) AS hits, hll_add_agg(user_id) AS users, topk_add_agg(url) AS pages,
    quantiles_add_agg(ms) AS latencies FROM {} GROUP BY 1, 2"""
UPSERT = f"""INSERT INTO totals AS t {PERIODS} ORDER BY 1, 2
    ON CONFLICT (period, (ARRAY[country])) DO UPDATE
    SET hits = t.hits + excluded.hits, users = t.users || excluded.users,
      pages = t.pages || excluded.pages, latencies = t.latencies || excluded.latencies"""


def writes(workload: Workload) -> Section:
    database = workload.server.ours
    copied, inserted = workload.scaled(1_000_000), workload.scaled(10_000, 100)
    with database.connection.cursor().copy(
        f"COPY ({views(workload.rows, end=copied)}) TO STDOUT"
    ) as source:
        text = b"".join(source)

    def copy() -> None:
        with database.connection.cursor().copy("COPY written FROM STDIN") as stream:
            stream.write(text)

    def insert() -> None:
        database.run(f"""DO $$ DECLARE r written; BEGIN
            FOR r IN {views(workload.rows, end=inserted)} LOOP
              INSERT INTO written VALUES (r.*); COMMIT;
            END LOOP; END $$""")

    def seconds(upkeep: str, write: Callable[[], None]) -> float:
        database.run(f"""DROP TABLE IF EXISTS written;
            CREATE TABLE written WITH (autovacuum_enabled = off)
            AS {views(workload.rows, end=1000)}""")
        database.run(upkeep)
        database.run("VACUUM written")
        start = time.perf_counter()
        write()
        return time.perf_counter() - start

    def row(work: str, write: Callable[[], None]) -> Row:
        turns = [
            [seconds(each, write) for each in UPKEEP.values()] for _ in range(workload.repeats)
        ]
        none, ours, *others = [min(times) for times in zip(*turns, strict=True)]
        beside = {
            name: Ratio(each, none) for name, each in zip(list(UPKEEP)[2:], others, strict=True)
        }
        return ratio_row(work, Ratio(ours, none), 1.15, beside)

    rows = [row(f"COPY of {copied:,} rows", copy), row(f"{inserted:,} single inserts", insert)]
    database.run("DROP TABLE written")
    return Section(
        "Writing to a table with a sketch index",
        """Time over that with no index. The index has `country` as a key. Each single insert is a
        transaction within one procedure, and the server does not wait for the disk.""",
        rows,
    )


def upserts(workload: Workload) -> Section:
    database, day = workload.server.ours, workload.rows // 30

    def row(batch: int, rows: int) -> Row:
        def in_batches(statement: str) -> Query:
            source = f"(SELECT * FROM a_day WHERE id BETWEEN n AND n + {batch - 1}) batch"
            return Query(
                database,
                f"""DO $$ BEGIN TRUNCATE written, totals; FOR n IN 1..{rows} BY {batch} LOOP
                      {statement.format(source)}; COMMIT;
                    END LOOP; END $$""",
                INDEXED,
            )

        both = [in_batches(UPSERT), in_batches("INSERT INTO written SELECT * FROM {}")]
        ratio = Ratio(*race(both, workload.slow_repeats))
        figure = f"{ratio.value:.1f}× ({duration(ratio.seconds * batch / rows)} a batch)"
        return Row(f"the upsert, in batches of {batch:,}", figure)

    numbered = f"SELECT row_number() OVER () AS id, * FROM ({views(workload.rows, end=day)}) views"
    with table_of(database, "a_day", numbered) as table:
        database.run(f"""CREATE INDEX ON {table} (id); CREATE TABLE written (LIKE {table});
            CREATE TABLE totals AS {PERIODS.format(table)} WITH NO DATA;
            CREATE UNIQUE INDEX ON totals (period, (ARRAY[country]))""")
        rows = [row(10_000, day), row(1000, day), row(1, day // 30)]
        database.run(f"""DROP TABLE written; CREATE TABLE history (LIKE totals);
            CREATE INDEX ON {table} USING sketch ({BY_COUNTRY}) WITH (grain = '15 minutes')""")
        seal = Query(database, f"INSERT INTO history {PERIODS.format(table)}", INDEXED)
        (seconds,) = race([seal], workload.repeats)
        rows.append(
            Row(f"storing the sketches of a day's {day:,} rows, as a seal does", duration(seconds))
        )
        database.run("DROP TABLE history, totals")
    return Section(
        "Sealing and upserting",
        """The events are those of the index, by quarter of an hour and country. An upsert's time is
        over that of inserting the same batches into a table with no index.""",
        rows,
    )
