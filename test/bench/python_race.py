"""Times pgsketch beside DataSketches, in the Python that has both, and prints the times as JSON."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import datasketches
import numpy
import pgsketch

ITEMS = 1_000_000
Work = Callable[[], None]


def our_loop(make: Callable[[], Any], items: list[Any]) -> None:
    sketch = make()
    for item in items:
        sketch.add(item)
    bytes(sketch)


def their_loop(make: Callable[[], Any], items: list[Any]) -> None:
    sketch = make()
    for item in items:
        sketch.update(item)


def our_update(make: Callable[[], Any], items: Any) -> None:
    sketch = make()
    sketch.update(items)
    bytes(sketch)


def seconds_of(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(repeats: int, *works: Work) -> list[float]:
    rounds = [[seconds_of(work) for work in works] for _ in range(repeats)]
    return [min(times) / ITEMS for times in zip(*rounds, strict=True)]


def main(repeats: int) -> None:
    chance = numpy.random.default_rng(1)
    ids = chance.integers(5_000_000, size=ITEMS)
    numbers = ids.tolist()
    texts = [f"user-{each}" for each in numbers]
    urls = [f"page/{int(1e6**each)}" for each in chance.random(ITEMS)]
    latencies = chance.lognormal(size=ITEMS).tolist()
    hll = partial(datasketches.hll_sketch, 12, datasketches.HLL_8)
    pairs: list[tuple[str, str, Any, Any, list[Any]]] = [
        ("`Hll`, integers", "HLL_8", pgsketch.Hll, hll, numbers),
        ("`Hll`, strings", "HLL_8", pgsketch.Hll, hll, texts),
        ("`Sample`, integers", "theta", pgsketch.Sample, datasketches.update_theta_sketch, numbers),
        (
            "`Topk`, URLs",
            "frequent strings",
            pgsketch.Topk,
            partial(datasketches.frequent_strings_sketch, 14),
            urls,
        ),
        (
            "`Cms`, integers",
            "count-min",
            pgsketch.Cms,
            partial(datasketches.count_min_sketch, 5, 4096),
            numbers,
        ),
        (
            "`Quantiles`, floats",
            "KLL",
            pgsketch.Quantiles,
            datasketches.kll_doubles_sketch,
            latencies,
        ),
    ]
    adds = [
        [
            work,
            peer,
            *race(repeats, partial(our_loop, ours, items), partial(their_loop, theirs, items)),
        ]
        for work, peer, ours, theirs, items in pairs
    ]
    updates = race(
        repeats,
        partial(our_update, pgsketch.Hll, ids),
        partial(our_update, pgsketch.Hll, numbers),
        partial(their_loop, hll, numbers),
    )
    versions = f"Python {sys.version.split()[0]} and DataSketches {version('datasketches')}"
    print(json.dumps({"versions": versions, "adds": adds, "updates": updates}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
