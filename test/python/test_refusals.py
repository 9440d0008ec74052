"""Bad input gets an exception that names its cause, and leaves the sketch as it was."""

import ipaddress
import math
import random
from contextlib import contextmanager
from datetime import time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from pgsketch import Bloom, Cms, Cuckoo, Hll, Quantiles, Sample, Topk
from test_classes import of


@contextmanager
def refused(sketch, exception, words):
    before = bytes(sketch)
    with pytest.raises(exception, match=words):
        yield sketch
    assert bytes(sketch) == before


@pytest.mark.parametrize(
    "item",
    [[1], (1,), {1: 2}, 1j, Fraction(1, 2), time(), timedelta(1), bytearray(), Path(), Hll()],
    ids=lambda each: type(each).__name__,
)
def test_other_types_are_refused_by_name(kind, item):
    with refused(kind(), TypeError, type(item).__name__) as sketch:
        sketch.add(item)


@pytest.mark.parametrize("value", ["1", b"1", True])
def test_quantiles_takes_only_numbers(value):
    with refused(Quantiles(), TypeError, f"not {type(value).__name__}") as values:
        values.add(value)


@pytest.mark.parametrize("kind", [Hll, Topk, Cms, Bloom, Cuckoo, Sample])
def test_families_do_not_mix(kind):
    with refused(
        of(kind, [1]), TypeError, "holds number items, not float items\nConvert"
    ) as sketch:
        sketch.add(1.0)
    with refused(sketch, TypeError, "of number items with .* of text items"):
        sketch |= of(kind, ["1"])


def test_a_probe_of_another_family_is_no_miss():
    with pytest.raises(TypeError, match="holds number items, not text items"):
        _ = "1" in of(Bloom, [1])


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Hll(log2m=3), "log2m must be between 4 and 21, not 3"),
        (lambda: Hll(log2m=2**32 + 12), "log2m must be between"),
        (lambda: Topk(k=2**62), "k must be between 1 and 100000"),
        (lambda: Topk(k=5, capacity=4), "capacity must be between 5"),
        (lambda: Cms(epsilon=math.nan), "epsilon must be between"),
        (lambda: Quantiles(buckets=1), "buckets must be between"),
        (lambda: Bloom(0.01), "capacity must be .*\nFor no capacity, pass math.inf"),
        (lambda: Cuckoo(error_rate=0.5), "error_rate must be between"),
        (lambda: Sample(k=0), "k must be between"),
        (lambda: Hll().bounds(95), "confidence must be above 0 and below 1"),
        (lambda: Hll.overlap([]), "at least one sketch"),
        (lambda: Quantiles().at(95), "fraction must be .*\nFor the 95th percentile"),
        (lambda: Quantiles().histogram(0), "bars must be between"),
        (lambda: Quantiles().histogram([2, 1]), "ascending"),
        (lambda: Topk().items(-1), "n must be between"),
        (lambda: Topk().scale(2), "factor must be between"),
        (lambda: of(Cms, [1]).items(), "no candidates to list\nBuild it with a k"),
        (lambda: Sample().bounds(1), "matches must be between 0 and 0"),
        (lambda: of(Hll, [1], log2m=8) | Hll(9), r"Hll.resize\(\). Hll.union_all\(\) merges"),
        (lambda: of(Bloom, [1], capacity=9) | Bloom(), r"convert one with Bloom.resize\(\)"),
        (lambda: of(Topk, range(99_999), capacity=10).resize(10, 50_000), r"Topk\(10, 50000\)"),
    ],
)
def test_wrong_parameters(make, words):
    with pytest.raises(ValueError, match=words):
        make()


@pytest.mark.parametrize("size", ["12", 12.5, Decimal("12.5")])
def test_a_size_is_an_integer(size):
    with pytest.raises(TypeError, match="log2m"):
        Hll(log2m=size)


def test_too_many_sets_are_refused_at_once():
    with pytest.raises(OverflowError, match="steps can have at most 12"):
        Hll.funnel(iter(Hll, None))


@pytest.mark.parametrize("kind", [Topk, Cms, Quantiles, Sample])
def test_wrong_weights(kind):
    sketch = kind()
    sketch.add(1, 2**63 - 1)
    for weight, exception, words in [
        (-1, ValueError, "weight must be 0 or more"),
        (1.5, TypeError, "weight must be an int, not float"),
        (2**63, OverflowError, "weight is out of range"),
        (1, OverflowError, "bigint"),
    ]:
        with refused(sketch, exception, words):
            sketch.add(1, weight)
    for call in (sketch.add, lambda: sketch.add(1, 2, 3), lambda: sketch.add(1, count=2)):
        with refused(sketch, TypeError, "takes an item, and perhaps a weight"):
            call()
    with refused(kind(), ValueError, "1 weights for 2 items") as sketch:
        sketch.update([1, 2], [1])
    for unordered in ({1: 5, 2: 6}, {5, 6}):
        with refused(sketch, TypeError, "weights must be in the items' order"):
            sketch.update([1, 2], unordered)
    for weights, words in [([1], "fewer weights"), ([1, 1, 1], "more weights")]:
        with pytest.raises(ValueError, match=words):
            kind().update([1, 2], iter(weights))


@pytest.mark.parametrize("one", ["abc", b"abc", memoryview(b"abc")])
def test_update_does_not_take_a_string_apart(one):
    with refused(Hll(), TypeError, r"call add\(\)") as sketch:
        sketch.update(one)


def test_update_keeps_the_items_before_a_bad_one(kind):
    sketch = kind()
    with pytest.raises(ZeroDivisionError):
        sketch.update(6 // i for i in (3, 2, 0, 1))
    assert sketch == of(kind, [2, 3])


@pytest.mark.parametrize(
    ("item", "exception", "words"),
    [
        (lambda: "\ud800", UnicodeEncodeError, "surrogates"),
        (lambda: "a\0b", ValueError, "zero character"),
        (lambda: bytes(2**27), OverflowError, "too long to list"),
        (lambda: ipaddress.ip_address("fe80::1%eth0"), ValueError, "has a scope"),
        (lambda: Decimal("1e999999999"), OverflowError, "at most 131072 digits"),
        (lambda: Decimal("1e-16384"), OverflowError, "16383 after"),
        (lambda: 1 << 10**8, OverflowError, "at most 131072 digits"),
    ],
)
def test_items_that_the_server_could_not_hold(item, exception, words):
    for sketch in (Topk(), Cms(k=1), Sample(), Sample.union_all([])):
        with refused(sketch, exception, words):
            sketch.add(item())


def test_a_zero_character_is_refused_in_a_sketch_of_padded_text():
    stored = Path(__file__).parents[1] / "fixtures/values/sample-padded.bin"
    with refused(Sample.from_bytes(stored.read_bytes()), ValueError, "zero character") as sketch:
        sketch.add("a\0b")


@pytest.mark.parametrize("value", [10**400, Decimal("1e400")], ids=["int", "Decimal"])
def test_a_value_beyond_a_float_is_not_taken_for_infinity(value):
    with refused(Quantiles(), OverflowError, "too large") as values:
        values.add(value)


@pytest.mark.parametrize("kind", [Bloom, Cuckoo])
def test_a_full_filter_keeps_its_items(kind):
    full, stream = kind(5000, 0.001), iter(range(10_000))
    with pytest.raises(OverflowError, match=rf"(?s)is full.*{kind.__name__}\(math.inf, 0.001\)"):
        full.update(stream)
    taken = next(stream) - 1
    assert taken >= 5000
    assert all(map(kind.from_bytes(bytes(full)).__contains__, range(taken)))
    with refused(full, OverflowError, "is full"):
        full |= of(kind, range(-4000, 0), capacity=5000, error_rate=0.001)
    if kind is Cuckoo:
        full.remove(0)
        full.add(taken)
        assert taken in full


def test_a_refused_change_leaves_no_part_of_itself():
    with refused(of(Cms, [1, 2, 2]), ValueError, "counted some item more often") as counts:
        counts.subtract(of(Cms, [2, 3]))
    with refused(of(Cuckoo, range(500)), OverflowError, "is full") as tokens:
        tokens.resize(100)


def test_bad_bytes(kind):
    data = bytes(of(kind, range(700)))
    others = bytes(Bloom() if kind is Hll else Hll())
    for bad in [b"", others, data + b"\0", *(data[:size] for size in range(3, len(data), 7))]:
        with pytest.raises(ValueError, match=f"invalid {kind.__name__.lower()} value\n"):
            kind.from_bytes(bad)
    with pytest.raises(TypeError, match="not from str\nSelect the column as ::bytea"):
        kind.from_bytes("\\x4801")
    with pytest.raises(TypeError, match="not from int"):
        kind.from_bytes(5)


def test_damaged_bytes_are_refused_or_else_usable(kind):
    chance, refusals = random.Random(1), 0
    for size in (3, 3000) * 300:
        data = bytearray(bytes(of(kind, range(size))))
        data[chance.randrange(min(len(data), 60))] = chance.randrange(256)
        try:
            sketch = kind.from_bytes(data)
        except ValueError:
            refusals += 1
        else:
            assert bytes(sketch) == data and sketch.info()["bytes"] == len(data)
    assert refusals > 100
