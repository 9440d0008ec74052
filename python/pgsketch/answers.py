"""The rows that sketches answer with. Their fields are the columns that SQL gives."""

from typing import Any, Generic, NamedTuple, TypeVar

_Bound = TypeVar("_Bound")
_Estimate = TypeVar("_Estimate")


class Bounds(NamedTuple, Generic[_Bound, _Estimate]):
    """An estimate, with the least and the most that the true value may be."""

    lower_bound: _Bound
    estimate: _Estimate
    upper_bound: _Bound


class Ranked(NamedTuple):
    """One of the most frequent items of a Topk."""

    rank: int
    item: Any
    estimate: int
    lower_bound: int
    upper_bound: int
    guaranteed: bool


class Change(NamedTuple):
    """How an item's count differs between two Topk sketches."""

    item: Any
    change: int
    lower_bound: int
    upper_bound: int


class Candidate(NamedTuple):
    """One of the most frequent items of a Cms. The item is None if the sketch can't name it."""

    rank: int
    item: Any
    frequency: int


class Sampled(NamedTuple):
    """An item of a Sample, and how many different items it stands for."""

    item: Any
    weight: int
    stands_for: float


class Bar(NamedTuple):
    """One bar of a histogram."""

    low: float
    high: float
    count: int  # type: ignore[assignment]  # It hides the method of tuple.
