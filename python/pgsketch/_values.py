"""The parts of reading an item that Python's own library does."""

import ipaddress
import math
import sys
from datetime import MAXYEAR, MINYEAR, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

__all__ = ["NETWORKS", "UUID", "Decimal"]

# An interface is an address too.
_Address = ipaddress.IPv4Address | ipaddress.IPv6Address
_Network = ipaddress.IPv4Network | ipaddress.IPv6Network
NETWORKS = (
    ipaddress.IPv4Address,
    ipaddress.IPv6Address,
    ipaddress.IPv4Network,
    ipaddress.IPv6Network,
)

# These are the limits of PostgreSQL's numeric.
_MOST_WHOLE_DIGITS = 131_072
_MOST_FRACTION_DIGITS = 16_383

_IN_A_MICROSECOND = {"ns": 10**3, "ps": 10**6, "fs": 10**9, "as": 10**12}


def shortest_decimal(number: int | Decimal) -> str:
    """The number with no exponent and no trailing zeros."""
    # The size is checked first, because writing out a huge number could take hours.
    if isinstance(number, Decimal) or number.bit_length() < 4 * _MOST_WHOLE_DIGITS:
        exact = Decimal(number)
        if exact.is_nan() or exact.is_zero():
            return "NaN" if exact.is_nan() else "0"
        if -_MOST_FRACTION_DIGITS <= exact.adjusted() < _MOST_WHOLE_DIGITS:
            whole, _, fraction = f"{exact:f}".partition(".")
            fraction = fraction.rstrip("0")
            if len(fraction) <= _MOST_FRACTION_DIGITS:
                return f"{whole}.{fraction}" if fraction else whole
    raise OverflowError(
        f"a number can have at most {_MOST_WHOLE_DIGITS} digits before its point,"
        f" and {_MOST_FRACTION_DIGITS} after it"
    )


def nearest_float(number: Decimal) -> float:
    value = float(number)
    if math.isinf(value) and number.is_finite():
        raise OverflowError(f"{number:.3e} is too large for a float")
    return value


def network(value: _Address | _Network) -> tuple[int, bytes]:
    """The length of the mask, and the address."""
    if isinstance(value, ipaddress.IPv4Network | ipaddress.IPv6Network):
        address, length = value.network_address, value.prefixlen
    elif isinstance(value, ipaddress.IPv4Interface | ipaddress.IPv6Interface):
        address, length = value, value.network.prefixlen
    else:
        address, length = value, value.max_prefixlen
    if getattr(address, "scope_id", None):
        raise ValueError(f"{value} has a scope, which PostgreSQL's inet cannot hold")
    return length, address.packed


def is_missing(moment: datetime) -> bool:
    """The NaT of pandas is a datetime that equals nothing."""
    return moment != moment


def loaded_numpy() -> Any:
    """NumPy, or None if the program has not imported it, and so can have none of its objects."""
    return sys.modules.get("numpy")


def in_stored_unit(times: Any) -> Any:
    """NumPy's dates in days, or its times in microseconds. None of them is NaT."""
    numpy = loaded_numpy()
    unit, multiple = numpy.datetime_data(times.dtype)
    # NumPy's own conversion may overflow in silence, near either end of a unit's range.
    if unit in _IN_A_MICROSECOND and multiple == 1:
        return (times.astype("i8") // _IN_A_MICROSECOND[unit]).view("M8[us]")
    years = times.astype("M8[Y]").astype("i8") + 1970
    if ((years < MINYEAR) | (years > MAXYEAR)).any():
        raise ValueError(f"a datetime64 must be in the years {MINYEAR} to {MAXYEAR}")
    return times.astype("M8[D]" if unit in ("Y", "M", "W", "D") else "M8[us]")


def built_in(value: Any) -> Any:
    """The built-in value that a scalar of NumPy or pandas stands for, or else the value itself."""
    numpy = loaded_numpy()
    if numpy is not None and isinstance(value, numpy.generic):
        if value.dtype.kind == "M":
            return None if numpy.isnat(value) else in_stored_unit(numpy.array([value])).item()
        if value.dtype.kind in "biuf" and value.dtype.itemsize <= 8:
            return value.item()
    is_masked = numpy is not None and value is numpy.ma.masked
    return None if is_masked or value is getattr(sys.modules.get("pandas"), "NA", None) else value
