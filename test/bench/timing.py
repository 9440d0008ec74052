"""Times queries against each other on a noisy machine."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from database import Session

# Enough that an exact query stays in memory at the standard size.
EXACT_SETTINGS = {"work_mem": "1GB"}


@dataclass(frozen=True)
class Query:
    session: Session
    sql: str
    settings: Mapping[str, str] = field(default_factory=dict)

    def seconds(self) -> float:
        with self.session.settings(self.settings):
            start = time.perf_counter()
            self.session.run(self.sql)
            return time.perf_counter() - start


def race(queries: Sequence[Query], repeats: int) -> list[float]:
    """Each query's least time. They take turns, so that a slow spell falls on all of them."""
    rounds = [[query.seconds() for query in queries] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


@dataclass(frozen=True)
class Ratio:
    seconds: float
    baseline_seconds: float

    @property
    def value(self) -> float:
        return self.seconds / self.baseline_seconds


def ratios(baseline: Query, candidates: Sequence[Query], repeats: int) -> list[Ratio]:
    """Races candidates against a baseline, whose untimed first run fills the cache."""
    baseline.seconds()
    baseline_seconds, *times = race([baseline, *candidates], repeats)
    return [Ratio(seconds, baseline_seconds) for seconds in times]


def over_count(
    session: Session, table: str, column: str, aggregates: Sequence[str], repeats: int
) -> list[Ratio]:
    """Each aggregate's time over that of count(column)."""
    candidates = [Query(session, scan(aggregate, table)) for aggregate in aggregates]
    return ratios(Query(session, scan(f"count({column})", table)), candidates, repeats)


def scan(aggregate: str, table: str) -> str:
    """The value is built in full, but is not printed or sent."""
    return f"SELECT pg_column_size({aggregate}) FROM {table}"
