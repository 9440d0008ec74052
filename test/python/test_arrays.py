"""An array gives the items that its elements would."""

import sys
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest
from pgsketch import Bloom, Cuckoo, Hll, Quantiles, Sample, Topk
from test_classes import of
from test_refusals import refused

NUMBERS = ["i1", "i2", "i4", "i8", ">i4", "u1", "u4", "u8", "f2", "f4", "f8", ">f8"]


def random_array(dtype, size):
    """Any bits at all, so that there are extremes and NaNs."""
    return np.frombuffer(np.random.default_rng(1).bytes(size * np.dtype(dtype).itemsize), dtype)


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@pytest.mark.parametrize("dtype", NUMBERS)
def test_numbers(kind, dtype):
    array = random_array(dtype, 140_000)
    assert of(kind, array) == of(kind, array.tolist())
    assert of(kind, iter(array[:100])) == of(kind, array[:100])


def test_no_python_code_runs_for_each_element(kind):
    events = []
    sketch, array = kind(), np.arange(100_000)
    sketch.update(array[:1])
    sys.setprofile(lambda *event: events.append(event))
    sketch.update(array)
    sys.setprofile(None)
    assert 0 < len(events) < 1000


@pytest.mark.parametrize(
    ("array", "items"),
    [
        (np.array([True, False]), [True, False]),
        (np.array(["a", "é"]), ["a", "é"]),
        (np.array([b"a", b"bc"]), [b"a", b"bc"]),
        (np.array([1, None, 2**70], object), [1, 2**70]),
        (np.array(["1969-12-31", "NaT"], "M8[D]"), [date(1969, 12, 31)]),
        (np.array(["2025-02"], "M8[M]"), [date(2025, 2, 1)]),
        (np.array(["2025-02-01T10"], "M8[h]"), [datetime(2025, 2, 1, 10)]),
        (np.array([1999, "NaT"], "M8[ns]"), [datetime(1970, 1, 1, microsecond=1)]),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), [1, 3]),
        (np.ma.array(["a", "b"], mask=[0, 1]), ["a"]),
        (np.arange(9)[::-4], [8, 4, 0]),
        (np.frombuffer(bytes(1) + np.arange(3).tobytes(), "i8", offset=1), [0, 1, 2]),
        (np.array([]), []),
        (pd.Series([1, 2], index=[7, 8]), [1, 2]),
        (pd.Series(["a", None], dtype=object), ["a"]),
        (pd.Series([2**60 + 1, None], dtype="Int64"), [2**60 + 1]),
        (pd.Series(["a", None], dtype="string"), ["a"]),
        (pd.Series([pd.Timestamp.min]), [datetime(1677, 9, 21, 0, 12, 43, 145224)]),
        (pd.Series(pd.to_datetime(["2025-02-01", None])), [datetime(2025, 2, 1)]),
        (pd.to_datetime(["2025-02-01", None], utc=True), [datetime(2025, 2, 1, tzinfo=UTC)]),
    ],
)
@pytest.mark.parametrize("kind", [Hll, Sample])
def test_other_arrays_and_their_elements(kind, array, items):
    assert of(kind, array) == of(kind, list(array)) == of(kind, items)


@pytest.mark.filterwarnings("ignore:The behavior of .astype from SparseDtype")
@pytest.mark.parametrize(
    ("item", "dtype"),
    [("a", None), ("a", object), ("a", "category"), (1.5, None), (1.5, "Sparse[float]")],
)
def test_the_gaps_of_pandas_are_skipped(item, dtype):
    assert of(Sample, pd.Series([np.nan, item, None], dtype=dtype)) == of(Sample, [item])


def test_a_gap_does_not_turn_categories_into_floats():
    ids = [2**53, 2**53 + 1]
    assert of(Sample, pd.Series([*ids, None], dtype="category")) == of(Sample, ids)


@pytest.mark.parametrize("array", [np.arange(6).reshape(2, 3).T, np.array(5)])
def test_every_dimension_counts(array):
    assert of(Sample, array) == of(Sample, array.ravel().tolist())


@pytest.mark.parametrize("form", [list, iter, np.array])
def test_weights_stay_with_their_items(form):
    items = np.ma.array(np.arange(300_000) % 50, mask=np.arange(300_000) % 7 == 0)
    weights = list(range(300_000))
    sketch, expected = Topk(), Topk()
    sketch.update(items, form(weights))
    expected.update(items.tolist(), weights)
    assert sketch == expected and sketch.total() == sum(each for each in weights if each % 7)


@pytest.mark.parametrize("dtype", ["c8", "g", "m8[ns]", "i4,i4"])
def test_other_dtypes_are_refused_by_name(dtype):
    array = np.zeros(2, dtype)
    with refused(Hll(), TypeError, "an array of .* cannot give items") as sketch:
        sketch.update(array)
    with refused(sketch, TypeError, "type numpy.* cannot be an item"):
        sketch.add(array[0])


def test_other_refusals():
    with refused(Hll(), ValueError, "in the years 1 to 9999") as sketch:
        sketch.update(np.array([2**62], "M8[s]"))
    with refused(of(Hll, [1]), TypeError, "holds number items, not float items") as sketch:
        sketch.update(np.ones(3))
    with refused(Quantiles(), TypeError, "not an array of bool") as values:
        values.update(np.array([True]))
    with refused(values, TypeError, "weights must be integers"):
        values.update(np.ones(2), np.ones(2))
    with refused(values, TypeError, "one column, not a whole DataFrame"):
        values.update(pd.DataFrame(np.ones((9, 3))))
    with refused(values, ValueError, r"the shape \(3, 2\), and the items \(2, 3\)"):
        values.update(np.ones((2, 3)), np.ones((3, 2), int))
    with pytest.raises(ValueError, match="more weights"):
        values.update(np.ones(2), iter([1, 1, 1]))


@pytest.mark.parametrize("kind", [Bloom, Cuckoo])
def test_a_filter_fills_at_the_same_item(kind):
    filters = [kind(50_000), kind(50_000)]
    for each, items in zip(filters, [np.arange(99_000), range(99_000)], strict=True):
        with pytest.raises(OverflowError, match="is full"):
            each.update(items)
    assert filters[0].info() == filters[1].info()
