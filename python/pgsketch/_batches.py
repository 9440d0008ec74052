"""Divides the arguments of update() into batches. An array's batches need no Python objects."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from enum import IntEnum
from itertools import chain, compress, islice
from typing import Any

from pgsketch._values import in_stored_unit, loaded_numpy

# This bounds the memory of a conversion. Other threads and signals get a turn after each.
_BATCH_SIZE = 1 << 17


class Words(IntEnum):
    """What the 64-bit words of a batch stand for. The values are those of Words in items.h."""

    SIGNED = 0
    UNSIGNED = 1
    FLOAT = 2
    BOOLEAN = 3
    DAYS = 4
    MICROSECONDS = 5


# The items are contiguous words, or else any iterable of objects.
Batch = tuple[Words | None, Any, Iterable[Any] | None]

_NUMBERS = {
    "i": (Words.SIGNED, "i8"),
    "u": (Words.UNSIGNED, "u8"),
    "f": (Words.FLOAT, "f8"),
    "b": (Words.BOOLEAN, "i8"),
}


def batches(items: Any, weights: Any, takes_weights: bool) -> Iterable[Batch]:
    _refuse_lookalikes(items, weights)
    if takes_weights and weights is None and isinstance(items, Mapping):
        return [(None, items.keys(), items.values())]
    items, weights = _flattened(items), _flattened(weights)
    if isinstance(items, Sized) and isinstance(weights, Sized) and len(items) != len(weights):
        raise ValueError(f"there are {len(weights)} weights for {len(items)} items")
    if _is_array(weights):
        weights = chain.from_iterable(map(_as_weights, _parts_of(weights)))
    return _array_batches(items, weights) if _is_array(items) else [(None, items, weights)]


def _refuse_lookalikes(items: Any, weights: Any) -> None:
    """These can be iterated, but would give other items or weights than the caller means."""
    name = type(items).__name__
    if isinstance(items, str | bytes | bytearray) or (
        isinstance(items, memoryview) and items.format == "B"
    ):
        raise TypeError(f"update() takes many items, not one {name}: call add()")
    if not _is_array(items) and hasattr(type(items), "columns"):
        raise TypeError(f"update() takes one column, not a whole {name}")
    if isinstance(weights, Mapping | set | frozenset):
        raise TypeError(f"weights must be in the items' order, not in a {type(weights).__name__}")
    if _is_array(items) and _is_array(weights) and items.shape != weights.shape:
        raise ValueError(f"the weights have the shape {weights.shape}, and the items {items.shape}")


def _is_array(values: Any) -> bool:
    """A column of pandas counts too, if it has one of NumPy's dtypes."""
    numpy = loaded_numpy()
    dtype = getattr(values, "dtype", None)
    return numpy is not None and isinstance(dtype, numpy.dtype) and isinstance(values, Sized)


def _flattened(values: Any) -> Any:
    """An array of one dimension, with a mask if it has gaps. Any other iterable stays as it is."""
    numpy = loaded_numpy()
    if hasattr(values, "dtype") and hasattr(values, "isna"):
        # Each dtype of pandas marks a gap in a way of its own, and some would turn into floats.
        gaps = numpy.asarray(values.isna())
        values = values if _is_array(values) else values.astype(object)
    elif _is_array(values):
        gaps = numpy.ma.getmask(values)
    else:
        return values
    flat = numpy.asarray(values).reshape(-1)
    return numpy.ma.array(flat, mask=gaps.reshape(-1)) if gaps.any() else flat


def _parts_of(array: Any) -> Iterator[Any]:
    return (array[start : start + _BATCH_SIZE] for start in range(0, len(array), _BATCH_SIZE))


def _as_weights(part: Any) -> Any:
    if part.dtype.kind not in "iubO":
        raise TypeError(f"weights must be integers, not an array of {part.dtype}")
    return part.tolist()


def _array_batches(array: Any, weights: Iterable[Any] | None) -> Iterator[Batch]:
    left = None if weights is None else iter(weights)
    for part in _parts_of(array):
        yield _batch_of(part, None if left is None else list(islice(left, len(part))))
    # Any weight that is left over is an error.
    yield None, (), left


def _batch_of(part: Any, weights: list[Any] | None) -> Batch:
    numpy = loaded_numpy()
    kind = part.dtype.kind
    if kind in "OUST":
        return None, part.tolist(), weights
    if (kind not in _NUMBERS and kind != "M") or part.dtype.itemsize > 8:
        raise TypeError(f"an array of {part.dtype} cannot give items of a sketch")
    if kind == "M" or numpy.ma.isMaskedArray(part):
        is_present = ~numpy.ma.getmaskarray(part)
        part = numpy.asarray(part)
        if kind == "M":
            is_present &= ~numpy.isnat(part)
        part = part[is_present]
        weights = None if weights is None else list(compress(weights, is_present.tolist()))
    if kind == "M":
        times = in_stored_unit(part)
        return (
            Words.DAYS if times.dtype == "M8[D]" else Words.MICROSECONDS,
            times.view("i8"),
            weights,
        )
    words, dtype = _NUMBERS[kind]
    return words, numpy.require(part, dtype, ["CONTIGUOUS", "ALIGNED"]), weights
