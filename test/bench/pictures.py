"""Draws the manual's pictures from real runs. Run it inside test/support/with-server."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

import distinct_counters
import frequent_items
import matplotlib
import rows_index
import rows_overlap
import rows_quantiles
from database import DATASKETCHES, SKETCH, TOPN, Server, progress
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter
from timing import EXACT_SETTINGS, Query, race
from workload import series

DIRECTORY = Path(__file__).resolve().parents[2] / "docs" / "pictures"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "sketch",
    "font.size": 10,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "lines.markersize": 5,
}
# Colours that the colour-blind can tell apart, each with a marker of its own.
PENS = [
    {"color": "#0072b2", "marker": "o"},
    {"color": "#d55e00", "marker": "s"},
    {"color": "#009e73", "marker": "^"},
    {"color": "#cc79a7", "marker": "D"},
]
GUIDE = {"color": "#555555", "linestyle": "--", "linewidth": 1}
WHOLE = FuncFormatter(lambda value, _: f"{value:,.0f}")
PERCENT = FuncFormatter(lambda value, _: f"{100 * value:g}%")


def label(axes: Axes, title: str, method: str, x: str, y: str) -> None:
    axes.figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
    axes.set(title=method, xlabel=x, ylabel=y)
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.legend()


def hll_error(server: Server, axes: Axes) -> None:
    trials, steps_a_decade, decades = 300, 3, 6
    sizes = sorted(
        {round(10 ** (step / steps_a_decade)) for step in range(steps_a_decade * decades + 1)}
    )
    # Each trial is one growing set: a running union of the items between two sizes.
    table = server.ours.table(
        "built.growing",
        f"""SELECT size, hll_union_agg(part) OVER (PARTITION BY trial ORDER BY size) AS sketch
            FROM generate_series(1::bigint, {trials}) trial,
                unnest(ARRAY{[0, *sizes[:-1]]}, ARRAY{sizes}) steps (start, size),
                LATERAL (
                    SELECT hll_add_agg(trial * {sizes[-1]} + i, 14) AS part
                    FROM (SELECT generate_series(start, size - 1) AS i) items
                ) parts""",
    )
    for log2m, pen in zip((12, 10, 14), PENS, strict=False):
        rows = server.ours.rows(f"""
            SELECT sqrt(avg((hll_cardinality(folded) / size - 1) ^ 2)), avg(standard_error)
            FROM {table}, CAST(sketch AS hll({log2m})) folded, hll_info(folded)
            GROUP BY size ORDER BY size
        """)
        measured, predicted = zip(*rows, strict=True)
        name = f"log2m {log2m}" + (", the default" if log2m == 12 else "")
        axes.plot(sizes, predicted, color=pen["color"], linewidth=1)
        axes.plot(sizes, measured, linestyle="none", label=name, **pen)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(WHOLE)
    axes.yaxis.set_major_formatter(PERCENT)
    label(
        axes,
        "hll: error against the number of items",
        f"Points are measured over {trials} sets; lines are what hll_info predicts",
        "different items",
        "standard error",
    )


def hll_bytes(server: Server, axes: Axes) -> None:
    trials, items = 300, 50_000
    counters = distinct_counters.counters(server)
    for (counter, database), pen in zip(counters.items(), PENS, strict=False):
        points = []
        for log2m in range(counter.log2m - 4, counter.log2m + 1):
            sized = counter.sized(log2m)
            name = f"trials_{log2m}"
            table = distinct_counters.stored_sketches(database, sized, name, trials, items)
            result = distinct_counters.accuracy(database, sized, table, items)
            points.append((result.bytes, result.error))
        axes.plot(
            *zip(*points, strict=True), label=counter.title, **pen, **layer(counter.extension)
        )
    axes.set(xscale="log", yscale="log")
    axes.set(xticks=[200, 500, 1000, 2000, 5000], yticks=[0.01, 0.02, 0.03, 0.04, 0.05])
    axes.xaxis.set_major_formatter(WHOLE)
    axes.yaxis.set_major_formatter(PERCENT)
    label(
        axes,
        "hll: error against stored bytes",
        f"Each point is {trials} merged sketches of {items:,} items; lower left is better",
        "bytes",
        "standard error",
    )


def layer(extension: str) -> dict[str, int]:
    """Our line goes on top where lines cross."""
    return {"zorder": 3 if extension == SKETCH else 2}


def filter_rate(server: Server, axes: Axes) -> None:
    capacity, expected_hits = 100_000, 400
    rates = [0.25, 0.1, 0.03, 0.01, 0.003, 0.001, 1e-4, 1e-5]
    for kind, pen in zip(("bloom", "cuckoo"), PENS, strict=False):
        shares, margins = [], []
        for rate in rates:
            probes = max(1_000_000, round(expected_hits / rate))
            full = f"SELECT {kind}_add_agg(-1 - i, {capacity}, {rate}) FROM {series(capacity)}"
            hits = server.ours.value(
                f"SELECT count(*) FROM {series(probes)} WHERE {kind}_contains(({full}), i)"
            )
            shares.append(hits / probes / rate)
            margins.append(2 * math.sqrt(hits) / probes / rate)
        axes.errorbar(rates, shares, margins, capsize=3, linewidth=1, label=kind, **pen)
    axes.axhline(1, label="promised", **GUIDE)
    axes.set(xscale="log", ylim=(0, 1.25))
    axes.xaxis.set_major_formatter(PERCENT)
    axes.yaxis.set_major_formatter(PERCENT)
    label(
        axes,
        "Filters: the measured and the promised rate of false positives",
        f"Filled to a capacity of {capacity:,}; bars are two standard errors",
        "promised rate",
        "measured rate, as a share of the promised",
    )


def topk_recall(server: Server, axes: Axes) -> None:
    shards = 200
    entries = [100, 150, 200, 300, 500, 1000]
    sizes = {SKETCH: entries, TOPN: entries, DATASKETCHES: [7, 8, 9, 10, 11]}
    summaries = frequent_items.summaries(server)
    for (summary, database), pen in zip(summaries.items(), PENS, strict=False):
        rollups = [
            frequent_items.rollup(database, summary.sized(size), shards)
            for size in sizes[summary.extension]
        ]
        points = [(rollup.disk_bytes, rollup.recall) for rollup in rollups]
        axes.plot(
            *zip(*points, strict=True), label=summary.title, **pen, **layer(summary.extension)
        )
    axes.set(xscale="log", xticks=[500, 1000, 2000, 5000, 10_000, 20_000], ylim=(0, 104))
    axes.xaxis.set_major_formatter(WHOLE)
    label(
        axes,
        "topk: recall against stored bytes",
        f"{shards} sketches of {frequent_items.SHARD_ROWS:,} URLs, merged; upper left is better",
        "bytes on disk for each sketch",
        f"items found of the true top {frequent_items.TOP}",
    )


def overlap_error(server: Server, axes: Axes) -> None:
    trials = 300
    found = [rows_overlap.errors(server, each, trials) for each in rows_overlap.QUESTIONS]
    for index, (method, pen) in enumerate(zip(found[0], PENS, strict=False)):
        places = [place + 0.27 * (index - (len(found[0]) - 1) / 2) for place in range(len(found))]
        axes.bar(places, [each[method] for each in found], 0.25, color=pen["color"], label=method)
    axes.set_xticks(range(len(found)), [each.title for each in rows_overlap.QUESTIONS])
    axes.set_axisbelow(True)
    # This leaves room for the legend above the bars.
    axes.margins(y=0.3)
    axes.yaxis.set_major_formatter(PERCENT)
    method = f"Sets with a union of about {rows_overlap.UNION:,} items, in {trials} trials"
    label(axes, "The error of an overlap", method, "", "Root mean square error")


def quantiles_error(server: Server, axes: Axes) -> None:
    names = [f"p{100 * fraction:g}" for fraction in rows_quantiles.FRACTIONS]
    found = rows_quantiles.all_parts(server, "latency", rows_quantiles.LATENCY, 1000)
    for parts, name, pen in zip(found, ["sketch", "t-digest"], PENS, strict=False):
        axes.plot(
            names, parts.errors(), label=f"{name}, {parts.mean_bytes():.0f} bytes each", **pen
        )
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter(PERCENT)
    method = "Merged from 1,000 sketches of 5,000 log-normal latencies"
    label(axes, "The error of a percentile", method, "", "Error in the value")


def query_time(server: Server, axes: Axes) -> None:
    sizes, database = (
        [30_000, 100_000, 300_000, 1_000_000, 3_000_000, 10_000_000, 30_000_000],
        server.ours,
    )
    sketched = """SELECT at::date, count(*), hll_count(user_id),
        quantiles_at(quantiles_add_agg(ms), 0.95) FROM timed GROUP BY 1"""
    exact = """SELECT at::date, count(*), count(DISTINCT user_id),
        percentile_disc(0.95) WITHIN GROUP (ORDER BY ms) FROM timed GROUP BY 1"""
    times = []
    for size in sizes:
        with rows_index.table_of(database, "timed", rows_index.views(size), "UNLOGGED"):
            database.run(
                "CREATE INDEX ON timed USING sketch (at, user_id hll_ops, ms quantiles_ops)"
            )
            queries = [
                Query(database, sketched, rows_index.INDEXED),
                Query(database, sketched, rows_index.BATCHED),
                Query(database, exact, {**rows_index.BATCHED, **EXACT_SETTINGS}),
            ]
            times.append([1000 * seconds for seconds in race(queries, 3)])
    names = ["sketches, with the index", "sketches, with the batched scan", "exact SQL"]
    for name, line, pen in zip(names, zip(*times, strict=True), PENS, strict=False):
        axes.plot(sizes, line, label=name, **pen)
    axes.set(xscale="log", yscale="log")
    axes.xaxis.set_major_formatter(WHOLE)
    axes.yaxis.set_major_formatter(WHOLE)
    method = "Views, distinct users and p95 for each of 30 days, on one core"
    label(axes, "A query's time against the table's size", method, "rows", "milliseconds")


PICTURES: dict[str, Callable[[Server, Axes], None]] = {
    "query-time": query_time,
    "hll-error": hll_error,
    "hll-bytes": hll_bytes,
    "overlap-error": overlap_error,
    "filter-rate": filter_rate,
    "quantiles-error": quantiles_error,
    "topk-recall": topk_recall,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PICTURES, default=list(PICTURES))
    names = parser.parse_args().only
    server = Server()
    server.open_databases("pictures", with_peers=True)
    for absence in server.absences():
        progress(absence)
    matplotlib.rcParams.update(STYLE)
    DIRECTORY.mkdir(parents=True, exist_ok=True)
    for name in names:
        figure = Figure(figsize=(7, 4.2), facecolor="white", layout="constrained")
        PICTURES[name](server, figure.add_subplot())
        figure.savefig(DIRECTORY / f"{name}.svg", metadata={"Date": None, "Creator": None})
        progress(f"drew {name}.svg")


if __name__ == "__main__":
    main()
