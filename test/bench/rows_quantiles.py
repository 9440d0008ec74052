"""quantiles, beside percentile_disc and t-digest."""

from typing import TypeVar

from database import SKETCH, TDIGEST, Server
from report import Row, Section, Target, at_most, duration, ratio_row
from rows_scan import BUFFERED_ROWS, NODE_ON
from timing import EXACT_SETTINGS, Query, race, ratios, scan
from workload import Workload, series

Figure = TypeVar("Figure")

NORMAL = "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())"
LATENCY = f"20 * exp(1.5 * {NORMAL})"
SHAPES = {
    "uniform": "1000 * random()",
    "two-humped": f"CASE WHEN random() < 0.7 THEN 10 ELSE 500 END * exp(0.2 * {NORMAL})",
    "heavy-tailed": "1 / (1 - random())",
    "sorted": "i / 7.0",
    "constant": "0.1",
    "integer": f"ceil({LATENCY})",
}
FRACTIONS = [0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.995, 0.999]
WANTED = f"ARRAY{FRACTIONS}::float8[]"
# For each extension: how to build a sketch of v, and how to merge s and read it.
CALLS = {
    SKETCH: ("quantiles_add_agg(v)", f"quantiles_at(quantiles_union_agg(s), {WANTED})"),
    TDIGEST: ("tdigest(v, 100)", f"tdigest_percentile(s, {WANTED})"),
}
VALUES_IN_A_PART = 5000
SPANS = [(0.0, 1.0), (0.01, 0.99), (0.1, 0.9), (0.25, 0.75), (0.0, 0.5), (0.95, 1.0)]


class Parts:
    """Stored sketches of one shape of data, in one extension's database."""

    def __init__(self, server: Server, extension: str, name: str, value: str, count: int) -> None:
        self.database = server.databases[extension]
        self.build, read = CALLS[extension]
        name = name.replace("-", "_")
        self.values = self.database.table(
            f"{name}_values",
            f"""SELECT i / {VALUES_IN_A_PART} AS part, ({value})::float8 AS v
                FROM {series(count * VALUES_IN_A_PART)}""",
        )
        self.table = self.database.table(
            f"built.{name}_parts", f"SELECT {self.build} AS s FROM {self.values} GROUP BY part"
        )
        self.merge = Query(self.database, f"SELECT {read} FROM {self.table}")

    def errors(self) -> list[float]:
        with self.database.settings(EXACT_SETTINGS):
            exact = self.database.value(
                f"SELECT percentile_disc({WANTED}) WITHIN GROUP (ORDER BY v) FROM {self.values}"
            )
        found = self.database.value(self.merge.sql)
        return [abs(each / truth - 1) for each, truth in zip(found, exact, strict=True)]

    def error_of_mean(self, low: float, high: float) -> float:
        rows = self.database.value(f"SELECT count(*) FROM {self.values}")
        part = f"ORDER BY v OFFSET {round(low * rows)} LIMIT {round((high - low) * rows)}"
        with self.database.settings(EXACT_SETTINGS):
            exact = self.database.value(f"SELECT avg(v) FROM (TABLE {self.values} {part}) part")
        found = self.database.value(
            f"SELECT quantiles_avg(quantiles_union_agg(s), {low}, {high}) FROM {self.table}"
        )
        return float(abs(found / exact - 1))

    def mean_bytes(self) -> float:
        return float(self.database.value(f"SELECT avg(pg_column_size(s)) FROM {self.table}"))


def all_parts(server: Server, name: str, value: str, count: int) -> list[Parts]:
    """Ours, and then t-digest's if it is installed."""
    return [Parts(server, each, name, value, count) for each in CALLS if each in server.databases]


def of_peer(figures: list[Figure]) -> dict[str, Figure]:
    """There is a figure only if t-digest is installed."""
    return dict(zip(["t-digest"], figures, strict=False))


def building(workload: Workload, ours: Parts, peers: list[Parts]) -> list[Row]:
    database, table = ours.database, ours.values
    database.run(f"CREATE EXTENSION IF NOT EXISTS pg_prewarm; SELECT pg_prewarm('{table}')")
    count = scan("count(v)", table)
    build = scan(ours.build, table)
    plain, batched = ratios(
        Query(database, count),
        [Query(database, build), Query(database, build, NODE_ON)],
        workload.repeats,
    )
    exact = scan("percentile_disc(0.5) WITHIN GROUP (ORDER BY v)", table)
    rivals = {"`percentile_disc`": Query(database, exact, EXACT_SETTINGS)}
    rivals |= of_peer([Query(each.database, scan(each.build, table)) for each in peers])
    others = {
        name: ratios(Query(query.session, count), [query], workload.slow_repeats)[0]
        for name, query in rivals.items()
    }
    return [
        ratio_row("building, over `count(col)`", plain, 1.3, others),
        ratio_row("the same with the batched scan", batched, 0.4, {}),
    ]


def whole_latencies(workload: Workload, count: int) -> list[Row]:
    """Whole numbers are often round, so they cost most to count."""
    timeout = "CASE WHEN random() < 0.01 THEN 30000"
    ours, *peers = all_parts(
        workload.server, "whole", f"{timeout} ELSE ceil(100 * {LATENCY}) END", count
    )
    seconds, *theirs = race([each.merge for each in (ours, *peers)], 3 * workload.repeats)
    _, batched = building(workload, ours, [])
    found = ours.database.value(
        f"""SELECT quantiles_rank(q, 30000) - quantiles_rank(q, 29999)
            FROM (SELECT quantiles_union_agg(s) AS q FROM {ours.table}) merged"""
    )
    exact = ours.database.value(f"SELECT avg((v = 30000)::int)::float8 FROM {ours.values}")
    return [
        Row(
            "bytes each, for whole numbers with a timeout",
            f"{ours.mean_bytes():.0f}",
            None,
            of_peer([f"{each.mean_bytes():.0f}" for each in peers]),
        ),
        Row("merging those", duration(seconds), None, of_peer([duration(each) for each in theirs])),
        Row("building those with the batched scan", batched.figure),
        Row("the share of them that timed out", f"{found:.4%}", None, {"exact": f"{exact:.4%}"}),
    ]


def latencies(workload: Workload) -> Section:
    count = workload.scaled(BUFFERED_ROWS // VALUES_IN_A_PART, 2)
    ours, *peers = all_parts(workload.server, "latency", LATENCY, count)
    seconds, *theirs = race([each.merge for each in (ours, *peers)], 3 * workload.repeats)

    def error_row(work: str, parts: list[Parts], limit: float | None = None) -> Row:
        worst, *others = (max(each.errors()) for each in parts)
        target = at_most(100 * worst, limit, "%") if limit else None
        return Row(work, f"{worst:.3%}", target, of_peer([f"{each:.3%}" for each in others]))

    shapes = {
        name: all_parts(workload.server, name, value, max(count // 10, 2))
        for name, value in SHAPES.items()
    }

    def means_row(work: str, spans: list[tuple[float, float]]) -> Row:
        every = [ours, *(parts[0] for parts in shapes.values())]
        worst = max(each.error_of_mean(*span) for each in every for span in spans)
        return Row(work, f"{worst:.4%}", at_most(100 * worst, 0.1, "%"))

    return Section(
        "Percentiles",
        f"""{count:,} stored sketches, each of {VALUES_IN_A_PART:,} log-normal latencies with a σ
            of 1.5. The
        other shapes of data have a tenth as many sketches. The error is the worst from p1 to p99.9,
        after merging them all. The whole numbers are those latencies times 100, and 1% of them
        are a timeout in mid-range. t-digest has a compression of 100.""",
        [
            Row(
                "bytes each",
                f"{ours.mean_bytes():.0f}",
                at_most(ours.mean_bytes(), 700),
                of_peer([f"{each.mean_bytes():.0f}" for each in peers]),
            ),
            Row(
                "merging them",
                duration(seconds),
                Target("no slower than t-digest", seconds <= theirs[0]) if theirs else None,
                of_peer([duration(each) for each in theirs]),
            ),
            *building(workload, ours, peers),
            *whole_latencies(workload, count),
            error_row("the error", [ours, *peers], 0.2),
            *(error_row(f"the error on {name} data", parts) for name, parts in shapes.items()),
            means_row("the error of the mean, on the worst of all these shapes", SPANS[:1]),
            means_row("the same for five trimmed means", SPANS[1:]),
        ],
    )
